package main

import (
	"cmp"
	"slices"

	"github.com/bumper/bumper/tracker/model"

	"github.com/spf13/cobra"

	"github.com/bumper/bumper/cmd/bumper/internal/report"
	"github.com/bumper/bumper/tracker"
)

func (a *app) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain NAME",
		Short: "Say why this tag, why not the newer ones, and why these lines",
		Long: `Shows all that went into the proposal for the component with this name or image:
its pins, the rules that apply, each tag that was passed over, and the reason
for each line that would change. It changes nothing.`,
		Example: `  bumper explain etcd
  bumper explain docker.io/library/postgres --level major`,
		Args:              arguments("NAME"),
		ValidArgsFunction: completeName,
	}
	var flags planFlags
	flags.registerPolicy(cmd)
	flags.registerCharts(cmd)
	output := outputFlag(cmd, report.Table, report.JSON, report.Markdown)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		w, opts, err := a.prepare(cmd.Context(), nil, &flags)
		if err != nil {
			return err
		}
		defer a.lendHistory(w, &opts)()
		stop := a.showProgress(&opts)
		explanations, err := tracker.Explain(cmd.Context(), w.files(), args[0], opts)
		stop()
		if err := cmp.Or(err, cmd.Context().Err()); err != nil {
			return err
		}
		if err := a.print(*output, report.Explanations(explanations)); err != nil {
			return err
		}
		if slices.ContainsFunc(explanations, func(e tracker.Explanation) bool { return e.Status == model.Failed }) {
			return errReported
		}
		return nil
	}
	return cmd
}
