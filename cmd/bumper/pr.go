package main

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/bumper/bumper/cmd/bumper/internal/report"
	"github.com/bumper/bumper/tracker/evidence"
	"github.com/bumper/bumper/tracker/forge/connect"
	"github.com/bumper/bumper/tracker/forge/gitlab"
	"github.com/bumper/bumper/tracker/git"
	"github.com/bumper/bumper/tracker/proposal/notes"
	"github.com/bumper/bumper/tracker/pulls"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

type prFlags struct {
	forgeFlags
	plan              planFlags
	postEdit, scanner string
	limit             int
	limited           bool
	output            *string
}

func (a *app) prCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pr [PATH]...",
		Short: "Open, update and close the pull requests",
		Long: `Brings the pull requests in step with what is behind on each base branch, as the
forge has it. Your work tree, index and HEAD stay as they are, and a second run
changes nothing. The token comes from GITHUB_TOKEN, GH_TOKEN, GITLAB_TOKEN or
GITEA_TOKEN; a GitHub App from BUMPER_APP_ID and BUMPER_APP_PRIVATE_KEY.`,
		Example: `  bumper pr --dry-run
  bumper pr --forge local
  bumper pr --only CVE-2025-31133 --base main --base 'release-*'
  bumper pr --push-repo my-bot/kubernetes --post-edit 'make generate'
  bumper pr --org my-org --shard 1/4`,
	}
	var flags prFlags
	flags.register(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		flags.limited = cmd.Flags().Changed("limit")
		if err := flags.check(); err != nil {
			return err
		}
		if flags.fleet.given() {
			return a.prFleet(cmd.Context(), &flags, paths)
		}
		return a.pr(cmd.Context(), &flags, paths)
	}
	return cmd
}

func (f *prFlags) register(cmd *cobra.Command) {
	f.plan.register(cmd)
	f.plan.registerCharts(cmd)
	f.forgeFlags.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.pushRepo, "push-repo", "", "push the branches to this fork, as `OWNER/NAME`")
	flags.StringVar(&f.postEdit, "post-edit", "", "run this shell `COMMAND` on each bump's files, and commit its changes too")
	flags.StringVar(&f.scanner, "scanner", "", "compare vulnerabilities with this `PROGRAM`: trivy or grype")
	flags.IntVar(&f.limit, "limit", 0, "keep at most `N` pull requests open on each base; 0 is no limit (default 10, or as configured)")
	flags.BoolVar(&f.readOnly, "dry-run", false, "write nothing; show what would be done, and each pull request's text")
	allowEnvironment(flags, chosenBranches...)
	allowEnvironment(flags, "push-repo", "post-edit", "scanner", "limit", "dry-run")
	f.output = outputFlag(cmd, report.Table, report.JSON, report.Markdown, report.Actions)
}

func (f *prFlags) check() error {
	switch {
	case f.limit < 0:
		return usageErrorf("--limit takes a number of pull requests, or 0 for no limit")
	case f.forge.value == localForge && f.pushRepo != "":
		return usageErrorf("--forge local pushes nothing, so it takes no --push-repo")
	}
	return nil
}

// pr syncs the repository that is checked out.
func (a *app) pr(ctx context.Context, f *prFlags, paths []string) error {
	clone, err := a.openCheckout(ctx, &f.forgeFlags, paths)
	if errors.Is(err, git.ErrNotRepository) {
		return usageErrorf("%w: pull requests are made from commits; 'bumper apply' edits plain files", err)
	} else if err != nil {
		return err
	}
	opts, err := a.syncOptions(f, clone.origin, clone.host)
	if err != nil {
		return err
	}
	clone.fill(&opts)
	stop := a.showProgress(&opts.Plan)
	synced, err := pulls.Sync(ctx, opts)
	stop()
	if err != nil && len(synced.Results) == 0 {
		return err
	}
	for _, warning := range synced.Warnings {
		a.warnf("%s", warning)
	}
	printed := a.print(*f.output, report.Pulls{Report: synced, DryRun: f.readOnly, Local: opts.Forge == nil, Folder: clone.folder})
	if err == nil && synced.Count(reconcile.Failed) > 0 {
		err = errReported
	}
	return cmp.Or(printed, err)
}

// syncOptions are those that hold for every repository of a run. host may be nil.
func (a *app) syncOptions(f *prFlags, origin string, host *connect.Forge) (pulls.Options, error) {
	opts := pulls.Options{Bases: f.bases, Plan: f.plan.options, DryRun: f.readOnly, CacheDir: a.cacheDir}
	opts.Plan.Now = a.now()
	client, releases, err := a.connectBeside(&opts.Plan, &f.plan, &f.forgeFlags, origin, host)
	if err != nil {
		return opts, err
	}
	environ := withoutTokens(os.Environ())
	opts.Collector, opts.PostEdit = &evidence.Collector{Releases: releases}, pulls.Command{Line: f.postEdit, Environ: environ, Output: a.stderr}
	if f.scanner != "" {
		if opts.Collector.Scanner, err = evidence.NewScanner(f.scanner, environ, client.Locate); err != nil {
			return pulls.Options{}, usageError{err}
		}
	}
	if f.limited {
		opts.Limit = &f.limit
	}
	return opts, nil
}

// releaseNotes asks the forge that a project is on.
type releaseNotes struct {
	github notes.Lister
	gitlab *gitlab.Releases
}

func (r releaseNotes) Project(address string) (repository, page string) {
	return r.gitlab.Project(address)
}

func (r releaseNotes) Releases(ctx context.Context, repository string, enough func([]notes.Release) bool) ([]notes.Release, error) {
	if name, _ := r.Project(repository); name != "" {
		return r.gitlab.Releases(ctx, repository, enough)
	}
	return r.github.Releases(ctx, repository, enough)
}
