package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/bumper/bumper/cmd/bumper/internal/renovate"
	"github.com/bumper/bumper/cmd/bumper/internal/report"
	"github.com/bumper/bumper/cmd/bumper/internal/scaffold"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/connect"
	"github.com/bumper/bumper/tracker/git"
)

func (a *app) initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a configuration and a nightly workflow",
		Long: `Looks at the repository, writes a short .bumper.yaml and a scheduled workflow for
GitHub, GitLab or Gitea, and says what to switch on for the token. It overwrites
nothing. The workflow builds bumper from your own copy of its repository.

If the repository has a configuration for Renovate, .bumper.yaml gets the same
policy, and each option that could not be carried over is listed.`,
		Example: `  bumper init
  bumper init --forge gitea --action platform/bumper@v1.0.0`,
		Args: arguments(),
	}
	kind := choice{words: []string{connect.GitHub, connect.GitLab, connect.Gitea, "forgejo"}}
	cmd.Flags().Var(&kind, "forge", "the `KIND` of forge: github, gitlab, or gitea (also for Forgejo) (default: origin's)")
	action := cmd.Flags().String("action", "", "your copy of bumper on that forge, as `OWNER/NAME[@REF]` (default: bumper@main under origin's owner)")
	noRenovate := cmd.Flags().Bool("no-renovate", false, "do not read Renovate's configuration")
	completeWords(cmd, "forge", connect.GitHub, connect.GitLab, connect.Gitea)
	output := outputFlag(cmd, report.Table, report.JSON, report.Markdown)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		setup, err := a.initialise(cmd.Context(), kind.value, *action, !*noRenovate)
		if len(setup.Files) == 0 {
			return err
		}
		return cmp.Or(a.print(*output, setup), err)
	}
	return cmd
}

func (a *app) initialise(ctx context.Context, kind, action string, readsRenovate bool) (setup report.Setup, err error) {
	w, err := a.open(nil)
	if err != nil {
		return setup, err
	}
	top, inGit := nearestWith(w.root, ".git")
	if !inGit {
		top = w.root
	}
	origin := a.origin(ctx)
	if kind == "" {
		if kind, err = a.detectForge(ctx, origin, top); err != nil {
			return setup, err
		}
	}
	// Only the kind tells how much of origin's path is the name.
	host, err := connect.New(ctx, connect.Options{Kind: kind, Remote: origin, Getenv: a.getenv, Anonymous: true})
	if err != nil {
		host = &connect.Forge{Kind: kind}
	}
	location, _ := host.Locate(origin) // a local path names no forge
	repo := scaffold.Repository{Name: location.Name, Folder: w.folder, GitLab: kind == connect.GitLab}
	repo.Gitea = !repo.GitLab && kind != connect.GitHub
	if repo.Action, err = scaffold.FindAction(action, location.Name); err == nil && action != "" && host.CheckName(repo.Action.Repository) != nil {
		err = errors.New("--action has subgroups, which only GitLab has: write OWNER/NAME or OWNER/NAME@REF")
	}
	if err != nil {
		return setup, usageError{err}
	}
	w.ignored = a.ignoredIn(ctx, w.root)
	settings, err := a.configuration(ctx, w.root, w.files())
	if err != nil {
		return setup, err
	}
	if _, err := fs.Lstat(w.files(), config.FileName); err != nil && readsRenovate {
		if setup.Renovate, err = a.importRenovate(ctx, top, repo); err != nil {
			return setup, fmt.Errorf("%w; mend it, or pass --no-renovate", err)
		}
	}
	if setup.Renovate != nil {
		repo.Config, settings = setup.Renovate.Text, setup.Renovate.Config
	}
	if repo.Plan, err = tracker.Scan(ctx, w.files(), tracker.Options{Config: settings}); err != nil {
		return setup, err
	}
	setup.Components = len(repo.Plan.Components)
	if setup.Files, err = repo.Write(top); err == nil {
		setup.NextSteps, err = repo.NextSteps(top)
	}
	return setup, err
}

func (a *app) importRenovate(ctx context.Context, top string, repo scaffold.Repository) (*renovate.Result, error) {
	root, err := os.OpenRoot(top) // no link leads out of it
	if err != nil {
		return nil, err
	}
	defer root.Close()
	source := renovate.Repository{Files: a.ignoredIn(ctx, top).Hide(root.FS()), Folder: repo.Folder, Name: repo.Name}
	if clone, err := git.Open(ctx, top); err == nil {
		source.Branch = defaultBranch(ctx, clone)
	}
	return renovate.Import(ctx, source)
}

// defaultBranch tells without a request which branch origin's HEAD is, or is likely to be.
func defaultBranch(ctx context.Context, clone *git.Repo) string {
	commit := func(ref string) string {
		id, _ := clone.Resolve(ctx, ref) // empty when it is not there
		return id
	}
	current, _ := clone.Branch(ctx)
	head := commit("refs/remotes/origin/HEAD")
	for _, name := range []string{"main", "master", "develop", current} {
		if head != "" && commit("refs/remotes/origin/"+name) == head || head == "" && commit("refs/heads/"+name) != "" {
			return name
		}
	}
	return current
}

func (a *app) detectForge(ctx context.Context, origin, top string) (string, error) {
	if kind := connect.Detect(origin, a.getenv); kind != "" {
		return kind, nil
	}
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(top, name))
		return err == nil
	}
	if has(".gitea") || has(".forgejo") {
		return connect.Gitea, nil
	}
	_, noServer := forge.ParseRemote(origin)
	if noServer == nil {
		host, err := connect.New(ctx, connect.Options{Remote: origin, Getenv: a.getenv, Anonymous: true, Network: forge.Network{Transport: a.transport}})
		if err == nil {
			return host.Kind, nil
		}
	}
	switch {
	case has(".gitlab-ci.yml") && !has(".github"):
		return connect.GitLab, nil
	case noServer != nil:
		return connect.GitHub, nil
	}
	return "", usageErrorf("cannot tell which forge origin is on: pass --forge github, gitlab or gitea")
}
