package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/bumper/bumper/cmd/bumper/internal/report"
	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/tracker/fleet"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/connect"
	"github.com/bumper/bumper/tracker/git"
	"github.com/bumper/bumper/tracker/pulls"
)

// fleetFlags make a command work on many repositories, in place of the one that is checked out.
type fleetFlags struct {
	file   string
	owners listFlag
	shard  fleet.Shard
}

func (f *fleetFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.file, "repos", "", "work on the repositories in this `FILE`, one OWNER/NAME a line")
	flags.Var(&f.owners, "org", "work on the repositories of this organisation, group or user `NAME`; repeatable")
	flags.Func("shard", "with --repos or --org, take only part `I/N`; I counts from 0 or from 1", f.shard.Set)
}

func (f *fleetFlags) given() bool {
	return f.file != "" || len(f.owners) > 0 || f.shard != fleet.Shard{}
}

func (f *fleetFlags) checkOwners(checkName func(string) error) error {
	for _, owner := range f.owners {
		if checkName(owner+"/name") != nil {
			return usageErrorf("--org takes the name of an organisation or a user, or the path of a group on GitLab, not %q", owner)
		}
	}
	return nil
}

func (f *forgeFlags) checkFleet(paths []string) error {
	switch {
	case f.fleet.file == "" && len(f.fleet.owners) == 0:
		return usageErrorf("--shard splits the repositories of --repos or --org, so pass one of those")
	case f.forge.value == localForge:
		return usageErrorf("--repos and --org need a forge, so leave --forge local out; pr writes nothing with --dry-run")
	case f.repo != "" || f.pushRepo != "" || len(paths) > 0:
		return usageErrorf("--repo, --push-repo and paths are for one repository, so they do not go with --repos or --org")
	}
	return f.fleet.checkOwners(forge.CheckNestedName)
}

// connectFleet returns the forge of --repos or --org, and origin, which names it if the flags do not.
func (a *app) connectFleet(ctx context.Context, f *forgeFlags, paths []string) (host *connect.Forge, origin string, err error) {
	if err := f.checkFleet(paths); err != nil {
		return nil, "", err
	}
	origin = a.origin(ctx)
	if host, err = connect.New(ctx, a.connection(f, origin)); err != nil {
		return nil, "", usageError{err}
	}
	return host, origin, f.fleet.checkOwners(host.CheckName)
}

// runFleet does a job for each repository, with the shared options pointed at it. There may be
// results beside an error: that of an organisation which could not be listed.
func runFleet[T any](ctx context.Context, a *app, f *fleetFlags, host *connect.Forge, shared pulls.Options,
	job func(context.Context, pulls.Options) (T, error),
) (results []fleet.Result[T], err error) {
	var names []string
	if f.file != "" {
		read := fleet.ReadList
		if host.Kind == connect.GitLab {
			read = fleet.ReadNestedList
		}
		if names, err = read(f.file, host.URL); err != nil {
			return nil, usageError{err}
		}
	}
	var failed error
	for _, owner := range f.owners {
		owned, err := fleet.Owned(ctx, host, owner)
		if names = append(names, owned...); err != nil {
			failed = a.failf("%v", err)
		}
	}
	progress := term.NewProgress(a.stderr, "Repositories")
	defer progress.Clear()
	which := fleet.Options{Host: host, Names: names, Shard: f.shard, CacheDir: a.cacheDir, Progress: progress.Update}
	results = fleet.Run(ctx, which, func(ctx context.Context, clone *git.Repo, repo forge.Repo) (T, error) {
		opts := shared
		opts.Repo, opts.Forge, opts.InFleet = clone, repo, true
		return job(ctx, opts)
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return results, failed
}

// prFleet syncs many repositories, which share their lookups.
func (a *app) prFleet(ctx context.Context, f *prFlags, paths []string) error {
	host, origin, err := a.connectFleet(ctx, &f.forgeFlags, paths)
	if err != nil {
		return err
	}
	shared, err := a.syncOptions(f, origin, host)
	if err != nil {
		return err
	}
	results, err := runFleet(ctx, a, &f.fleet, host, shared, func(ctx context.Context, opts pulls.Options) (pulls.Report, error) {
		synced, err := pulls.Sync(ctx, opts)
		synced.Plan = nil // too large to keep for each
		return synced, err
	})
	if err != nil && len(results) == 0 {
		return err
	}
	for _, result := range results {
		for _, warning := range result.Value.Warnings {
			a.warnf("%s: %s", result.Name, warning)
		}
	}
	summary := report.NewFleet(results, f.readOnly)
	if summary.Failed() {
		err = errReported
	}
	return cmp.Or(a.print(*f.output, summary), err)
}
