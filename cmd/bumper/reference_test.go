package main

import (
	"io"
	"maps"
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

// TestCommandReference keeps the tables of docs/commands.md equal to --help.
func TestCommandReference(t *testing.T) {
	const page = "../../docs/commands.md"
	introduction, _, _ := strings.Cut(readText(t, page), generatedFromHere)
	commands := slices.DeleteFunc((&app{stdout: io.Discard}).rootCommand().Commands(), func(cmd *cobra.Command) bool {
		return !cmd.IsAvailableCommand()
	})
	for _, cmd := range commands {
		if cmd.Example == "" {
			t.Errorf("%s has no example in its help", cmd.Name())
		}
	}
	compareWithFile(t, page, introduction+generatedFromHere+commandTable(commands)+flagTable(commands))
}

const formatFlagName = "output"

func commandTable(commands []*cobra.Command) string {
	var table strings.Builder
	table.WriteString("\n## Commands\n\n| Command | Does | Formats of `-o`, `--output` |\n|---|---|---|\n")
	for _, cmd := range commands {
		var formats string
		if flag := cmd.Flags().Lookup(formatFlagName); flag != nil {
			_, formats, _ = strings.Cut(flag.Usage, ": ")
		}
		table.WriteString(markdownRow("`"+cmd.Use+"`", cmd.Short, formats))
	}
	return table.String() + "\nThe first format is the default.\n"
}

// flagTable has one row for each flag, however many commands take it.
func flagTable(commands []*cobra.Command) string {
	takers := map[string][]*cobra.Command{}
	for _, cmd := range commands {
		cmd.LocalNonPersistentFlags().VisitAll(func(flag *pflag.Flag) {
			if flag.Name != formatFlagName && !flag.Hidden {
				takers[flag.Name] = append(takers[flag.Name], cmd)
			}
		})
	}
	var table strings.Builder
	table.WriteString("\n## Flags\n\n| Flag | Commands | Meaning |\n|---|---|---|\n")
	for _, name := range slices.Sorted(maps.Keys(takers)) {
		table.WriteString(flagRow(name, takers[name]))
	}
	return table.String()
}

// flagRow gives the first command's meaning, and then that of each command whose help differs.
func flagRow(name string, commands []*cobra.Command) string {
	var sentences, meanings, readers []string
	var variable string
	for _, cmd := range commands {
		flag := cmd.Flags().Lookup(name)
		for _, known := range flag.Annotations[environmentAnnotation] {
			variable, readers = known, append(readers, cmd.Name())
		}
		switch meaning := meaningOf(flag); {
		case len(meanings) == 0:
			meanings, sentences = append(meanings, meaning), append(sentences, strings.ToUpper(meaning[:1])+meaning[1:]+".")
		case !slices.Contains(meanings, meaning):
			meanings, sentences = append(meanings, meaning), append(sentences, "In `"+cmd.Name()+"`: "+meaning+".")
		}
	}
	if len(readers) == len(commands) {
		sentences = append(sentences, "`$"+variable+"`")
	} else if len(readers) > 0 {
		sentences = append(sentences, "`$"+variable+"` ("+strings.Join(readers, ", ")+")")
	}
	value, _ := pflag.UnquoteUsage(commands[0].Flags().Lookup(name))
	return markdownRow("`"+strings.TrimSpace("--"+name+" "+value)+"`", strings.Join(lists.Map(commands, (*cobra.Command).Name), ", "), strings.Join(sentences, " "))
}

func meaningOf(flag *pflag.Flag) string {
	_, usage := pflag.UnquoteUsage(flag)
	usage, _, _ = strings.Cut(usage, " [$")
	if !slices.Contains([]string{"", "0", "false", "[]"}, flag.DefValue) {
		usage += " (default " + flag.DefValue + ")"
	}
	return strings.ReplaceAll(usage, "*", `\*`)
}

func markdownRow(cells ...string) string {
	escaped := lists.Map(cells, func(cell string) string { return strings.ReplaceAll(cell, "|", `\|`) })
	return "| " + strings.Join(escaped, " | ") + " |\n"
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
