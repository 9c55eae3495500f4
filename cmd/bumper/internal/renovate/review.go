package renovate

import (
	"strings"

	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/lists"
)

// review notes, for each rule, where what is written for today's dependencies falls short of it.
func (m *importer) review(today []dependency, written map[upstream]settings) {
	selected, doubts := map[*rule][]dependency{}, map[*rule][]string{}
	for _, d := range today {
		for _, s := range d.selections {
			selected[s.rule] = append(selected[s.rule], d)
			if s.verdict == unknown {
				doubts[s.rule] = lists.Union(doubts[s.rule], s.doubts)
			}
		}
	}
	for _, r := range m.rules {
		branches, isForBranches := r.matchers["matchBaseBranches"]
		switch {
		case isForBranches && matchIfKnown(branches, m.Branch) == no:
			m.note(r.place, Lost, "it is not for "+m.Branch+", and each branch has its own .bumper.yaml")
		case len(selected[r]) > 0 || r.phase == topLevel:
			m.notes = append(m.notes, r.notes...)
			m.reviewMatchers(r, doubts[r])
			m.reviewOptions(r, selected[r], written)
		case !r.isBuiltin:
			m.note(r.place, Unused, "it selects nothing that bumper follows here today")
		}
	}
}

func (m *importer) reviewMatchers(r *rule, doubts []string) {
	switch doubt := "bumper cannot tell what " + strings.Join(doubts, " and ") + " selects, now or after a bump, "; {
	case len(r.options) == 0:
	case len(doubts) > 0 && r.holds():
		m.note(r.place, Hold, doubt+"so what it might select only waits for a person")
	case len(doubts) > 0:
		m.note(r.place, Lost, doubt+"so there the rule can only turn auto-merge off")
	case r.holds() && !r.isBuiltin && !m.coversLaterComponents(r):
		m.note(r.place, Changed, "it is written for the components that it selects today, and holds all their pins")
	}
}

// coversLaterComponents tells whether the rule's names and files are written as globs.
func (m *importer) coversLaterComponents(r *rule) bool {
	isByVersion := r.matchers["matchCurrentVersion"] != nil || r.matchers["matchCurrentValue"] != nil
	return !isByVersion && len(r.names().globs()) == len(r.names()) && r.matchers["matchFileNames"].areAmong(m.out.Exclude)
}

func (m *importer) reviewOptions(r *rule, selected []dependency, written map[upstream]settings) {
	var unread []string
	for _, d := range selected {
		s := written[d.upstream]
		if s["level"] == "" { // it is ignored or excluded
			continue
		}
		if !d.isRead {
			unread = append(unread, credentials.ReplaceAllString(d.name, ""))
		}
		if d.hasDigest && r.on(policy{}).isHeld() && r.isFor(version.Digest) && d.evaluate(version.Digest).isHeld() {
			m.note(r.place, Hold, "no level leaves out new digests alone")
		}
		for level := version.Patch; level <= version.Major && r.options["schedule"] != nil; level++ {
			if p := d.evaluate(level); !p.isHeld() && !strings.HasSuffix(s["schedule"], p.schedule) {
				m.note(r.at("schedule"), Hold, "a component has one schedule, and another of its pins or steps has a different one")
			}
		}
	}
	if r.on(policy{}).autoMerge {
		m.note(r.at("automerge"), Changed, "it is granted by name to today's components, up to the first step that Renovate would not merge")
		if len(unread) > 0 {
			m.note(r.at("automerge"), Changed, "these wait for a person, since Renovate may not read all their pins: "+strings.Join(lists.Union(unread), ", "))
		}
	}
	if r.on(policy{}).isHeld() && !r.isFor(version.Major) && (r.isFor(version.Patch) || r.isFor(version.Minor)) {
		m.note(r.place, Changed, "level has no gaps, so the larger steps are left out too")
	}
	for _, option := range []string{"groupName", "minimumReleaseAge", "schedule", "reviewers", "additionalReviewers"} {
		if r.options[option] != nil && !r.isFor(0) {
			m.note(r.at(option), Changed, "a component has one value for all types of update; of ages, the longest")
		}
	}
}
