package main

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/bumper/bumper/cmd/bumper/internal/page"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/connect"
	"github.com/bumper/bumper/tracker/git"
)

// checkPage links each pin to its line at HEAD on origin's forge. Without one,
// the links are relative to the workspace.
func (a *app) checkPage(ctx context.Context, w *workspace, plan *tracker.Plan) page.Page {
	p := page.Page{Repository: filepath.Base(w.root), Time: a.now(), Components: plan.Components, Problems: plan.Problems}
	repo, err := git.Open(ctx, w.root)
	if err != nil {
		return p
	}
	origin, originErr := repo.RemoteURL(ctx, "origin")
	location, locationErr := a.locate(ctx, origin)
	commit, commitErr := repo.Resolve(ctx, "HEAD")
	if cmp.Or(originErr, locationErr, commitErr) != nil {
		return p
	}
	view := "blob" // GitHub's form, which Gitea and GitLab redirect to their own
	if connect.Detect(origin, a.getenv) == connect.Gitea {
		view = "src/commit"
	}
	files := url.URL{Path: path.Join("/", location.Name, view, commit, w.folder)}
	p.Repository, p.Files = path.Join(location.Name, w.folder), location.URL+files.EscapedPath()
	return p
}

// locate keeps a GitLab's subgroups in a remote's name. It makes no request.
func (a *app) locate(ctx context.Context, remote string) (forge.Location, error) {
	switch kind := connect.Detect(remote, a.getenv); {
	case kind == connect.GitLab:
		if host, err := connect.New(ctx, connect.Options{Kind: kind, Remote: remote, Getenv: a.getenv, Anonymous: true}); err == nil {
			return host.Locate(remote)
		}
	case kind == "" && !strings.HasPrefix(remote, "http"):
		// Only the web serves a forge below a path, so over SSH all of the path is the name.
		return forge.ParseNested(remote, "")
	}
	return forge.ParseRemote(remote)
}
