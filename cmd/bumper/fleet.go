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

// fleetFlags make pr work on many repositories, in place of the one that is checked out.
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
	allowEnvironment(flags, "repos", "org", "shard")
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

func (f *prFlags) checkFleet(paths []string) error {
	switch {
	case f.fleet.file == "" && len(f.fleet.owners) == 0:
		return usageErrorf("--shard splits the repositories of --repos or --org, so pass one of those")
	case f.forge.value == localForge:
		return usageErrorf("--repos and --org need a forge; to write nothing, pass --dry-run")
	case f.repo != "" || f.pushRepo != "" || len(paths) > 0:
		return usageErrorf("--repo, --push-repo and paths are for one repository, so they do not go with --repos or --org")
	}
	return f.fleet.checkOwners(forge.CheckNestedName)
}

// prFleet syncs many repositories, which share their lookups.
func (a *app) prFleet(ctx context.Context, f *prFlags, paths []string) error {
	if err := f.checkFleet(paths); err != nil {
		return err
	}
	origin := a.origin(ctx) // it names the forge, if the flags do not
	host, err := connect.New(ctx, a.connection(f, origin))
	if err != nil {
		return usageError{err}
	}
	shared, err := a.syncOptions(f, origin, host)
	if err = cmp.Or(f.fleet.checkOwners(host.CheckName), err); err != nil {
		return err
	}
	var names []string
	if f.fleet.file != "" {
		read := fleet.ReadList
		if host.Kind == connect.GitLab {
			read = fleet.ReadNestedList
		}
		if names, err = read(f.fleet.file, host.URL); err != nil {
			return usageError{err}
		}
	}
	var failed error
	for _, owner := range f.fleet.owners {
		owned, err := fleet.Owned(ctx, host, owner)
		if names = append(names, owned...); err != nil {
			failed = a.failf("%v", err)
		}
	}
	if failed != nil && len(names) == 0 {
		return failed
	}
	progress := term.NewProgress(a.stderr, "Repositories")
	results := fleet.Run(ctx, fleet.Options{
		Host: host, Names: names, Shard: f.fleet.shard, CacheDir: a.cacheDir, Progress: progress.Update,
	}, syncJob(shared))
	progress.Clear()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for _, result := range results {
		for _, warning := range result.Value.Warnings {
			a.warnf("%s: %s", result.Name, warning)
		}
	}
	summary := report.NewFleet(results, f.dryRun)
	if summary.Failed() {
		failed = errReported
	}
	return cmp.Or(a.print(*f.output, summary), failed)
}

func syncJob(shared pulls.Options) fleet.Job[pulls.Report] {
	return func(ctx context.Context, clone *git.Repo, repo forge.Repo) (pulls.Report, error) {
		opts := shared
		opts.Repo, opts.Forge = clone, repo
		synced, err := pulls.Sync(ctx, opts)
		synced.Plan = nil // too large to keep for each
		return synced, err
	}
}
