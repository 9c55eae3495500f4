// Package renovate turns a repository's Renovate configuration into bumper's.
//
// The two match and combine rules differently, so rules are not translated one by one.
// Renovate's are evaluated for each pin of the tree, and the answers are written down.
//
// Doubt can only restrict. Auto-merge is granted by full name, and only to a component all of
// whose pins Renovate certainly reads. A hold applies under any name that may mean the pin.
package renovate

import (
	"context"
	_ "embed"
	"encoding/json"
	"io/fs"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/lists"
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
	// Ignored names the components that are set to ignore, and Excluded the paths that are left out.
	Ignored  []string `json:"ignored"`
	Excluded []string `json:"excluded"`
	// Text is .bumper.yaml, and Config what it says.
	Text   string         `json:"-"`
	Config *config.Config `json:"-"`
}

//go:embed known.json5
var knownFile []byte

type knowledge struct {
	Presets   map[string]json.RawMessage
	Managers  []manager
	Languages []string
	Reasons   []struct {
		Names, Reason string
		Effect        Effect
	}
	managerNames []string // with those of languages
}

type importer struct {
	Repository
	known   knowledge
	global  global
	rules   []*rule
	custom  []customManager
	notes   []Note
	presets int // how many have been read
	files   map[string]*textFile
	stated  map[line]statement
	// today has the tree's dependencies, also those of the files that become excluded.
	today   []dependency
	ignored []string // names of components
	out     output
}

// Import returns nil for a repository without a configuration. One that
// cannot be read gives a *config.Error.
func Import(ctx context.Context, repo Repository) (*Result, error) {
	m := &importer{Repository: repo, global: global{places: map[string]place{}}, notes: []Note{}, files: map[string]*textFile{}, stated: map[line]statement{}}
	if err := decode(knownFile, &m.known); err != nil {
		return nil, err
	}
	m.known.managerNames = slices.Concat(lists.Map(m.known.Managers, func(m manager) string { return m.Name }), m.known.Languages, []string{customManagerName})
	file, err := m.load()
	if file == "" || err != nil {
		return nil, err
	}
	m.finishRules()
	if err := m.translate(ctx); err != nil {
		return nil, err
	}
	result := &Result{File: file, Ignored: append([]string{}, m.ignored...), Excluded: append([]string{}, m.out.Exclude...)}
	if result.Text, err = m.render(file); err != nil {
		return nil, err
	}
	result.Notes = m.notes
	result.Config, err = m.out.config()
	return result, err
}

// translate fills the output in steps. It scans again after one that changes which pins are found.
func (m *importer) translate(ctx context.Context) error {
	plan, err := m.scan(ctx)
	if err == nil {
		err = m.addPins(plan.Pins)
	}
	if err == nil && len(m.out.Pins) > 0 {
		plan, err = m.scan(ctx)
	}
	if err != nil {
		return err
	}
	if m.addExcludes(plan.Pins); len(m.out.Exclude) > 0 {
		if plan, err = m.scan(ctx); err != nil {
			return err
		}
	}
	return m.addPolicy(plan.Components)
}

// scan finds the tree's pins under the configuration that has been written so far.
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

// reasonFor says what it means to leave out an option or a built-in preset. One that is not
// known to be harmless may be a hold.
func (k *knowledge) reasonFor(name string) (effect Effect, reason string, isKnown bool) {
	for _, known := range k.Reasons {
		if doublestar.MatchUnvalidated(known.Names, name) {
			return known.Effect, known.Reason, true
		}
	}
	return Hold, "bumper does not know what this may hold back, so it merges nothing that this covers", false
}
