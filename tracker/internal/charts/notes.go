package charts

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bumper/bumper/tracker/model"
)

// Notes reads the annotation artifacthub.io/changes of one version. It leaves out what the
// version before says too, since many charts carry their entries on.
func Notes(version, changes, before string) []model.ChartNote {
	old := parseNotes(version, before)
	return slices.DeleteFunc(parseNotes(version, changes), func(note model.ChartNote) bool { return slices.Contains(old, note) })
}

func parseNotes(version, changes string) (notes []model.ChartNote) {
	var entries []yaml.Node
	if yaml.Unmarshal([]byte(changes), &entries) != nil {
		for line := range strings.Lines(changes) {
			entries = append(entries, yaml.Node{Value: strings.TrimLeft(line, " -")})
		}
	}
	for _, entry := range entries {
		note := model.ChartNote{Version: version, Text: entry.Value}
		fields := mappingOf(new(decoder).value(&entry, nil))
		if text := textOf(fields["description"]); text != "" {
			note.Kind, note.Text = textOf(fields["kind"]), text
		} else if names := keysOf(fields); len(names) == 1 { // "- fix: a text", without quotes
			note.Text = names[0] + ": " + spell(fields[names[0]])
		}
		if note.Text = strings.Join(strings.Fields(note.Text), " "); note.Text != "" {
			notes = append(notes, note)
		}
	}
	return notes
}
