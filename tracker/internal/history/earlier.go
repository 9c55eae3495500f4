// Package history reads what became of components from earlier states of their tree.
package history

import (
	"bytes"
	"context"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/inventory"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/model"
)

// Earlier is a state that a component once had.
type Earlier struct {
	Of *model.Component
	model.Target
	// Settled are the pins that were at the present version already, and never at this one.
	Settled map[manifests.Pin]bool
}

// NewEarlier is a state of which only the tag is known.
func NewEarlier(c *model.Component, tag string) *Earlier {
	return &Earlier{Of: c, Target: model.Target{Tag: tag, Homes: map[string]string{}, Digests: map[string]string{}}}
}

// Search looks through history for the last state of some components before the present one.
type Search struct {
	Config *config.Config
	// Tree and pins are those of the present.
	Tree       fs.FS
	Pins       []manifests.Pin
	Components []*model.Component
	Wanted     string // a tag, or "" for any that is not held
	HoldsOf    func(*model.Component) []config.Hold

	files     map[string]bool // those that state the components' versions
	sawChange bool
}

// Find returns the earlier state of the component that changed last, or nil. stated has,
// for each component, the lines that state its version.
func (s *Search) Find(ctx context.Context, history History, stated []manifests.Change) (*Earlier, error) {
	s.files = map[string]bool{}
	for i, c := range s.Components {
		s.follow(c.Pins)
		for _, edit := range stated[i].Edits {
			s.files[edit.File] = true
		}
	}
	for {
		// A renamed file adds to the files, and its history is then searched too.
		followed := len(s.files)
		if found, err := s.walk(ctx, history); found != nil || err != nil || len(s.files) == followed {
			return found, err
		}
	}
}

func (s *Search) follow(pins []manifests.Pin) {
	for _, pin := range pins {
		s.files[pin.File] = true
	}
}

// walk goes on past the earlier state while any pin was already at the present version
// then. Such a pin may only have been bumped sooner, as staging is, and goes back too.
func (s *Search) walk(ctx context.Context, history History) (found *Earlier, err error) {
	files := slices.Sorted(maps.Keys(s.files))
	last := s.fingerprint(s.Tree, files)
	s.sawChange = false
	for tree, err := range history(ctx, files) {
		if err != nil {
			return nil, err
		}
		// Most commits to these files are about something else, and are not worth a scan.
		fingerprint := s.fingerprint(tree, files)
		if slices.Equal(fingerprint, last) {
			continue
		}
		last = fingerprint
		then, err := inventory.Scan(ctx, tree, s.Config.ScanOptions())
		if err != nil {
			return nil, err
		}
		if found == nil {
			found = s.pick(then.Pins)
		} else {
			for pin, old := range s.counterparts(found.Of, then.Pins) {
				if old.Tag == found.Tag {
					delete(found.Settled, pin)
				}
			}
		}
		if found != nil && len(found.Settled) == 0 || found == nil && len(s.files) > len(files) {
			break
		}
	}
	return found, nil
}

// pick returns the state to go back to, if an older tree's pins show it.
func (s *Search) pick(pins []manifests.Pin) *Earlier {
	for _, c := range s.Components {
		found := s.before(c, pins)
		if found == nil {
			continue
		}
		if s.sawChange {
			found.Homes = nil // an image returns to its old home only if leaving it was the last change
		}
		if s.sawChange = true; s.suits(found) {
			found.Settled = map[manifests.Pin]bool{}
			for pin, old := range s.counterparts(c, pins) {
				if stateOf(old) == stateOf(pin) && pin.Tag != found.Tag {
					found.Settled[pin] = true
				}
			}
			return found
		}
	}
	return nil
}

// fingerprint counts the components' tags, names and digests in each file. A commit that
// changes no count did not change the components, and needs no scan.
func (s *Search) fingerprint(tree fs.FS, files []string) (counts []int) {
	for _, file := range files {
		content, _ := fs.ReadFile(tree, file) // a file that is not there yet counts nothing
		count := func(text string) { counts = append(counts, bytes.Count(content, []byte(text))) }
		for _, c := range s.Components {
			for _, tag := range []string{c.Current, s.Wanted} {
				if tag != "" {
					count(strings.TrimPrefix(tag, "v"))
				}
			}
			for _, image := range c.Images {
				count(image)
				if digest := model.DigestOf(c, image); digest != "" {
					count(digest)
				}
			}
		}
	}
	return counts
}

// suits reports whether an earlier state is the one to go back to.
func (s *Search) suits(found *Earlier) bool {
	if s.Wanted != "" {
		return found.Tag == s.Wanted
	}
	return !slices.ContainsFunc(s.HoldsOf(found.Of), func(hold config.Hold) bool { return hold.Tag == found.Tag && found.Tag != found.Of.Current })
}

// History yields earlier states of the tree, newest first: the last commit's,
// and then the one before each commit that changed one of the files. A tree
// need not stay readable once the next is asked for.
type History func(ctx context.Context, files []string) iter.Seq2[fs.FS, error]
