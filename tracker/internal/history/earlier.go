// Package history reads what became of components from earlier states of their tree.
package history

import (
	"context"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/history"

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
	Config  *config.Config
	History history.Reader
	// ScanAt finds the pins of a commit's tree.
	ScanAt func(ctx context.Context, commit string) ([]manifests.Pin, error)
	// Pins are those of the present.
	Pins       []manifests.Pin
	Components []*model.Component
	Wanted     string // a tag, or "" for any that is not held
	HoldsOf    func(*model.Component) []config.Hold

	files     map[string]bool // those that state the components' versions
	sawChange bool
}

// Find returns the earlier state of the component that changed last, or nil. stated has,
// for each component, the lines that state its version.
func (s *Search) Find(ctx context.Context, stated []manifests.Change) (*Earlier, error) {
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
		if found, err := s.walk(ctx); found != nil || err != nil || len(s.files) == followed {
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
func (s *Search) walk(ctx context.Context) (found *Earlier, err error) {
	files := slices.Sorted(maps.Keys(s.files))
	s.sawChange = false
	for commit, err := range s.candidates(ctx, files) {
		if err != nil {
			return nil, err
		}
		then, err := s.ScanAt(ctx, commit.Parent)
		if err != nil {
			return nil, err
		}
		if found == nil {
			found = s.pick(then)
		} else {
			for pin, old := range s.counterparts(found.Of, then) {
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

// candidates yields the commits that may have changed the components, newest first. Most commits
// to their files are about something else, and are not worth a scan.
func (s *Search) candidates(ctx context.Context, files []string) iter.Seq2[*history.Commit, error] {
	return func(yield func(*history.Commit, error) bool) {
		next := 0 // the distance of the first commit not yet yielded
		for log, err := range s.History.Deepening(ctx, history.Query{Files: files}) {
			if err != nil {
				yield(nil, err)
				return
			}
			revisions := slices.Concat(slices.Collect(maps.Values(log.Files))...)
			slices.SortFunc(revisions, func(a, b history.Revision) int { return a.Commit.Distance - b.Commit.Distance })
			for _, r := range revisions {
				if r.Commit.Distance >= next && r.Commit.Parent != "" && s.mayChange(r) {
					if next = r.Commit.Distance + 1; !yield(r.Commit, nil) {
						return
					}
				}
			}
		}
	}
}

// mayChange reports whether a revision changes how often a file has the components' tags, names or digests.
func (s *Search) mayChange(r history.Revision) bool {
	if r.IsNew || r.IsGone || r.IsUnread {
		return true
	}
	for _, c := range s.Components {
		texts := append([]string{strings.TrimPrefix(c.Current, "v"), strings.TrimPrefix(s.Wanted, "v")}, c.Upstreams...)
		for _, image := range c.Upstreams {
			texts = append(texts, model.DigestOf(c, image))
		}
		if slices.ContainsFunc(texts, func(text string) bool { return text != "" && r.Gained(text) != 0 }) {
			return true
		}
	}
	return false
}

// suits reports whether an earlier state is the one to go back to.
func (s *Search) suits(found *Earlier) bool {
	if s.Wanted != "" {
		return found.Tag == s.Wanted
	}
	return !slices.ContainsFunc(s.HoldsOf(found.Of), func(hold config.Hold) bool { return hold.Tag == found.Tag && found.Tag != found.Of.Current })
}
