package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/bumper/bumper/tracker/model"

	"github.com/spf13/cobra"

	"github.com/bumper/bumper/cmd/bumper/internal/report"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/git"
)

func (a *app) changesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "changes REF..REF",
		Short: "List the component changes between two git revisions",
		Long: `Lists the components that were added, changed and removed between two revisions,
for release notes. A revision that is left out is HEAD. It needs no checkout and
no network.`,
		Example: `  bumper changes v1.9.0..v1.10.0
  bumper changes v1.10.0.. -o json`,
		Args: arguments("REF..REF"),
	}
	output := outputFlag(cmd, report.Markdown, report.JSON, report.Table)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		from, to, ok := strings.Cut(args[0], "..")
		if !ok || strings.HasPrefix(to, ".") {
			return usageErrorf("%q is not two revisions with two dots between them, such as v1.9.0..v1.10.0", args[0])
		}
		changes := report.Changes{From: cmp.Or(from, "HEAD"), To: cmp.Or(to, "HEAD")}
		var err error
		changes.Differences, err = a.differences(cmd.Context(), changes.From, changes.To)
		if errors.Is(err, git.ErrNotRepository) || errors.Is(err, git.ErrUnknownRevision) {
			return usageError{err}
		}
		if err != nil {
			return err
		}
		return a.print(*output, changes)
	}
	return cmd
}

func (a *app) differences(ctx context.Context, from, to string) ([]model.Difference, error) {
	dir, err := a.directory()
	if err != nil {
		return nil, err
	}
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	var trees [2]*git.Tree
	for i, revision := range []string{from, to} {
		trees[i], err = repo.Tree(ctx, revision)
		if errors.Is(err, git.ErrUnknownRevision) && repo.Shallow() {
			return nil, fmt.Errorf("%w; this clone is shallow, so run git fetch --unshallow --tags first", err)
		}
		if err != nil {
			return nil, err
		}
		defer trees[i].Close()
	}
	settings, err := a.configuration(ctx, dir, trees[1])
	if err != nil {
		return nil, err
	}
	return tracker.Changes(ctx, settings, trees[0], trees[1])
}
