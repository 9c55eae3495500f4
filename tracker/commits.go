package tracker

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/advisory"
	"github.com/bumper/bumper/tracker/internal/group"
	"github.com/bumper/bumper/tracker/internal/identity"
	"github.com/bumper/bumper/tracker/internal/policy"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
)

func isPinnedByCommit(pin manifests.Pin) bool {
	return pin.Kind == manifests.Action && pin.Digest != "" && pin.Skip == ""
}

// identifyCommits gives each pin of a commit the tag that the commit is, whatever its comment says,
// and skips one that is no tag. It needs only the lists of tags, which the run fetches anyway.
func (p *Plan) identifyCommits(ctx context.Context) {
	upstreams := lists.Union(lists.Map(p.wantedAmong(isPinnedByCommit), func(pin manifests.Pin) string { return pin.Upstream }))
	if len(upstreams) == 0 {
		return
	}
	commits := map[string]map[string]string{}
	for i, byTag := range lists.MapConcurrently(upstreams, maxBatchesAtOnce, func(upstream string) map[string]string {
		return p.fetcher.Commits(ctx, model.Repository{Kind: manifests.Action, Name: upstream})
	}) {
		commits[upstreams[i]] = byTag
	}
	p.Pins = slices.Clone(p.Pins)
	for i := range p.Pins {
		// Without the list, the component meets the same failure and is not moved.
		if pin := &p.Pins[i]; isPinnedByCommit(*pin) && commits[pin.Upstream] != nil {
			p.identifyCommit(pin, commits[pin.Upstream])
		}
	}
}

func (p *Plan) identifyCommit(pin *manifests.Pin, commits map[string]string) {
	tag, isCommentTrue := policy.TagOfCommit(pin.Digest, pin.Tag, commits)
	truth := tag
	if tag == "" {
		pin.Skip = model.SkipUntaggedHash
		pin.Cause, truth = pin.Skip, "no tag at all, so it stays: pin the commit of a release"
	}
	if pin.Tag != "" && !isCommentTrue && p.within(pin.File) {
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s:%d: the comment says %s %s, but the commit is %s", pin.File, pin.Line, pin.Name, pin.Tag, truth))
	}
	if tag != "" {
		pin.Tag = tag
	}
}

// wantedAmong returns those of some pins that this run is about, before they are grouped with the others.
func (p *Plan) wantedAmong(isAmong func(manifests.Pin) bool) (wanted []manifests.Pin) {
	pins := slices.DeleteFunc(slices.Clone(p.Pins), func(pin manifests.Pin) bool { return !isAmong(pin) })
	for _, c := range group.Components(pins, p.rules) {
		// The tags may add a release line to the component's name.
		isNamed := func(name string) bool {
			return identity.NewSelector(p.Config, name).Selects(&c, identity.AllNames(&c)) || strings.Contains(strings.ToLower(name), strings.ToLower(identity.BaseName(&c)))
		}
		isWanted := len(p.options.Only) == 0 || slices.ContainsFunc(p.options.Only, isNamed) || slices.ContainsFunc(p.options.Only, advisory.IsName)
		if isWanted && !c.Rule.Ignore && slices.ContainsFunc(c.Pins, func(pin manifests.Pin) bool { return p.within(pin.File) }) {
			wanted = append(wanted, c.Pins...)
		}
	}
	return wanted
}
