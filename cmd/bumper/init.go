package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/bumper/bumper/cmd/bumper/internal/report"
	"github.com/bumper/bumper/cmd/bumper/internal/scaffold"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/connect"
)

func (a *app) initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a configuration and a nightly workflow",
		Long: `Looks at the repository, writes a short .bumper.yaml and a scheduled workflow for
GitHub or Gitea, and says what to switch on for the token. It overwrites nothing.
The workflow builds bumper from your own copy of its repository.`,
		Example: `  bumper init
  bumper init --forge gitea --action platform/bumper@v1.0.0`,
		Args: arguments(),
	}
	kind := choice{words: []string{connect.GitHub, connect.Gitea, "forgejo"}}
	cmd.Flags().Var(&kind, "forge", "the `KIND` of forge: github, or gitea (also for Forgejo) (default: origin's)")
	action := cmd.Flags().String("action", "", "your copy of bumper on that forge, as `OWNER/NAME[@REF]` (default: bumper@main under origin's owner)")
	completeWords(cmd, "forge", connect.GitHub, connect.Gitea)
	output := outputFlag(cmd, report.Table, report.JSON, report.Markdown)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		setup, err := a.initialise(cmd.Context(), kind.value, *action)
		if len(setup.Files) == 0 {
			return err
		}
		return cmp.Or(a.print(*output, setup), err)
	}
	return cmd
}

func (a *app) initialise(ctx context.Context, kind, action string) (setup report.Setup, err error) {
	w, err := a.open(nil)
	if err != nil {
		return setup, err
	}
	top, inGit := nearestWith(w.root, ".git")
	if !inGit {
		top = w.root
	}
	origin := a.origin(ctx)
	location, _ := forge.ParseRemote(origin) // a local path names no forge
	repo := scaffold.Repository{Name: location.Name, Folder: w.folder}
	if repo.Action, err = scaffold.FindAction(action, location.Name); err != nil {
		return setup, usageError{err}
	}
	if kind == "" {
		if kind, err = a.detectForge(ctx, origin, top); err != nil {
			return setup, err
		}
	}
	repo.Gitea = kind != connect.GitHub
	if repo.Plan, err = tracker.Scan(ctx, w.files(), tracker.Options{}); err != nil {
		return setup, err
	}
	setup.Components = len(repo.Plan.Components)
	if setup.Files, err = repo.Write(top); err == nil {
		setup.NextSteps, err = repo.NextSteps()
	}
	return setup, err
}

func (a *app) detectForge(ctx context.Context, origin, top string) (string, error) {
	if kind := connect.Detect(origin, a.getenv); kind != "" {
		return kind, nil
	}
	for _, folder := range []string{".gitea", ".forgejo"} {
		if _, err := os.Stat(filepath.Join(top, folder)); err == nil {
			return connect.Gitea, nil
		}
	}
	if _, err := forge.ParseRemote(origin); err != nil {
		return connect.GitHub, nil
	}
	host, err := connect.New(ctx, connect.Options{Remote: origin, Getenv: a.getenv, Anonymous: true, Network: forge.Network{Transport: a.transport}})
	if err != nil {
		return "", usageErrorf("cannot tell which forge origin is on: pass --forge github or --forge gitea")
	}
	return host.Kind, nil
}
