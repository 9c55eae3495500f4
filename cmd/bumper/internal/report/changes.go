package report

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/proposal/inert"
)

// Changes is how the components differ between two revisions.
type Changes struct {
	From, To    string
	Differences []model.Difference
}

const noChanges = "No component changed."

type changeKind string

const (
	updated    changeKind = "updated"
	downgraded changeKind = "downgraded"
	moved      changeKind = "moved"
	added      changeKind = "added"
	removed    changeKind = "removed"
)

func kindOfChange(d model.Difference) changeKind {
	switch {
	case d.From == "":
		return added
	case d.To == "":
		return removed
	case d.Downgrade:
		return downgraded
	case d.From == d.To && len(d.MovedFrom) > 0:
		return moved
	}
	return updated
}

// levelOfChange is empty for a move, which says nothing of the digest.
func levelOfChange(d model.Difference) string {
	if kindOfChange(d) == moved {
		return ""
	}
	return d.Level.String()
}

func describeChange(d model.Difference) string {
	text := string(kindOfChange(d))
	if d.OneOfSeveral {
		text += ", one of several versions"
	}
	if level := levelOfChange(d); level != "" {
		text += " (" + level + ")"
	}
	if len(d.MovedFrom) > 0 {
		text += ", now at " + strings.Join(d.Upstreams, ", ")
	}
	return text
}

func (c Changes) text(s *term.Screen) {
	if len(c.Differences) == 0 {
		s.Line(term.Plain, noChanges)
		return
	}
	s.Table([]string{"COMPONENT", "FROM", "TO", "CHANGE"}, each(c.Differences, func(d model.Difference) []term.Cell {
		return []term.Cell{{Text: cmp.Or(d.Title, d.Name)}, {Text: d.From}, {Text: d.To}, {Text: describeChange(d), Fit: term.Remark}}
	}))
}

// markdown writes the changes for release notes. What only workflows use comes last.
func (c Changes) markdown(m *document) {
	const actions changeKind = "workflow actions"
	items := map[changeKind][]string{}
	for _, d := range c.Differences {
		kind := kindOfChange(d)
		if d.Kind == manifests.Action {
			kind = actions
		} else if d.OneOfSeveral {
			kind = updated
		}
		name := cmp.Or(d.Title, d.Name)
		if d.Kind == manifests.Chart && !strings.Contains(name, "chart") {
			name += " chart"
		}
		if item := inert.Text(name) + ": " + versionsOf(d); !slices.Contains(items[kind], item) {
			items[kind] = append(items[kind], item)
		}
	}
	for _, kind := range []changeKind{updated, downgraded, moved, added, removed, actions} {
		m.list(strings.ToUpper(string(kind[:1]))+string(kind[1:]), items[kind])
	}
	if len(c.Differences) == 0 {
		m.paragraph(noChanges)
	}
}

func versionsOf(d model.Difference) string {
	text := code(d.From) + " → " + code(d.To)
	switch {
	case d.From == "" && d.OneOfSeveral:
		text = "now also " + code(d.To)
	case d.To == "" && (d.OneOfSeveral || d.Kind == manifests.Action):
		text = "no longer " + code(d.From)
	case d.From == "" || d.To == "" || d.From == d.To:
		text = code(cmp.Or(d.From, d.To))
	}
	if len(d.MovedFrom) > 0 {
		return text + ", now at " + code(d.Upstreams...)
	} else if d.From == d.To {
		return text + ", with a new digest"
	}
	return text
}

type differenceJSON struct {
	Name      string     `json:"name"`
	Kind      string     `json:"kind"`
	Images    []string   `json:"images"`
	Change    changeKind `json:"change"`
	From      string     `json:"from,omitempty"`
	To        string     `json:"to,omitempty"`
	Level     string     `json:"level,omitempty"`
	MovedFrom []string   `json:"movedFrom,omitempty"`
}

func (c Changes) json(w io.Writer) error {
	return writeJSON(w, struct {
		Version int              `json:"version"`
		From    string           `json:"from"`
		To      string           `json:"to"`
		Changes []differenceJSON `json:"changes"`
	}{jsonVersion, c.From, c.To, each(c.Differences, func(d model.Difference) differenceJSON {
		return differenceJSON{d.Name, string(d.Kind), texts(d.Upstreams), kindOfChange(d), d.From, d.To, levelOfChange(d), d.MovedFrom}
	})})
}
