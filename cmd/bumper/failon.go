package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bumper/bumper/cmd/bumper/internal/report"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/model"
)

// failOnFlag is what makes a check exit with 3.
type failOnFlag struct {
	level version.Level
}

func (f *failOnFlag) register(cmd *cobra.Command) {
	levelFlag(cmd, &f.level, "fail-on", "exit with 3 if there is an update of this `LEVEL` or a larger one, or a pinned tag is gone")
	allowEnvironment(cmd.Flags(), "fail-on")
}

// judge returns what a check ends with, and says why.
func (a *app) judge(failOn failOnFlag, components []model.Component) (err error) {
	if n := len(failed(components)); n > 0 {
		err = a.failf("%s could not be looked up", report.Count(n, "component"))
	}
	if n := countBehind(components, failOn.level); failOn.level != 0 && n > 0 {
		fmt.Fprintf(a.stderr, "--fail-on %s: %s behind\n", failOn.level, report.Count(n, "component"))
		err = cmp.Or(err, errFound)
	}
	return err
}

// countBehind counts the components that have an update of at least this level, or whose tag is gone.
func countBehind(components []model.Component, least version.Level) (n int) {
	for _, c := range components {
		if c.Missing != nil || slices.ContainsFunc(c.Updates, func(u model.Update) bool { return u.Level >= least }) {
			n++
		}
	}
	return n
}
