package main

import (
	"cmp"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/bumper/bumper/cmd/bumper/internal/report"
)

// release is set by the linker in release builds.
var release string

func currentVersion() string {
	var module string
	if info, ok := debug.ReadBuildInfo(); ok {
		module = info.Main.Version
	}
	return cmp.Or(release, module, "(devel)")
}

func currentBuild() report.Build {
	return report.Build{Release: currentVersion(), Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
}

func (a *app) versionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Print bumper's version",
		Example: "  bumper version",
		Args:    arguments(),
	}
	output := outputFlag(cmd, report.Table, report.JSON, report.Markdown)
	cmd.RunE = func(*cobra.Command, []string) error { return a.print(*output, currentBuild()) }
	return cmd
}
