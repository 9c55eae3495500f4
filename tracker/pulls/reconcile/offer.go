package reconcile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/bumper/bumper/tracker/evidence"
	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
)

// Candidate is one bump that the plan calls for, with what it does to the tree.
type Candidate struct {
	marker.Member
	Track  marker.Track
	group  string
	bump   model.Bump
	Change manifests.Change
}

// NewStep puts a bump on its track.
func NewStep(bump model.Bump, change manifests.Change) Candidate {
	lead := cmp.Or(bump.MovesWith, &bump)
	return Candidate{Member: marker.MemberOf(bump), Track: marker.TrackOf(*lead), group: lead.Rule.Group, bump: bump, Change: change}
}

// Bump is the step as the plan has it.
func (c Candidate) Bump() model.Bump { return c.bump }

// Lead returns the step whose pull request this one shares: its chart's, or else itself.
func (c Candidate) Lead() Candidate {
	if c.bump.MovesWith == nil {
		return c
	}
	return NewStep(*c.bump.MovesWith, manifests.Change{})
}

// IsWithinAutoMerge takes the level for components that have none of their own.
func (c Candidate) IsWithinAutoMerge(usual version.Level) bool {
	return c.Level <= c.bump.Rule.AutoMerge.Or(usual)
}

// Offer is the steps that share one pull request.
type Offer struct {
	branch string // the name that a new pull request gets
	// ownBranches are those that the steps would have alone.
	ownBranches []string
	upkeep      upkeep
	Track       marker.Track
	Group       string
	Steps       []Candidate
	// Edits and Text are compared with a marker's, to tell whether anything changed.
	Edits, Text string
	// Finished is a marker's too, once Finish has been called.
	Finished string
	Evidence []evidence.Evidence // by step; nil until a text is to be written
}

// Members shares the marker's room for file names among the steps.
func (o *Offer) Members() []marker.Member {
	return lists.Map(o.Steps, func(s Candidate) marker.Member {
		kept := min(len(s.Files), max(1, marker.MaxMarkedFiles/len(o.Steps)))
		s.Files, s.More = s.Files[:kept], len(s.Files)-kept
		return s.Member
	})
}

// Bumps are in the order of the steps.
func (o *Offer) Bumps() []model.Bump {
	return lists.Map(o.Steps, func(s Candidate) model.Bump { return s.bump })
}

// Changes are in the order of the steps.
func (o *Offer) Changes() []manifests.Change {
	return lists.Map(o.Steps, func(s Candidate) manifests.Change { return s.Change })
}

// IsIncomplete reports whether evidence is missing that a later run may get.
func (o *Offer) IsIncomplete() bool {
	return slices.ContainsFunc(o.Evidence, func(e evidence.Evidence) bool { return e.Incomplete })
}

// fingerprintEdits covers what the commit changes and how it is made, but not
// where the lines stand: a base that merely moves on is no reason to push.
func (o *Offer) fingerprintEdits(recipe string) string {
	var parts []string
	for _, s := range o.Steps {
		for _, edit := range s.Change.Edits {
			parts = append(parts, marker.Fingerprint(edit.File, edit.Old, edit.New))
		}
	}
	slices.Sort(parts)
	return marker.Fingerprint(append(parts, recipe)...)
}

var lineNumber = regexp.MustCompile(`:\d+\)`)

// fingerprintText covers the facts of a body that are known without fetching
// evidence. It leaves out line numbers, which move with any edit above them.
func (o *Offer) fingerprintText(settings string) string {
	parts := []string{settings, o.Group, o.fingerprintEdits("")}
	for _, s := range o.Steps {
		parts = append(parts, s.Name, s.From, s.To, fmt.Sprint(marker.Digests(s.bump)))
		if level := s.bump.Rule.AutoMerge.String(); level != "" {
			parts = append(parts, level)
		}
		parts = append(parts, model.NamesOf(s.bump.Fixes)...)
		for _, passed := range s.bump.PassedOver {
			parts = append(parts, passed.Tag)
		}
		for _, caution := range s.bump.TreeCautions {
			parts = append(parts, lineNumber.ReplaceAllString(caution, ")"))
		}
		// A chart's cautions go when the values are mended, and its diff comes when helm is named.
		if chart := s.bump.Chart; chart != nil {
			parts = append(parts, lineNumber.ReplaceAllString(fmt.Sprint(s.bump.Cautions), ")"), fmt.Sprint(chart.Rendered, chart.Err != nil))
		}
	}
	return marker.Fingerprint(parts...)
}
