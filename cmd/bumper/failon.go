package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bumper/bumper/cmd/bumper/internal/report"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/advisory"
	"github.com/bumper/bumper/tracker/model"
)

const vulnerable = "vulnerable"

// failOnFlag is what makes a check exit with 3.
type failOnFlag struct {
	level      version.Level
	vulnerable bool
}

func (f *failOnFlag) register(cmd *cobra.Command) {
	cmd.Flags().Func("fail-on", "exit with 3 on `WHAT`: vulnerable, or a level for an update that large or a pinned tag that is gone; repeatable", f.set)
	completeWords(cmd, "fail-on", "patch", "minor", "major", vulnerable)
	allowEnvironment(cmd.Flags(), "fail-on")
}

func (f *failOnFlag) set(text string) error {
	var words listFlag
	err := words.Set(text)
	for _, word := range words {
		if strings.EqualFold(word, vulnerable) {
			f.vulnerable = true
		} else if f.level, err = version.ParseLevel(word); err != nil {
			return fmt.Errorf("%w, or %s", err, vulnerable)
		}
	}
	return err
}

// judge returns what a check ends with, and says why.
func (a *app) judge(failOn failOnFlag, components []model.Component) (err error) {
	if n := len(failed(components)); n > 0 {
		err = a.failf("%s could not be looked up", report.Count(n, "component"))
	}
	// What is unknown must not pass for safe.
	lacksSource := func(c model.Component) bool { return c.Exposure != nil && c.Exposure.Unchecked == advisory.NoSource }
	if n := count(components, lacksSource); failOn.vulnerable && n > 0 {
		err = a.failf("--fail-on %s: %s not checked, since %s", vulnerable, report.Count(n, "component"), advisory.NoSource)
	}
	if n := count(components, report.IsVulnerable); failOn.vulnerable && n > 0 {
		fmt.Fprintf(a.stderr, "--fail-on %s: %s affected\n", vulnerable, report.Count(n, "component"))
		err = cmp.Or(err, errFound)
	}
	isBehind := func(c model.Component) bool {
		return c.Missing != nil || slices.ContainsFunc(c.Updates, func(u model.Update) bool { return u.Level >= failOn.level })
	}
	if n := count(components, isBehind); failOn.level != 0 && n > 0 {
		fmt.Fprintf(a.stderr, "--fail-on %s: %s behind\n", failOn.level, report.Count(n, "component"))
		err = cmp.Or(err, errFound)
	}
	return err
}

func count(components []model.Component, counts func(model.Component) bool) (n int) {
	for _, c := range components {
		if counts(c) {
			n++
		}
	}
	return n
}
