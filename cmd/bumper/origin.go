package main

import (
	"context"
	"io/fs"
	"iter"
	"net/url"
	"strings"
	"sync"

	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/connect"
	"github.com/bumper/bumper/tracker/git"
)

// origin gets what a work tree lacks from its remote: shared rules, and the past of a shallow
// clone. It starts nothing until it is used.
type origin struct {
	app  *app
	root string

	once    sync.Once
	repo    *git.Repo
	scratch *git.Workspace
	err     error
}

func (o *origin) open(ctx context.Context) error {
	o.once.Do(func() {
		if o.repo, o.err = git.Open(ctx, o.root); o.err == nil {
			o.scratch, o.err = o.repo.Workspace(ctx)
		}
	})
	return o.err
}

func (o *origin) close() {
	if o.scratch != nil {
		_ = o.scratch.Close() // it was only read
	}
}

// remote also returns the repository's name, where that is not all of its path. It has the
// forge's token if one is given and the address has none; otherwise git uses its own credentials.
func (o *origin) remote(ctx context.Context) (remote git.Remote, name string) {
	remote.URL = o.app.origin(ctx)
	address, err := url.Parse(remote.URL)
	if err != nil || !strings.HasPrefix(address.Scheme, "http") {
		return remote, ""
	}
	hasToken := o.app.hasToken()
	if !hasToken && strings.Count(strings.Trim(address.Path, "/"), "/") == 1 {
		return remote, ""
	}
	network := forge.Network{Transport: o.app.transport, Sleep: o.app.sleep}
	host, err := connect.New(ctx, connect.Options{Remote: remote.URL, Getenv: o.app.getenv, Anonymous: true, Network: network})
	if err != nil {
		return remote, ""
	}
	location, _ := host.Locate(remote.URL) // without a name, all of the path is taken for it
	if _, hasPassword := address.User.Password(); hasToken && !hasPassword {
		remote.Token = host.Repo(location.Name).Token
	}
	return remote, location.Name
}

func (o *origin) revisions(ctx context.Context, files []string) iter.Seq2[git.Revision, error] {
	var head string
	var remote git.Remote
	err := o.open(ctx)
	if err == nil {
		head, err = o.repo.Resolve(ctx, "HEAD")
	}
	if err != nil {
		return func(yield func(git.Revision, error) bool) { yield(git.Revision{}, err) }
	}
	if o.repo.Shallow() {
		remote, _ = o.remote(ctx)
	}
	return o.scratch.Revisions(ctx, remote, head, files)
}

// lendHistory lets a plan read the work tree's commits until it is told to stop.
func (a *app) lendHistory(w *workspace, opts *tracker.Options) (stop func()) {
	o := &origin{app: a, root: w.root}
	opts.Revisions = o.revisions
	return o.close
}

// configuration loads that of a tree of the repository at root, with all that it extends.
func (a *app) configuration(ctx context.Context, root string, tree fs.FS) (*config.Config, error) {
	o := &origin{app: a, root: root}
	defer o.close()
	return config.LoadWith(tree, func(file config.Shared, limit int) ([]byte, error) {
		if err := o.open(ctx); err != nil {
			return nil, err
		}
		remote, name := o.remote(ctx)
		return o.scratch.ReadRemoteFile(ctx, remote.Beside(name, file.Repository), file.Ref, file.Path, limit)
	})
}
