package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/pulls/reconcile"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/proposal/inert"
)

// Edits is what apply, set or rollback did, or would do.
type Edits struct {
	Bumps   []model.Bump
	Changes []manifests.Change // one for each bump
	Files   []manifests.File
	DryRun  bool
	// Failed are the components that could not be looked up.
	Failed []model.Component
	// Unproposed were asked for by name, and get no bump.
	Unproposed []model.Component
	// Checked are the components of the plan, for what must be said of those that do not move as far as they might.
	Checked []model.Component
	// Hold is what a rollback records.
	Hold *config.Hold
}

type appliedJSON struct {
	bumpJSON
	changeJSON
}

type changeJSON struct {
	Error      string           `json:"error,omitempty"`
	Edits      []editJSON       `json:"edits"`
	Mentions   []mentionJSON    `json:"mentions"`
	Notes      []string         `json:"notes"`
	Unfinished []reconcile.Task `json:"unfinished,omitempty"`
}

type holdJSON struct {
	Component string `json:"component"`
	Tag       string `json:"tag"`
	Reason    string `json:"reason,omitempty"`
}

type editJSON struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Old    string `json:"old"`
	New    string `json:"new"`
	Reason string `json:"reason"`
}

type mentionJSON struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Text   string `json:"text"`
	Reason string `json:"reason"`
}

func newChangeJSON(change manifests.Change) changeJSON {
	out := changeJSON{
		Edits:      each(change.Edits, func(e manifests.Edit) editJSON { return editJSON{e.File, e.Line, e.Old, e.New, e.Reason} }),
		Mentions:   each(change.Mentions, func(m manifests.Mention) mentionJSON { return mentionJSON{m.File, m.Line, m.Text, m.Reason} }),
		Notes:      texts(change.Notes),
		Unfinished: each(change.Unfinished, func(t manifests.Task) reconcile.Task { return reconcile.Task{File: t.File, Line: t.Line, Text: t.Text} }),
	}
	if change.Err != nil {
		out.Error = change.Err.Error()
	}
	return out
}

func (e Edits) json(w io.Writer) error {
	bumps := make([]appliedJSON, len(e.Bumps))
	for i, bump := range e.Bumps {
		bumps[i] = appliedJSON{newBumpJSON(bump), newChangeJSON(e.Changes[i])}
	}
	var diff string
	if e.DryRun {
		diff = Diff(e.Files)
	}
	var hold *holdJSON
	if e.Hold != nil {
		hold = &holdJSON{e.Hold.Component, e.Hold.Tag, e.Hold.Reason}
	}
	return writeJSON(w, struct {
		Version int             `json:"version"`
		DryRun  bool            `json:"dryRun"`
		Bumps   []appliedJSON   `json:"bumps"`
		Files   []string        `json:"files"`
		Failed  []componentJSON `json:"failed"`
		Hold    *holdJSON       `json:"hold,omitempty"`
		Diff    string          `json:"diff,omitempty"`
	}{
		jsonVersion, e.DryRun, bumps, each(e.Files, func(f manifests.File) string { return f.Path }),
		each(e.Failed, newComponentJSON), hold, diff,
	})
}

// text writes the edits for people. A dry run leaves the edited lines to its diff.
func (e Edits) text(s *term.Screen) {
	for i, bump := range e.Bumps {
		change := e.Changes[i]
		if change.Err != nil {
			continue
		}
		s.Paragraph(term.Bold, "", bump.Name+" "+step(bump))
		if !e.DryRun {
			editedLines(s, change.Edits)
		}
		for _, file := range change.Files {
			s.Paragraph(term.Plain, "  ", wholeFile(file, file.Path))
		}
		advice(s, bump, change)
		if !e.DryRun {
			s.Blank()
		}
	}
	for _, c := range e.Unproposed {
		s.Paragraph(term.Plain, "", whySkipped(c))
	}
	writeSections(s, e.sections())
	s.Paragraph(term.Bold, "", e.summary())
}

func whySkipped(c model.Component) string {
	return strings.TrimSpace(c.Name+" "+c.Current) + " is skipped: " + c.Reason + "."
}

func (e Edits) summary() string {
	if len(e.Files) == 0 {
		return "Nothing to change."
	}
	type line struct {
		file   string
		number int
	}
	lines, files, unfinished := map[line]bool{}, map[string]bool{}, 0
	for _, change := range e.Changes {
		for _, edit := range change.Edits {
			for i := range max(1, strings.Count(edit.Old, "\n"), strings.Count(edit.New, "\n")) {
				lines[line{edit.File, edit.Line + i}] = true
			}
		}
		for _, path := range change.Paths() {
			files[path] = true
		}
		if len(change.Unfinished) > 0 {
			unfinished++
		}
	}
	changed, held := "Changed", "held"
	if e.DryRun {
		changed, held = "Would change", "hold"
	}
	text := fmt.Sprintf("%s %s in %s", changed, Count(len(lines), "line"), Count(len(files), "file"))
	if e.Hold != nil {
		text += fmt.Sprintf(", and %s %s in %s", held, e.Hold.Tag, config.FileName)
	}
	if unfinished > 0 {
		text += fmt.Sprintf(". Unfinished: %s", Count(unfinished, "bump"))
	}
	return text + "."
}

// editedLines lists edits under their files, so that long paths leave room
// for the reasons.
func editedLines(s *term.Screen, edits []manifests.Edit) {
	edits = slices.CompactFunc(slices.Clone(edits), func(a, b manifests.Edit) bool {
		return a.File == b.File && a.Line == b.Line && a.Reason == b.Reason
	})
	for i, edit := range edits {
		if i == 0 || edit.File != edits[i-1].File {
			s.Line(term.Plain, "  "+term.Text(edit.File))
		}
		s.Paragraph(term.Dim, fmt.Sprintf("  %5d  ", edit.Line), edit.Reason)
	}
}

// advice is what a person must still read or do.
func advice(s *term.Screen, bump model.Bump, change manifests.Change) {
	if len(bump.Fixes) > 0 {
		s.Paragraph(term.Green, "  Fixes: ", strings.Join(model.NamesOf(bump.Fixes), ", "))
	}
	for _, task := range change.Unfinished {
		s.Paragraph(term.Yellow, "  Unfinished: ", Place(task.File, task.Line)+": "+task.Text)
	}
	for _, mention := range change.Mentions {
		s.Paragraph(term.Yellow, "  Not changed: ", Place(mention.File, mention.Line)+" ("+mention.Reason+")")
		s.Excerpt("    ", strings.TrimSpace(mention.Text))
	}
	for _, note := range change.Notes {
		s.Paragraph(term.Yellow, "  Note: ", note)
	}
	for _, caution := range bump.Cautions {
		s.Paragraph(term.Yellow, "  Caution: ", caution)
	}
}

func (e Edits) markdown(m *document) {
	m.paragraph(inert.Text(e.summary()))
	for i, bump := range e.Bumps {
		m.list(inert.Text(bump.Name+" "+step(bump)), changeItems(bump, e.Changes[i]))
	}
	m.list("Skipped", each(e.Unproposed, func(c model.Component) string { return inert.Text(whySkipped(c)) }))
	m.sections(e.sections())
	m.list("Failed", each(e.Failed, func(c model.Component) string { return code(c.Name) + ": " + inert.Text(c.Reason) }))
}

func changeItems(bump model.Bump, change manifests.Change) []string {
	if change.Err != nil {
		return []string{"Failed: " + inert.Text(change.Err.Error())}
	}
	return slices.Concat(
		each(change.Unfinished, func(t manifests.Task) string {
			return "Unfinished: " + code(Place(t.File, t.Line)) + ": " + inert.Text(t.Text)
		}),
		each(model.NamesOf(bump.Fixes), func(name string) string { return "Fixes " + inert.Text(name) }),
		each(change.Files, func(f manifests.File) string { return wholeFile(f, code(f.Path)) }),
		each(change.Edits, func(e manifests.Edit) string { return code(Place(e.File, e.Line)) + ": " + inert.Text(e.Reason) }),
		each(change.Mentions, func(m manifests.Mention) string {
			return "Not changed: " + code(Place(m.File, m.Line)) + " (" + inert.Text(m.Reason) + ")"
		}),
		each(change.Notes, func(note string) string { return "Note: " + inert.Text(note) }),
		each(bump.Cautions, func(caution string) string { return "Caution: " + inert.Text(caution) }),
	)
}

func wholeFile(file manifests.File, name string) string {
	if file.Removed {
		return name + " is removed"
	}
	return name + " is added"
}
