package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/bumper/bumper/tracker/lists"
)

const generatedFromHere = "<!-- Generated from here on by: go test ./cmd/bumper -run TestCommandReference -update -->\n"

// TestCommandReference keeps docs/commands.md equal to --help.
func TestCommandReference(t *testing.T) {
	const page = "../../docs/commands.md"
	introduction, _, _ := strings.Cut(readText(t, page), generatedFromHere)
	var out strings.Builder
	out.WriteString(introduction + generatedFromHere)

	commands := slices.DeleteFunc((&app{stdout: io.Discard}).rootCommand().Commands(), func(cmd *cobra.Command) bool {
		return !cmd.IsAvailableCommand()
	})
	out.WriteString("\n## The commands\n\n| Command | Does |\n|---|---|\n")
	for _, cmd := range commands {
		fmt.Fprintf(&out, "| [`%s`](#bumper-%[1]s) | %s |\n", cmd.Name(), cmd.Short)
	}
	for _, cmd := range commands {
		if cmd.Example == "" {
			t.Errorf("%s has no example in its help", cmd.Name())
		}
		describeCommand(&out, cmd)
	}
	for _, group := range sharedFlags() {
		fmt.Fprintf(&out, "\n## %s flags\n%s", group.title, group.note)
		describeFlags(&out, group.flags.VisitAll)
	}
	compareWithFile(t, page, out.String())
}

func describeCommand(out *strings.Builder, cmd *cobra.Command) {
	fmt.Fprintf(out, "\n## bumper %s\n\n    %s\n\n", cmd.Name(), cmd.UseLine())
	if cmd.Long != "" {
		fmt.Fprintf(out, "%s\n\n", cmd.Long)
	}
	fmt.Fprintf(out, "```sh%s\n```\n", strings.ReplaceAll("\n"+cmd.Example, "\n  ", "\n"))
	flags, own := cmd.LocalNonPersistentFlags(), pflag.NewFlagSet("", pflag.ContinueOnError)
	groups := slices.DeleteFunc(sharedFlags(), func(group flagGroup) bool { return !group.isIn(flags) })
	flags.VisitAll(func(flag *pflag.Flag) {
		if !slices.ContainsFunc(groups, func(group flagGroup) bool { return group.flags.Lookup(flag.Name) != nil }) {
			own.AddFlag(flag)
		}
	})
	if own.HasAvailableFlags() {
		describeFlags(out, own.VisitAll)
	}
	if len(groups) > 0 {
		links := lists.Map(groups, func(group flagGroup) string {
			return fmt.Sprintf("[%s](#%[1]s-flags)", strings.ToLower(group.title))
		})
		fmt.Fprintf(out, "\nIt also takes these flags: %s.\n", strings.Join(links, ", "))
	}
}

// flagGroup is described once, for all the commands that have it.
type flagGroup struct {
	title, note string
	flags       *pflag.FlagSet
}

func (g flagGroup) isIn(flags *pflag.FlagSet) bool {
	hasAll := true
	g.flags.VisitAll(func(flag *pflag.Flag) { hasAll = hasAll && flags.Lookup(flag.Name) != nil })
	return hasAll
}

func sharedFlags() []flagGroup {
	var ofRegistry, ofPlan, ofPolicy, ofForge cobra.Command
	new(registryFlags).register(&ofRegistry)
	new(planFlags).registerPolicy(&ofPlan)
	ofPlan.Flags().VisitAll(func(flag *pflag.Flag) {
		if ofRegistry.Flags().Lookup(flag.Name) == nil {
			ofPolicy.Flags().AddFlag(flag)
		}
	})
	new(forgeFlags).register(&ofForge)
	allowEnvironment(ofForge.Flags(), chosenBranches...)
	return []flagGroup{
		{"Policy", "", ofPolicy.Flags()},
		{"Forge", "\nOf these variables, `check` and `scan` read only the forge's.\n", ofForge.Flags()},
		{"Registry", "", ofRegistry.Flags()},
	}
}

func describeFlags(out *strings.Builder, each func(func(*pflag.Flag))) {
	out.WriteString("\n| Flag | Meaning | Variable |\n|---|---|---|\n")
	each(func(flag *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(flag)
		name := strings.TrimSpace("--" + flag.Name + " " + value)
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		var variable string
		for _, known := range flag.Annotations[environmentAnnotation] {
			usage, variable = strings.TrimSuffix(usage, " [$"+known+"]"), "`"+known+"`"
		}
		if flag.DefValue != "" && flag.DefValue != "0" && flag.DefValue != "false" && flag.DefValue != "[]" {
			usage += " (default " + flag.DefValue + ")"
		}
		cell := strings.NewReplacer("|", `\|`, "*", `\*`)
		fmt.Fprintf(out, "| `%s` | %s | %s |\n", strings.ReplaceAll(name, "|", `\|`), cell.Replace(usage), variable)
	})
}

func readText(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func compareWithFile(t *testing.T, name, want string) {
	t.Helper()
	switch diff := cmp.Diff(readText(t, name), want); {
	case diff == "":
	case *update:
		if err := os.WriteFile(name, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	default:
		t.Errorf("%s is out of date; run this test with -update (-file +real):\n%s", name, diff)
	}
}
