package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bumper/bumper/cmd/bumper/internal/report"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/model"
)

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PATH]...",
		Short: "Show what is behind, and what would be proposed",
		Long: `Looks each component up, and shows its newest patch, minor and major version, and
the advisories that affect it. It changes nothing. The format github adds
annotations to the table, and writes the job's summary and the step's outputs.

With --base, --repo, --repos or --org it reads branches as the forge has them, in
place of the work tree, and lists them all in one table.`,
		Example: `  bumper check
  bumper check --level patch cluster/addons
  bumper check --fail-on minor -o json
  bumper check --report sarif=bumper.sarif
  bumper check --org my-org --base '**' --fail-on vulnerable`,
	}
	flags := checkFlags{where: forgeFlags{readOnly: true}}
	flags.plan.register(cmd)
	flags.where.register(cmd)
	flags.output = outputFlag(cmd, checkFormats...)
	flags.failOn.register(cmd)
	cmd.Flags().Var(&flags.reports, "report", "also write a report, as `FORMAT=FILE`; repeatable")
	cmd.Flags().BoolVar(&flags.all, "all", false, "also list what is current, passed over or not followed, however long")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if flags.failOn.vulnerable && strings.EqualFold(flags.plan.advisories, advisoriesOff) {
			return usageErrorf("--fail-on %s could never fail with --advisories %s: name a source", vulnerable, advisoriesOff)
		}
		if flags.where.choosesBranches() {
			return a.checkBranches(cmd.Context(), &flags, paths)
		}
		return a.checkWorkTree(cmd.Context(), &flags, paths)
	}
	return cmd
}

type checkFlags struct {
	plan    planFlags
	where   forgeFlags
	failOn  failOnFlag
	reports reportFlag
	output  *string
	all     bool
}

func (a *app) checkWorkTree(ctx context.Context, f *checkFlags, paths []string) error {
	w, plan, err := a.check(ctx, paths, &f.plan)
	if err != nil {
		return err
	}
	check := report.Check{Plan: plan, Folder: w.folder, All: f.all}
	write := func(out io.Writer, format string) error { return a.writeCheck(ctx, out, format, w, check) }
	err = errors.Join(write(a.stdout, *f.output), f.reports.write(write))
	err = cmp.Or(err, a.reportProblems(plan))
	return cmp.Or(err, a.judge(f.failOn, plan.Components))
}

// check plans the bumps of the workspace.
func (a *app) check(ctx context.Context, paths []string, flags *planFlags) (*workspace, *tracker.Plan, error) {
	w, opts, err := a.prepare(ctx, paths, flags)
	if err != nil {
		return nil, nil, err
	}
	defer a.showProgress(&opts)()
	opts.Progress(0, 0)
	plan, err := tracker.Check(ctx, w.files(), opts)
	// After an interrupt the lookups that were cut short would read as failures.
	return w, plan, errors.Join(err, ctx.Err())
}

func (a *app) prepare(ctx context.Context, paths []string, flags *planFlags) (w *workspace, opts tracker.Options, err error) {
	opts = flags.options
	if w, err = a.openFor(ctx, paths, &opts); err != nil {
		return nil, opts, err
	}
	client, err := a.connect(&opts, &flags.registry)
	if err == nil {
		err = a.readAdvisories(&opts, flags, client)
	}
	return w, opts, err
}

func failed(components []model.Component) []model.Component {
	return slices.DeleteFunc(slices.Clone(components), func(c model.Component) bool { return c.Status != model.Failed })
}
