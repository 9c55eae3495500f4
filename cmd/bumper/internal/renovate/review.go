package renovate

import (
	"maps"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/version"
)

func (m *importer) appliesToAny(r *rule, d dependency) verdict {
	return slices.Max(each(updateTypes[:], func(update string) verdict { return m.applies(r, d, update) }))
}

// denies tells whether the rule turns auto-merge off.
func (r *rule) denies() bool {
	p := r.on(policy{autoMerge: true})
	return !p.autoMerge || p.needsPerson
}

// review notes where what is written for today's dependencies falls short of a rule.
func (m *importer) review(r *rule, today []dependency, written map[upstream]settings) {
	if r.isImplied {
		return
	}
	selected, spared := map[upstream]bool{}, map[upstream]bool{}
	for _, d := range today {
		fits := m.appliesToAny(r, d)
		if fits == no {
			spared[d.upstream] = true
			continue
		}
		if selected[d.upstream] = true; fits == yes {
			m.compare(r, d, written[d.upstream])
		} else if len(r.options) > 0 {
			m.noteDoubt(r, d)
		}
	}
	branches, byVersion := r.matchers["matchBaseBranches"], r.matchers["matchCurrentVersion"] != nil || r.matchers["matchCurrentValue"] != nil
	switch {
	case r.isBuiltin || r.phase == topLevel:
	case branches != nil && matchList(branches, ifKnown(m.Branch)...) == no:
		m.noteWhole(r, Lost, "it is not for "+m.Branch+", and each branch has its own .bumper.yaml")
	case byVersion && (r.holds() || r.denies()):
		m.note(r.place, Hold, "it is written for the versions of today, and will not begin or end with later ones")
	case len(selected) == 0 && !m.excludes(r):
		m.noteWhole(r, Unused, "it selects nothing that bumper follows here today")
	case len(r.options) > 0 && (byVersion || !m.isGeneral(r)):
		m.note(r.place, Changed, "it is written for the components that it selects today")
	}
	if r.holds() && slices.ContainsFunc(today, func(d dependency) bool { return selected[d.upstream] && spared[d.upstream] }) {
		m.note(r.place, Changed, "where it selects some of a component's pins, it holds all")
	}
}

// isGeneral tells whether a rule's names and files are written as globs.
func (m *importer) isGeneral(r *rule) bool {
	names, files := slices.Concat(r.matchers["matchPackageNames"], r.matchers["matchDepNames"]), r.matchers["matchFileNames"]
	return (matchList(names) == yes || !slices.Contains(each(names, isGlob), false)) &&
		!slices.ContainsFunc(files, func(glob string) bool { return !slices.Contains(m.out.Exclude, glob) })
}

// noteWhole replaces the notes on a rule's options.
func (m *importer) noteWhole(r *rule, effect Effect, reason string) {
	m.notes = slices.DeleteFunc(m.notes, func(n Note) bool { return n.File == r.file && strings.HasPrefix(n.Place, r.path+".") })
	m.note(r.place, effect, reason)
}

// excludes tells whether a rule has become paths under exclude.
func (m *importer) excludes(r *rule) bool {
	return r.options["enabled"] != nil && slices.ContainsFunc(m.excluded, func(d dependency) bool { return m.applies(r, d, "") != no })
}

func (m *importer) noteDoubt(r *rule, d dependency) {
	var unknown []string
	for _, name := range slices.Sorted(maps.Keys(r.matchers)) {
		if m.match(name, r.matchers[name], d, "") == maybe {
			unknown = append(unknown, name)
		}
	}
	switch why := "bumper cannot always tell what " + strings.Join(unknown, " and ") + " selects, "; {
	case r.holds() && !m.singlesOut(r, d):
		m.note(r.place, Hold, why+"so what it might select only waits for a person")
	case r.holds() || r.denies():
		m.note(r.place, Changed, why+"so the rule restricts all that it might")
	default:
		m.note(r.place, Lost, why+"and leaves the rule out there")
	}
}

func (m *importer) compare(r *rule, d dependency, s settings) {
	level, _ := version.ParseLevel(s["level"])      // none when it is ignored
	merged, _ := version.ParseLevel(s["autoMerge"]) // likewise
	for step := version.Digest; step <= version.Major; step++ {
		if m.applies(r, d, step.String()) != yes || step == version.Digest && !d.hasDigest {
			continue
		}
		p := m.evaluate(d, step.String())
		switch {
		case !r.holds() || r.options["enabled"] == nil && r.options["dependencyDashboardApproval"] == nil:
		case p.isHeld() && step <= level:
			m.note(r.place, Hold, "no level leaves out new digests alone")
		case p.isHeld() && step < version.Major && !m.evaluate(d, (step+1).String()).isHeld() && step+1 > level:
			m.note(r.place, Changed, "level has no gaps, so the larger steps are left out too")
		}
		if r.options["automerge"] != nil && !r.denies() && p.autoMerge && !p.needsPerson && step <= level && step > merged {
			m.note(r.at("automerge"), Changed, "some wait for a person: Renovate must read all of a component's pins, and merge each smaller step, new digests too")
		}
		if r.options["groupName"] != nil && step <= level && p.group != s["group"] {
			m.note(r.at("groupName"), Changed, "a component has one group, for all its pins and steps")
		}
	}
	if own := m.evaluate(d, "").schedule; r.options["schedule"] != nil && level > 0 && !strings.HasSuffix(s["schedule"], own) {
		m.note(r.at("schedule"), Hold, "a component has one schedule, and another of its pins or steps has a different one")
	}
	for _, option := range []string{"groupName", "minimumReleaseAge", "schedule", "reviewers", "additionalReviewers"} {
		if r.options[option] != nil && r.matchers["matchUpdateTypes"] != nil {
			m.note(r.at(option), Changed, "a component has one value for all types of update; of ages, the longest")
		}
	}
}
