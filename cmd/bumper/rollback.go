package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/bumper/bumper/cmd/bumper/internal/report"
	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/git"
)

func (a *app) rollbackCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rollback NAME",
		Short: "Return a component to its previous version, and hold the bad one",
		Long: `Finds the component's previous version in git history, moves every line back, and
records a hold in .bumper.yaml so that the bad version is not proposed again.
It edits the work tree, and leaves the commit to you.`,
		Example: `  bumper rollback etcd --reason 'leader elections time out'
  bumper rollback etcd --to 3.5.9-0 --offline`,
		Args:              arguments("NAME"),
		ValidArgsFunction: completeName,
	}
	var (
		lookups optionalLookups
		request tracker.RollbackRequest
	)
	lookups.register(cmd)
	cmd.Flags().StringVar(&request.To, "to", "", "go back to `TAG` (default the previous one in git history)")
	cmd.Flags().StringVar(&request.Reason, "reason", "", "record `TEXT` with the hold")
	editor := a.newEditor(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		w, plan, err := a.scanWith(cmd.Context(), &lookups)
		if err != nil {
			return err
		}
		request.Name = args[0]
		// Outside git, --to still works.
		if request.Repo, err = git.Open(cmd.Context(), w.root); err != nil && !errors.Is(err, git.ErrNotRepository) {
			return err
		}
		rollback, err := plan.Rollback(cmd.Context(), request)
		if err != nil {
			return err
		}
		if w.folder != "." && rollback.Config.Old == nil {
			a.warnf("the hold goes in %s/%s, which a run at the top of the repository does not read", w.folder, config.FileName)
		}
		edits := report.Edits{Bumps: rollback.Bumps, Files: []manifests.File{rollback.Config}, Hold: &rollback.Hold}
		return editor.edit(cmd.Context(), w, plan, edits)
	}
	return cmd
}
