// Package renovate turns a repository's Renovate configuration into bumper's.
//
// The two match and combine rules differently, so rules are not translated one by one.
// Renovate's are evaluated for each pin of the tree, and the answers are written down.
package renovate

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"io/fs"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/config"
)

// Repository is where a configuration is read and applied.
type Repository struct {
	Files  fs.FS  // from the top
	Folder string // bumper's root; "." at the top
	Name   string // OWNER/NAME, or empty when it has no origin
	Branch string // the one that bumper will propose to, or empty
}

// Effect is what a Note means for the policy.
type Effect string

// The effects, gravest first.
const (
	Hold    Effect = "hold"    // bumper may propose what Renovate holds back
	Lost    Effect = "lost"    // not carried over
	Changed Effect = "changed" // carried over in part, or more strictly
	Unused  Effect = "unused"  // nothing is missing without it
)

// Note is about an option that was not carried over as it is.
type Note struct {
	File   string `json:"file"`
	Place  string `json:"place"` // such as packageRules[2].schedule
	Effect Effect `json:"effect"`
	Reason string `json:"reason"`
}

func (n Note) String() string { return n.File + ": " + n.Place + ": " + n.Reason }

// Result is a translated configuration.
type Result struct {
	File  string `json:"file"`
	Notes []Note `json:"notes"`
	// Text is .bumper.yaml, and Config what it says.
	Text   string         `json:"-"`
	Config *config.Config `json:"-"`
}

//go:embed known.json5
var knownFile []byte

type knowledge struct {
	Presets   map[string]json.RawMessage
	Managers  []struct{ Name, Files, Text string }
	Languages []string
	Reasons   []struct {
		Names, Reason string
		Effect        Effect
	}
}

type importer struct {
	Repository
	known  knowledge
	global global
	rules  []*rule
	custom []customManager
	notes  []Note
	read   int // presets and files so far
	texts  map[string]string
	// stated is what custom managers say of the versions that they match.
	stated   map[line]map[string]string
	excluded []dependency
	out      output
}

// Import returns nil for a repository without a configuration. One that
// cannot be read gives a *config.Error.
func Import(ctx context.Context, repo Repository) (*Result, error) {
	m := &importer{Repository: repo, notes: []Note{}, texts: map[string]string{}, stated: map[line]map[string]string{}}
	m.global.places = map[string]place{}
	if err := decode(knownFile, &m.known); err != nil {
		return nil, err
	}
	file, err := m.load()
	if file == "" || err != nil {
		return nil, err
	}
	m.finishRules()
	plan, err := m.scan(ctx)
	if err == nil {
		err = m.addPins(plan.Pins)
	}
	if err == nil && len(m.out.Pins) > 0 {
		plan, err = m.scan(ctx)
	}
	if err != nil {
		return nil, err
	}
	if m.addExcludes(plan.Pins); len(m.out.Exclude) > 0 {
		plan, err = m.scan(ctx)
	}
	if err == nil {
		err = m.addPolicy(plan.Components)
	}
	if err != nil {
		return nil, err
	}
	text, err := m.render(file)
	loaded, loadErr := m.out.config()
	return &Result{file, m.notes, text, loaded}, cmp.Or(err, loadErr)
}

// scan sees the tree through what has been written so far.
func (m *importer) scan(ctx context.Context) (*tracker.Plan, error) {
	settings, err := m.out.config()
	if err != nil {
		return nil, err
	}
	tree, err := fs.Sub(m.Files, m.Folder)
	if err != nil {
		return nil, err
	}
	return tracker.Scan(ctx, tree, tracker.Options{Config: settings})
}

// place is where an option stands. What a built-in preset states stands where that is named.
type place struct {
	file, path string
	isBuiltin  bool
}

func (p place) at(key string) place {
	switch {
	case p.isBuiltin:
	case p.path == "":
		p.path = key
	default:
		p.path += "." + key
	}
	return p
}

func (p place) fault(message string) error {
	return &config.Error{File: p.file, Message: p.path + " " + message}
}

func (m *importer) note(at place, effect Effect, reason string) {
	if note := (Note{at.file, at.path, effect, reason}); !slices.Contains(m.notes, note) {
		m.notes = append(m.notes, note)
	}
}

func (k *knowledge) reasonFor(name string) (effect Effect, reason string, isKnown bool) {
	for _, known := range k.Reasons {
		if doublestar.MatchUnvalidated(known.Names, name) {
			return known.Effect, known.Reason, true
		}
	}
	return Lost, "bumper has no counterpart", false
}

// leaveOut notes an option or a built-in preset that is not read.
func (m *importer) leaveOut(at place, name string) {
	effect, reason, _ := m.known.reasonFor(name)
	m.note(at, effect, reason)
}
