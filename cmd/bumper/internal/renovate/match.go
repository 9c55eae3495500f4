package renovate

import (
	"regexp"
	"slices"

	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/lists"
)

// selection is a rule that may apply to a dependency.
type selection struct {
	*rule
	verdict verdict
	// doubts are the matchers whose verdict is unknown.
	doubts []string
}

// withRules finds the rules that may apply to a dependency, for any type of update.
func (m *importer) withRules(d dependency) dependency {
	d.spellings = slices.DeleteFunc(lists.Union(d.spellings), func(name string) bool { return name == "" && d.file != "" })
	for _, r := range m.rules {
		if s := m.selectionBy(r, d); s.verdict != no {
			d.selections = append(d.selections, s)
		}
	}
	return d
}

func (m *importer) selectionBy(r *rule, d dependency) selection {
	s, isNamed := selection{rule: r, verdict: yes}, false
	for name, patterns := range r.matchers {
		fits := m.match(name, patterns, d)
		if s.verdict = min(s.verdict, fits); fits == no {
			return s
		} else if fits == unknown {
			s.doubts = append(s.doubts, name)
		} else if name == "matchPackageNames" || name == "matchDepNames" || name == "matchFileNames" {
			isNamed = isNamed || patterns.match("") == no
		}
	}
	// Whoever names a dependency in a rule means its restrictions, unless they are for a later version.
	if s.verdict == unknown && isNamed && !slices.Contains(s.doubts, "matchCurrentVersion") && !slices.Contains(s.doubts, "matchCurrentValue") {
		s.verdict = likely
	}
	return s
}

func (m *importer) match(name string, patterns patterns, d dependency) verdict {
	switch name {
	case "matchUpdateTypes":
		return patterns.match(updateTypes[1:]...) // evaluate tells the types apart
	case "matchPackageNames":
		return matchName(patterns, d.packageName, d.spellings)
	case "matchDepNames":
		return matchName(patterns, d.depName, d.spellings)
	case "matchFileNames":
		return patterns.match(d.file)
	case "matchBaseBranches":
		return matchIfKnown(patterns, m.Branch)
	case "matchRepositories":
		return matchIfKnown(patterns, m.Name)
	case "matchDatasources":
		return patterns.matchAmong(d.datasources)
	case "matchManagers":
		return m.matchManagers(patterns, d)
	case "matchCurrentValue", "matchCurrentVersion":
		return matchVersion(patterns, d.tag)
	case "matchDepTypes", "matchCategories":
		if patterns.areAmong(m.known.Languages) {
			return patterns.match("")
		}
	}
	return unknown
}

func matchIfKnown(patterns patterns, value string) verdict {
	if value == "" {
		return unknown
	}
	return patterns.match(value)
}

// matchName is sure only of the name that Renovate uses, or of what holds for any name.
func matchName(patterns patterns, name string, spellings []string) verdict {
	loosely := patterns.match(spellings...)
	if (name != "" || loosely == yes) && patterns.match(name) == yes {
		return yes
	}
	return min(loosely, likely)
}

func (m *importer) matchManagers(patterns patterns, d dependency) verdict {
	fits := patterns.matchAmong(d.managers)
	if fits == no && !d.isRead && !patterns.areAmong(m.known.managerNames) {
		return unknown // a manager that is not known here may read it
	}
	return fits
}

// isEnabled tells whether enabledManagers may let one of a dependency's managers run.
func (m *importer) isEnabled(d dependency) bool {
	return m.global.enabled == nil || m.matchManagers(m.global.enabled, d) != no
}

var numbers = regexp.MustCompile(`\d+(?:\.\d+)*`)

// matchVersion is sure only of what stays true as the version rises. It tries a very high
// version, and the higher ones that the pattern itself names.
func matchVersion(patterns patterns, tag string) verdict {
	if len(patterns) != 1 || tag == "" {
		return unknown
	}
	fits := func(tag string) verdict {
		var within config.Constraint
		switch p := patterns[0]; {
		case slashed.MatchString(p.text):
			return patterns.match(tag)
		case within.UnmarshalText([]byte(p.text)) != nil:
			return unknown
		case within.Allows(version.Parse(tag)) != p.isNegated:
			return yes
		}
		return no
	}
	later := []verdict{fits(numbers.ReplaceAllString(tag, "9999.99.99"))}
	for _, named := range numbers.FindAllString(patterns[0].text, -1) {
		if version.Compare(version.Parse(named), version.Parse(numbers.FindString(tag))) > 0 {
			later = append(later, fits(named), fits(named+".0"))
		}
	}
	if today := fits(tag); today != no {
		return min(today, max(likely, slices.Min(later)))
	}
	return min(unknown, slices.Max(later))
}

// evaluate applies the rules for one type of update as Renovate does. Level 0 is before the type is known.
func (d dependency) evaluate(level version.Level) (p policy) {
	var isOff bool // a repository or a manager that is off reads no package rule
	for _, s := range d.selections {
		if !s.isFor(level) {
			continue
		}
		switch next := s.on(p); s.verdict {
		case yes:
			p = next
		case likely:
			next.group = p.group
			p = p.and(next)
		default:
			p.autoMerge, p.needsPerson = p.autoMerge && next.autoMerge, next.needsPerson || s.holds()
		}
		if s.phase <= managerBlock {
			isOff = p.disabled
		}
	}
	p.disabled, p.autoMerge = p.disabled || isOff, p.autoMerge && d.isRead
	return p
}

func (d dependency) isDisabled() bool { return d.evaluate(0).disabled }

func (r *rule) isFor(level version.Level) bool {
	types, isLimited := r.matchers["matchUpdateTypes"]
	return !isLimited || level > 0 && types.match(updateTypes[level]) != no
}

// on returns a policy with the rule's options set.
func (r *rule) on(p policy) policy {
	for _, set := range r.options {
		set(&p)
	}
	return p
}

// holds tells whether the rule keeps any update back.
func (r *rule) holds() bool {
	p := r.on(policy{})
	isDelayed := p.minAge != nil && *p.minAge > 0 || p.schedule != ""
	return p.isHeld() || p.allowed != nil || isDelayed
}
