package main

import (
	"context"
	"strings"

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
a digest pin then needs TAG@sha256:DIGEST, or --digest for each image.`,
		Example: `  bumper set etcd 3.5.14-0
  bumper set registry.k8s.io/addon-resizer 1.8.20 --from 1.8.14 --offline`,
		Args:              arguments("NAME", "TAG"),
		ValidArgsFunction: completeName,
	}
	var (
		lookups optionalLookups
		from    string
		digests listFlag
	)
	lookups.register(cmd)
	cmd.Flags().StringVar(&from, "from", "", "move only the pins that are at the tag `OLD`")
	cmd.Flags().Var(&digests, "digest", "pin one image of the component to a digest, as `IMAGE=sha256:…`; repeatable")
	editor := a.newEditor(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		byImage := map[string]string{}
		for _, given := range digests {
			image, digest, ok := strings.Cut(given, "=")
			if !ok {
				return usageErrorf("--digest takes IMAGE=sha256:DIGEST, and %q names no image", given)
			}
			byImage[image] = digest
		}
		w, plan, err := a.scanWith(cmd.Context(), &lookups)
		if err != nil {
			return err
		}
		bumps, err := plan.Set(cmd.Context(), args[0], args[1], from, byImage)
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
	cmd.Flags().BoolVar(&o.offline, "offline", false, "do not ask whether the tag exists, and download nothing")
	o.registry.register(cmd)
}

// scanWith gives the plan its sources, unless the work is offline.
func (a *app) scanWith(ctx context.Context, lookups *optionalLookups) (*workspace, *tracker.Plan, error) {
	var opts tracker.Options
	if !lookups.offline {
		if _, err := a.connect(&opts, &lookups.registry); err != nil {
			return nil, nil, err
		}
	}
	return a.scan(ctx, nil, opts)
}
