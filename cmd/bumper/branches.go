package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/bumper/bumper/cmd/bumper/internal/report"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/fleet"
	"github.com/bumper/bumper/tracker/forge/connect"
	"github.com/bumper/bumper/tracker/git"
	"github.com/bumper/bumper/tracker/pulls"
)

// inspection is a scan or a check of branches.
type inspection struct {
	where   *forgeFlags
	paths   []string
	options tracker.Options
	// lookups is nil for a scan.
	lookups *planFlags
}

func (a *app) scanBranches(ctx context.Context, where *forgeFlags, paths []string, opts tracker.Options, format string, all bool) error {
	branches, err := a.inspect(ctx, inspection{where: where, paths: paths, options: opts})
	if err != nil && len(branches.Repositories) == 0 {
		return err
	}
	if branches.All = all; format == report.CycloneDX {
		for _, failure := range branches.Failures() {
			err = a.failf("%s", failure)
		}
		return cmp.Or(branches.CycloneDX(a.stdout, currentVersion()), err)
	}
	return cmp.Or(a.print(format, branches), err)
}

func (a *app) checkBranches(ctx context.Context, f *checkFlags, paths []string) error {
	for _, wanted := range append(slices.Clone(f.reports), reportFile{format: *f.output}) {
		if wanted.format == report.SARIF || wanted.format == report.HTML {
			return usageErrorf("%s describes one work tree: for branches, use table, json, markdown or github", wanted.format)
		}
	}
	branches, err := a.inspect(ctx, inspection{where: &f.where, paths: paths, options: f.plan.options, lookups: &f.plan})
	if err != nil && len(branches.Repositories) == 0 {
		return err
	}
	branches.All = f.all
	write := func(out io.Writer, format string) error { return a.write(out, format, branches) }
	return cmp.Or(errors.Join(write(a.stdout, *f.output), f.reports.write(write)), err, a.judge(f.failOn, branches.Components()))
}

// inspect may return repositories beside an error, which then is one that they report.
func (a *app) inspect(ctx context.Context, in inspection) (report.Branches, error) {
	read := a.inspectCheckout
	if in.where.fleet.given() {
		read = a.inspectFleet
	}
	results, err := read(ctx, in)
	branches := report.NewBranches(results, in.lookups != nil)
	for _, repository := range branches.Repositories {
		for _, warning := range repository.Warnings {
			a.warnf("%s: %s", repository.Name, warning)
		}
	}
	if branches.Failed() {
		err = errReported
	}
	return branches, err
}

func (a *app) inspectFleet(ctx context.Context, in inspection) ([]fleet.Result[report.Repository], error) {
	host, origin, err := a.connectFleet(ctx, in.where, in.paths)
	if err != nil {
		return nil, err
	}
	shared, err := a.inspectOptions(in, origin, host)
	if err != nil {
		return nil, err
	}
	return runFleet(ctx, a, &in.where.fleet, host, shared, in.readBases)
}

func (a *app) inspectCheckout(ctx context.Context, in inspection) ([]fleet.Result[report.Repository], error) {
	clone, err := a.openCheckout(ctx, in.where, in.paths)
	if errors.Is(err, git.ErrNotRepository) {
		return nil, usageErrorf("%w: run this in a clone, or name repositories with --repos or --org", err)
	} else if err != nil {
		return nil, err
	}
	opts, err := a.inspectOptions(in, clone.origin, clone.host)
	if err != nil {
		return nil, err
	}
	clone.fill(&opts)
	defer a.showProgress(&opts.Plan)()
	repository, err := in.readBases(ctx, opts)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	location, _ := a.locate(ctx, clone.origin) // a local path names no repository
	return []fleet.Result[report.Repository]{{Name: cmp.Or(in.where.repo, location.Name, filepath.Base(clone.root)), Value: repository}}, nil
}

// inspectOptions are those of every repository and branch, which so share their lookups.
func (a *app) inspectOptions(in inspection, origin string, host *connect.Forge) (opts pulls.Options, err error) {
	opts = pulls.Options{Bases: in.where.bases, Plan: in.options, CacheDir: a.cacheDir}
	opts.Plan.Now = a.now()
	if in.lookups != nil {
		_, _, err = a.connectBeside(&opts.Plan, in.lookups, in.where, origin, host)
	}
	return opts, err
}

func (in inspection) readBases(ctx context.Context, opts pulls.Options) (repository report.Repository, err error) {
	planner, describe := tracker.Scan, report.ScannedBranch
	if in.lookups != nil {
		planner, describe = tracker.Check, report.CheckedBranch
	}
	read, err := pulls.Inspect(ctx, opts, planner, func(base string, plan *tracker.Plan) {
		repository.Branches = append(repository.Branches, describe(base, plan))
	})
	for _, failure := range read.Results {
		repository.Branches = append(repository.Branches, report.Branch{Name: failure.Base, Error: failure.Reason})
	}
	repository.Warnings = read.Warnings
	return repository, err
}
