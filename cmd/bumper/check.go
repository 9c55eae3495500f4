package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/bumper/bumper/tracker/model"

	"github.com/spf13/cobra"

	"github.com/bumper/bumper/cmd/bumper/internal/report"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker"
)

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PATH]...",
		Short: "Show what is behind, and what would be proposed",
		Long: `Looks each component up, and shows its newest patch, minor and major version. It
changes nothing. The format github adds annotations to the table, and writes the
job's summary and the step's outputs.`,
		Example: `  bumper check
  bumper check --level patch cluster/addons
  bumper check --fail-on minor -o json
  bumper check --report sarif=bumper.sarif`,
	}
	var (
		flags   planFlags
		failOn  version.Level
		reports reportFlag
		all     bool
	)
	flags.register(cmd)
	output := outputFlag(cmd, checkFormats...)
	levelFlag(cmd, &failOn, "fail-on", "exit with 3 if there is an update of this `LEVEL` or a larger one, or a pinned tag is gone")
	cmd.Flags().Var(&reports, "report", "also write a report, as `FORMAT=FILE`; repeatable")
	cmd.Flags().BoolVar(&all, "all", false, "also list what is current, passed over or not followed, however long")
	allowEnvironment(cmd.Flags(), "fail-on")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		w, plan, err := a.check(cmd.Context(), paths, &flags)
		if err != nil {
			return err
		}
		check := report.Check{Plan: plan, Folder: w.folder, All: all}
		err = a.writeCheck(cmd.Context(), a.stdout, *output, w, check)
		for _, extra := range reports {
			err = errors.Join(err, writeFile(extra.file, os.O_TRUNC, func(out io.Writer) error {
				return a.writeCheck(cmd.Context(), out, extra.format, w, check)
			}))
		}
		err = cmp.Or(err, a.reportProblems(plan))
		if n := len(failed(plan)); n > 0 {
			err = cmp.Or(err, a.failf("%s could not be looked up", report.Count(n, "component")))
		}
		if n := countBehind(plan, failOn); failOn != 0 && n > 0 {
			fmt.Fprintf(a.stderr, "--fail-on %s: %s behind\n", failOn, report.Count(n, "component"))
			err = cmp.Or(err, errFound)
		}
		return err
	}
	return cmd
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
	err = a.connect(&opts, &flags.registry)
	return w, opts, err
}

func failed(plan *tracker.Plan) []model.Component {
	return slices.DeleteFunc(slices.Clone(plan.Components), func(c model.Component) bool { return c.Status != model.Failed })
}

// countBehind counts the components that have an update of at least this level, or whose tag is gone.
func countBehind(plan *tracker.Plan, least version.Level) (n int) {
	for _, c := range plan.Components {
		if c.Missing != nil || slices.ContainsFunc(c.Updates, func(u model.Update) bool { return u.Level >= least }) {
			n++
		}
	}
	return n
}
