package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/bumper/bumper/cmd/bumper/internal/report"
	"github.com/bumper/bumper/tracker"
)

func (a *app) verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Find lines of one component that disagree",
		Long: `Finds what a half-done bump leaves: labels, variables and the refPaths of
dependencies.yaml that state another version than their pin. It needs no
network, and exits with 3 if it finds any, which suits pre-commit and CI. A
variable or URL in another file may differ on purpose, and is only a warning.`,
		Example: `  bumper verify
  bumper verify -o json`,
		Args: arguments(),
	}
	output := outputFlag(cmd, report.Table, report.JSON, report.Markdown, report.Actions)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		w, plan, err := a.scan(cmd.Context(), nil, tracker.Options{})
		if err != nil {
			return err
		}
		faults, warnings, err := plan.Verify(cmd.Context())
		if err != nil {
			return err
		}
		err = cmp.Or(a.print(*output, report.Verification{Faults: faults, Warnings: warnings, Folder: w.folder}), a.reportProblems(plan))
		if err == nil && len(faults) > 0 {
			return errFound
		}
		return err
	}
	return cmd
}
