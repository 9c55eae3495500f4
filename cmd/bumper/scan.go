package main

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/bumper/bumper/cmd/bumper/internal/report"
	"github.com/bumper/bumper/tracker"
)

func (a *app) scanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scan [PATH]...",
		Short: "List the pinned images, charts and releases",
		Long: `Lists each component with its source and where it is pinned, and counts the versions
that are not followed by their cause. It needs no network. As Markdown, it is the
table of external dependencies for a release's notes.

With --base, --repo, --repos or --org it reads branches as the forge has them, in
place of the work tree, and lists them all in one table.`,
		Example: `  bumper scan
  bumper scan cluster/addons
  bumper scan -o markdown > DEPENDENCIES.md
  bumper scan -o cyclonedx > bom.cdx.json
  bumper scan --org my-org --base '**' --only runc`,
	}
	output := outputFlag(cmd, report.Table, report.JSON, report.Markdown, report.CycloneDX)
	all := cmd.Flags().Bool("all", false, "list each pin, and each version that is not followed")
	var opts tracker.Options
	onlyFlag(cmd, &opts, "keep to the component with this `NAME` or image; repeatable")
	where := forgeFlags{readOnly: true}
	where.register(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if where.choosesBranches() {
			return a.scanBranches(cmd.Context(), &where, paths, opts, *output, *all)
		}
		w, plan, err := a.scan(cmd.Context(), paths, opts)
		if err != nil {
			return err
		}
		if scan := (report.Scan{Plan: plan, All: *all}); *output == report.CycloneDX {
			err = scan.CycloneDX(a.stdout, filepath.Base(w.root), currentVersion())
		} else {
			err = a.print(*output, scan)
		}
		return cmp.Or(err, a.reportProblems(plan))
	}
	return cmd
}

// scan reads the workspace, and looks nothing up.
func (a *app) scan(ctx context.Context, paths []string, opts tracker.Options) (*workspace, *tracker.Plan, error) {
	w, err := a.openFor(ctx, paths, &opts)
	if err != nil {
		return nil, nil, err
	}
	plan, err := tracker.Scan(ctx, w.files(), opts)
	return w, plan, err
}

// reportProblems prints the plan's warnings, names the files that could not be read, and fails if there are any.
func (a *app) reportProblems(plan *tracker.Plan) (err error) {
	for _, warning := range plan.Warnings {
		a.warnf("%s", warning)
	}
	for _, unmatched := range plan.Unmatched {
		a.warnf("%v", unmatched)
	}
	for _, problem := range plan.Problems {
		err = a.failf("%s: %v", report.Place(problem.File, problem.Line), problem.Err)
	}
	return err
}
