package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/advisory"
	"github.com/bumper/bumper/tracker/config"
)

// planFlags shape the plan that check, apply and pr share.
type planFlags struct {
	options    tracker.Options
	registry   registryFlags
	advisories string
}

func (p *planFlags) register(cmd *cobra.Command) {
	p.registerPolicy(cmd)
	onlyFlag(cmd, &p.options, "keep to the component with this `NAME` or image, or to those that this CVE affects; repeatable")
	allowEnvironment(cmd.Flags(), "only")
}

func onlyFlag(cmd *cobra.Command, opts *tracker.Options, usage string) {
	cmd.Flags().Var((*listFlag)(&opts.Only), "only", usage)
	completeFlag(cmd, "only", completeComponents)
}

// registerPolicy leaves out --only, for a command that takes a name instead.
func (p *planFlags) registerPolicy(cmd *cobra.Command) {
	flags := cmd.Flags()
	levelFlag(cmd, &p.options.Level, "level", "largest step to propose, a `LEVEL`: patch, minor or major (default minor, or as configured)")
	flags.Func("min-age", "least `AGE` of a proposed tag, such as 12h, or 0 for an urgent fix (default 3d, or as configured)", func(text string) error {
		p.options.MinAge = new(time.Duration)
		return (*config.Age)(p.options.MinAge).UnmarshalText([]byte(text))
	})
	flags.BoolVar(&p.options.Moves, "moves", false, "move stranded images to their new home")
	flags.StringVar(&p.advisories, "advisories", "", "read OSV records from this `SOURCE`: a folder, a file, a URL, or off (default "+advisory.DefaultURL+")")
	allowEnvironment(flags, "level", "min-age", "moves", "advisories")
	p.registry.register(cmd)
}

// registerCharts is for a command whose bumps are worth the download of their charts.
func (p *planFlags) registerCharts(cmd *cobra.Command) {
	p.options.OpenCharts = true
	cmd.Flags().Func("helm", "render both versions of each chart with this `PROGRAM`: helm, or its path", func(program string) (err error) {
		if p.options.Helm, err = exec.LookPath(program); err != nil {
			return fmt.Errorf("%w: install helm 3.16 or later, or give the path to it", err)
		}
		p.options.Helm, err = filepath.Abs(p.options.Helm)
		return err
	})
	allowEnvironment(cmd.Flags(), "helm")
}

// showProgress counts the lookups of opts on a terminal until it is told to stop.
func (a *app) showProgress(opts *tracker.Options) (stop func()) {
	progress := term.NewProgress(a.stderr, "Looking up tags")
	opts.Progress = progress.Update
	return progress.Clear
}

func levelFlag(cmd *cobra.Command, level *version.Level, name, usage string) {
	cmd.Flags().Func(name, usage, func(text string) (err error) {
		*level, err = version.ParseLevel(text)
		return err
	})
	completeWords(cmd, name, "patch", "minor", "major")
}
