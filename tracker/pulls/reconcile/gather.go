package reconcile

import (
	"cmp"
	"slices"

	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
)

// Gather puts the steps that share a pull request together, in their order.
func Gather(on marker.Target, steps []Candidate) []*Offer {
	var offers []*Offer
	shared := map[string]*Offer{}
	branches := sharedBranches(on, steps)
	for i, s := range steps {
		o := &Offer{branch: branches[i], Track: s.Track}
		switch {
		case s.Track == marker.MovesTrack:
			o.branch = marker.MovesBranch(on)
		case s.group != "":
			o.branch, o.Group = marker.GroupBranch(on, s.Track, s.group), s.group
		}
		if shared[o.branch] == nil {
			shared[o.branch] = o
			offers = append(offers, o)
		}
		shared[o.branch].Steps = append(shared[o.branch].Steps, s)
		shared[o.branch].ownBranches = append(shared[o.branch].ownBranches, s.ownBranch(on))
	}
	return offers
}

func (c Candidate) ownBranch(on marker.Target) string {
	return marker.ComponentBranch(on, c.Track, c.Lead().Keys)
}

// destination is the same for old tags of one upstream that can share a pull request. Those whose
// rules differ in when it opens, or in whether it merges unread, cannot.
type destination struct {
	upstream                  model.Key
	track                     marker.Track
	group, tag                string
	schedule, autoMerge, kind string
}

// sharedBranches gives each step the branch of the first that has one of its destinations, directly
// or through a third. That first one's pull request, if it is open, so stays on its branch.
func sharedBranches(on marker.Target, steps []Candidate) []string {
	first := make([]int, len(steps))
	root := func(i int) int {
		for first[i] != i {
			i = first[i]
		}
		return i
	}
	seen := map[destination]int{}
	for i, s := range steps {
		first[i] = i
		lead := cmp.Or(s.bump.MovesWith, &s.bump)
		for _, key := range lead.Keys {
			to := destination{marker.UpstreamOf(key), s.Track, s.group, lead.To, lead.Rule.Schedule.String(), lead.Rule.AutoMerge.String(), string(lead.Kind)}
			if other, isShared := seen[to]; isShared {
				a, b := root(i), root(other)
				first[max(a, b)] = min(a, b)
			}
			seen[to] = i
		}
	}
	branches := make([]string, len(steps))
	for i := range steps {
		branches[i] = steps[root(i)].ownBranch(on)
	}
	return branches
}

// hasSeveralOldTags is true of an offer whose steps share it only for their destination.
func (o *Offer) hasSeveralOldTags() bool {
	isOther := func(branch string) bool { return branch != o.branch }
	return o.Group == "" && o.Track != marker.MovesTrack && slices.ContainsFunc(o.ownBranches, isOther)
}
