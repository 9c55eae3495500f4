package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"
)

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "bumper",
		Short: "Find outdated components in a repository, and bump them",
		Long: `bumper finds the images, charts and releases that a repository pins, looks for
newer versions that will run, and changes every line that states the old one.`,
		Example: `  bumper demo                  # see it work, with no network
  bumper check                 # what is behind?
  bumper apply --only etcd     # edit the work tree
  bumper pr                    # open the pull requests`,
		Version:       currentVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if a.starting != nil {
				a.starting(cmd.Name())
			}
			a.cacheDir = a.cacheDirOf(cmd)
			return a.flagsFromEnvironment(cmd.Flags())
		},
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return usageError{err} })
	root.PersistentFlags().StringVarP(&a.dir, "directory", "C", cmp.Or(a.dir, "."), "work in `DIR`")
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages", ".FlagUsagesWrapped 80"))
	root.SetVersionTemplate(currentBuild().String() + "\n")
	addGroup(root, "Look:", a.scanCommand(), a.checkCommand(), a.explainCommand(), a.verifyCommand(), a.changesCommand())
	addGroup(root, "Change:", a.applyCommand(), a.prCommand(), a.setCommand(), a.rollbackCommand())
	root.AddCommand(a.initCommand(), a.demoCommand(), a.versionCommand(), a.completionCommand())
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	// Left to itself, cobra ends with 0 when asked about a command that it lacks.
	help.Args = func(_ *cobra.Command, args []string) error {
		if _, _, err := root.Find(args); err != nil {
			return usageError{err}
		}
		return nil
	}
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
	}
	root.AddCommand(commands...)
}

// arguments accepts exactly the named arguments.
func arguments(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names):
			return usageErrorf("missing %s: the form is '%s'", names[len(args)], cmd.UseLine())
		case len(args) > len(names):
			return usageErrorf("unexpected argument %q: the form is '%s'", args[len(names)], cmd.UseLine())
		}
		return nil
	}
}
