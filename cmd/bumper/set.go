package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/bumper/bumper/cmd/bumper/internal/report"
	"github.com/bumper/bumper/tracker"
)

func (a *app) setCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "set NAME TAG",
		Short: "Move one component to a tag of your choice",
		Long: `Moves the component with this name or image to any tag, up or down, on every
line that states its version. The tag must exist, unless --offline is given;
a digest pin then needs TAG@sha256:DIGEST.`,
		Example: `  bumper set etcd 3.5.14-0
  bumper set registry.k8s.io/addon-resizer 1.8.20 --from 1.8.14 --offline`,
		Args:              arguments("NAME", "TAG"),
		ValidArgsFunction: completeName,
	}
	var (
		lookups optionalLookups
		from    string
	)
	lookups.register(cmd)
	cmd.Flags().StringVar(&from, "from", "", "move only the pins that are at the tag `OLD`")
	editor := a.newEditor(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		w, plan, err := a.scanWith(cmd.Context(), &lookups)
		if err != nil {
			return err
		}
		bumps, err := plan.Set(cmd.Context(), args[0], args[1], from)
		if err != nil {
			return err
		}
		return editor.edit(cmd.Context(), w, plan, report.Edits{Bumps: bumps})
	}
	return cmd
}

// optionalLookups are the flags of a command that can do without a registry.
type optionalLookups struct {
	offline  bool
	registry registryFlags
}

func (o *optionalLookups) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.offline, "offline", false, "do not ask the registry whether the tag exists")
	o.registry.register(cmd)
}

// scanWith gives the plan its sources, unless the work is offline.
func (a *app) scanWith(ctx context.Context, lookups *optionalLookups) (_ *workspace, _ *tracker.Plan, err error) {
	var opts tracker.Options
	if !lookups.offline {
		if opts.Sources, err = a.sources(&lookups.registry); err != nil {
			return nil, nil, err
		}
	}
	return a.scan(ctx, nil, opts)
}
