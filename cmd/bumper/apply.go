package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/bumper/bumper/cmd/bumper/internal/report"
)

func (a *app) applyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apply [PATH]...",
		Short: "Make the proposed bumps in the work tree",
		Long: `Makes the bumps that check marks: on each pin, and on every other line that
states the component's version, with the checksums, locks and copies that follow
from it. Either all files are written or none. Paths choose the pins; their
companion lines may be anywhere.`,
		Example: `  bumper apply --dry-run
  bumper apply --level patch
  bumper apply --only etcd --min-age 0`,
	}
	var flags planFlags
	flags.register(cmd)
	flags.registerCharts(cmd)
	editor := a.newEditor(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		w, plan, err := a.check(cmd.Context(), paths, &flags)
		if err != nil {
			return err
		}
		edits := report.Edits{Bumps: plan.Bumps(), Checked: plan.Components, Failed: failed(plan.Components), Unproposed: plan.Unproposed()}
		err = editor.edit(cmd.Context(), w, plan, edits)
		for _, failure := range report.Failures(edits.Failed) {
			err = cmp.Or(err, a.failf("%s", failure))
		}
		return err
	}
	return cmd
}
