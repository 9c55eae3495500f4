package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/bumper/bumper/cmd/bumper/internal/report"
	"github.com/bumper/bumper/tracker/evidence"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/connect"
	"github.com/bumper/bumper/tracker/forge/gitlab"
	"github.com/bumper/bumper/tracker/git"
	"github.com/bumper/bumper/tracker/proposal/notes"
	"github.com/bumper/bumper/tracker/pulls"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

const localForge = "local"

type prFlags struct {
	plan                     planFlags
	fleet                    fleetFlags
	forge                    choice
	forgeURL, repo, pushRepo string
	bases                    listFlag
	postEdit, scanner        string
	limit                    int
	limited, dryRun          bool
	output                   *string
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
  bumper pr --only etcd --min-age 0 --limit 0 --base main --base 'release-*'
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
	f.fleet.register(cmd)
	f.forge.words = []string{connect.GitHub, connect.GitLab, connect.Gitea, "forgejo", localForge}
	flags := cmd.Flags()
	flags.Var(&f.forge, "forge", "the `KIND` of forge: github, gitlab, gitea (also for Forgejo), or local for branches only (default: origin's)")
	flags.StringVar(&f.forgeURL, "forge-url", "", "the forge's `URL` (default: origin's)")
	flags.StringVar(&f.repo, "repo", "", "the repository, as `OWNER/NAME` (default: origin's)")
	flags.StringVar(&f.pushRepo, "push-repo", "", "push the branches to this fork, as `OWNER/NAME`")
	flags.Var(&f.bases, "base", "a base `BRANCH` or a glob; repeatable (default: as configured, or the default branch)")
	flags.StringVar(&f.postEdit, "post-edit", "", "run this shell `COMMAND` on each bump's files, and commit its changes too")
	flags.StringVar(&f.scanner, "scanner", "", "compare vulnerabilities with this `PROGRAM`: trivy or grype")
	flags.IntVar(&f.limit, "limit", 0, "keep at most `N` pull requests open on each base; 0 is no limit (default 10, or as configured)")
	flags.BoolVar(&f.dryRun, "dry-run", false, "write nothing; show what would be done, and each pull request's text")
	allowEnvironment(flags, "forge", "forge-url", "repo", "push-repo", "base", "post-edit", "scanner", "limit", "dry-run")
	completeWords(cmd, "forge", connect.GitHub, connect.GitLab, connect.Gitea, localForge)
	f.output = outputFlag(cmd, report.Table, report.JSON, report.Markdown, report.Actions)
}

func (f *prFlags) check() error {
	for _, name := range []string{f.repo, f.pushRepo} {
		if err := forge.CheckNestedName(name); name != "" && err != nil {
			return usageError{err}
		}
	}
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
	w, err := a.open(paths)
	if err != nil {
		return err
	}
	repo, err := git.Open(ctx, w.root)
	if errors.Is(err, git.ErrNotRepository) {
		return usageErrorf("%w: pull requests are made from commits; 'bumper apply' edits plain files", err)
	} else if err != nil {
		return err
	}
	origin, err := repo.RemoteURL(ctx, "origin")
	if err != nil && !errors.Is(err, git.ErrNoRemote) {
		return err
	}
	host, err := a.connectFor(ctx, f, origin)
	if err != nil {
		return err
	}
	opts, err := a.syncOptions(f, origin, host)
	if err != nil {
		return err
	}
	opts.Repo, opts.WorkTree, opts.Plan.Paths = repo, w.files(), w.paths
	if opts.Forge, opts.Fork, err = f.repos(host, origin); err != nil {
		return err
	}
	stop := a.showProgress(&opts.Plan)
	synced, err := pulls.Sync(ctx, opts)
	stop()
	if err != nil && len(synced.Results) == 0 {
		return err
	}
	for _, warning := range synced.Warnings {
		a.warnf("%s", warning)
	}
	printed := a.print(*f.output, report.Pulls{Report: synced, DryRun: f.dryRun, Local: opts.Forge == nil, Folder: w.folder})
	if err == nil && synced.Count(reconcile.Failed) > 0 {
		err = errReported
	}
	return cmp.Or(printed, err)
}

// syncOptions are those that hold for every repository of a run. host may be nil.
func (a *app) syncOptions(f *prFlags, origin string, host *connect.Forge) (pulls.Options, error) {
	client, err := a.registryClient(&f.plan.registry)
	if err != nil {
		return pulls.Options{}, err
	}
	// The credentials are for the forge, which need not be github.com or gitlab.com.
	connection := a.connection(f, origin)
	if host != nil {
		connection.Kind, connection.URL = host.Kind, host.URL
	}
	owner, _, _ := strings.Cut(f.repo, "/")
	releases := upstreamReleases(client, connection, cmp.Or(owner, cmp.Or(f.fleet.owners...)))
	onGitLab := connect.GitLabReleases(client.HTTP(), connection)
	environ := withoutTokens(os.Environ())
	collector := &evidence.Collector{Releases: releaseNotes{releases, onGitLab}}
	if f.scanner != "" {
		if collector.Scanner, err = evidence.NewScanner(f.scanner, environ, client.Locate); err != nil {
			return pulls.Options{}, usageError{err}
		}
	}
	opts := pulls.Options{
		Bases: f.bases, Plan: f.plan.options, Collector: collector, DryRun: f.dryRun, CacheDir: a.cacheDir,
		PostEdit: pulls.Command{Line: f.postEdit, Environ: environ, Output: a.stderr},
	}
	opts.Plan.Now, opts.Plan.Sources, opts.Plan.Downloads = a.now(), sources(client, releases, onGitLab), client.Downloads()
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

func (r releaseNotes) Releases(ctx context.Context, repository string) ([]notes.Release, error) {
	if name, _ := r.Project(repository); name != "" {
		return r.gitlab.Releases(ctx, repository)
	}
	return r.github.Releases(ctx, repository)
}

func (a *app) connection(f *prFlags, origin string) connect.Options {
	waiting := func(pause time.Duration) { a.warnf("the forge limits our rate; waiting %v", pause.Round(time.Second)) }
	return connect.Options{
		Kind: f.forge.value, URL: f.forgeURL, Remote: origin, Getenv: a.getenv, Anonymous: f.dryRun,
		Network: forge.Network{Transport: a.transport, Sleep: a.sleep, Waiting: waiting},
	}
}

// connectFor returns nil for a run that makes or previews local branches.
func (a *app) connectFor(ctx context.Context, f *prFlags, origin string) (*connect.Forge, error) {
	location, unknown := forge.ParseRemote(origin)
	name := cmp.Or(f.repo, location.Name)
	switch {
	case f.forge.value == localForge, name == "" && f.dryRun && f.forge.value+f.forgeURL == "":
		return nil, nil
	case name == "" && origin == "":
		return nil, usageErrorf("there is no remote named origin: pass --repo OWNER/NAME, or --forge local for branches here")
	case name == "":
		return nil, usageErrorf("origin names no repository (%w): pass --repo OWNER/NAME, or --forge local for branches here", unknown)
	}
	host, err := connect.New(ctx, a.connection(f, origin))
	if err != nil {
		return nil, usageError{err}
	}
	return host, nil
}

// repos returns the repository and the fork to push to. Only the forge's kind tells
// how much of origin's path is the name.
func (f *prFlags) repos(host *connect.Forge, origin string) (repo, fork forge.Repo, err error) {
	if host == nil {
		return nil, nil, nil
	}
	location, err := host.Locate(origin)
	if err != nil && f.repo == "" {
		return nil, nil, usageErrorf("origin names no repository (%w): pass --repo OWNER/NAME", err)
	}
	for _, name := range []string{f.repo, f.pushRepo} {
		if err := host.CheckName(name); name != "" && err != nil {
			return nil, nil, usageError{err}
		}
	}
	if f.pushRepo != "" {
		fork = host.Repo(f.pushRepo)
	}
	return host.Repo(cmp.Or(f.repo, location.Name)), fork, nil
}
