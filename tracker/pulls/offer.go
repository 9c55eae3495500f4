package pulls

import (
	"fmt"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/proposal"
)

// step is one bump that the plan calls for, with what it does to the tree.
type step struct {
	member
	track  track
	group  string
	bump   tracker.Bump
	change manifests.Change
}

// offer is the steps that share one pull request.
type offer struct {
	branch string // the name that a new pull request gets
	track  track
	group  string
	steps  []step
	// edits and text are compared with a marker's, to tell whether anything changed.
	edits, text string
	evidence    []proposal.Evidence // by step; nil until a text is to be written
}

// gather puts the steps that share a pull request together, in their order.
func gather(on target, steps []step) []*offer {
	var offers []*offer
	shared := map[string]*offer{}
	for _, s := range steps {
		o := &offer{branch: componentBranch(on, s.track, s.Keys), track: s.track}
		switch {
		case s.track == movesTrack:
			o.branch = movesBranch(on)
		case s.group != "":
			o.branch, o.group = groupBranch(on, s.track, s.group), s.group
		}
		if shared[o.branch] == nil {
			shared[o.branch] = o
			offers = append(offers, o)
		}
		shared[o.branch].steps = append(shared[o.branch].steps, s)
	}
	return offers
}

func (o *offer) members() []member {
	return collect(o.steps, func(s step) member {
		kept := min(len(s.Files), max(1, maxMarkedFiles/len(o.steps)))
		s.Files, s.More = s.Files[:kept], len(s.Files)-kept
		return s.member
	})
}

func (o *offer) bumps() []tracker.Bump {
	return collect(o.steps, func(s step) tracker.Bump { return s.bump })
}

func (o *offer) changes() []manifests.Change {
	return collect(o.steps, func(s step) manifests.Change { return s.change })
}

func (o *offer) isIncomplete() bool {
	return slices.ContainsFunc(o.evidence, proposal.Evidence.Incomplete)
}

// fingerprintEdits covers what the commit changes and how it is made, but not
// where the lines stand: a base that merely moves on is no reason to push.
func (o *offer) fingerprintEdits(recipe string) string {
	var parts []string
	for _, s := range o.steps {
		for _, edit := range s.change.Edits {
			parts = append(parts, fingerprint(edit.File, edit.Old, edit.New))
		}
	}
	slices.Sort(parts)
	return fingerprint(append(parts, recipe)...)
}

// fingerprintText covers the facts of a body that are known without fetching
// evidence. It leaves out line numbers, which move with any edit above them.
func (o *offer) fingerprintText(settings string) string {
	parts := []string{settings, o.group, o.fingerprintEdits("")}
	for _, s := range o.steps {
		parts = append(parts, s.Name, s.From, s.To, fmt.Sprint(digests(s.bump)))
		for _, passed := range s.bump.PassedOver {
			parts = append(parts, passed.Tag)
		}
	}
	return fingerprint(parts...)
}

func collect[T, U any](items []T, pick func(T) U) []U {
	picked := make([]U, len(items))
	for i, item := range items {
		picked[i] = pick(item)
	}
	return picked
}
