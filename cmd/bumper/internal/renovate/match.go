package renovate

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
)

// verdict says whether a rule applies. The least of its matchers' is the rule's.
type verdict int

const (
	no verdict = iota
	maybe
	yes
)

type upstream struct {
	kind manifests.Kind
	name string
}

// dependency is a pin as Renovate would see it, or any pin that the tree may get. Empty fields are unknown.
type dependency struct {
	upstream
	file, tag          string
	names, datasources []string // each is a spelling of the same
	managers           []string // all that read it
	hasDigest          bool
}

const customManagerName = "regex"

func (m *importer) managerNames() []string {
	return append(each(m.known.Managers, func(m struct{ Name, Files, Text string }) string { return m.Name }), customManagerName)
}

func managerName(name string) string { return strings.TrimPrefix(name, "custom.") }

func anyOfKind(kind manifests.Kind) dependency {
	datasource := map[manifests.Kind]string{manifests.Image: "docker", manifests.Action: "github-tags"}[kind]
	d := dependency{upstream: upstream{kind: kind}, datasources: strings.Fields(datasource)}
	if kind == manifests.Action {
		d.managers = []string{"github-actions"}
	}
	return d
}

var annotation = regexp.MustCompile(`renovate:.*\bdatasource=(\S+)(?:.*\bdepName=(\S+))?`)

func (m *importer) dependencyOf(pin manifests.Pin) dependency {
	d := anyOfKind(pin.Kind)
	d.name = pin.Upstream
	d.file, d.tag, d.hasDigest, d.names = path.Join(m.Folder, pin.File), pin.Tag, pin.Digest != "", []string{pin.Upstream}
	switch _, short, _ := strings.Cut(pin.Upstream, "/"); {
	case pin.Kind == manifests.Chart && strings.Contains(pin.Upstream, "://"):
		d.names, d.datasources = []string{path.Base(pin.Upstream)}, []string{"helm"}
	case pin.Kind == manifests.Chart:
		d.names, d.datasources = append(d.names, path.Base(pin.Upstream)), []string{"docker"}
	case pin.Kind != manifests.Image: // with its host, the name would be a Go module's
		d.names = []string{short, "https://" + pin.Upstream}
	case strings.HasPrefix(pin.Upstream, "docker.io/"):
		d.names = append(d.names, short, strings.TrimPrefix(short, "library/"), "docker.io/"+strings.TrimPrefix(short, "library/"))
	}
	lines := strings.Split(m.text(d.file), "\n")
	comment := annotation.FindStringSubmatch(strings.Join(lines[min(len(lines), max(0, pin.Line-2)):min(len(lines), pin.Line)], "\n"))
	if fields := m.stated[line{pin.File, pin.Line}]; fields != nil {
		d.managers, d.datasources = append(d.managers, customManagerName), strings.Fields(fields["datasource"])
		d.names = append(d.names, strings.Fields(fields["depName"]+" "+fields["packageName"])...)
	} else if comment != nil {
		d.managers, d.datasources = append(d.managers, customManagerName), comment[1:2]
		d.names = append(d.names, ifKnown(comment[2])...)
	} else if pin.Kind == manifests.Release && strings.HasPrefix(pin.Upstream, "github.com/") {
		d.datasources = []string{"github-releases"}
	}
	for _, manager := range m.known.Managers {
		if doublestar.MatchUnvalidated(manager.Files, d.file) && strings.Contains(m.text(d.file), manager.Text) {
			d.managers = append(d.managers, manager.Name)
			break
		}
	}
	if slices.Contains(d.managers, "mise") || slices.Contains(d.managers, "asdf") { // they go by a tool's name
		d.names = append(d.names, cmp.Or(pin.Name, path.Base(pin.Upstream)))
	}
	return d
}

// regexpIn returns the expression of a pattern in the form /…/ or /…/i.
func regexpIn(pattern string) (expression string, ok bool) {
	parts := slashed.FindStringSubmatch(pattern)
	if parts == nil {
		return "", false
	}
	return map[string]string{"i": "(?i)"}[parts[2]] + parts[1], true
}

var slashed = regexp.MustCompile(`(?s)^/(.*)/(i?)$`)

// matcher returns nil for a pattern that only Renovate's libraries can read.
func matcher(pattern string) func(string) bool {
	if expression, isRegexp := regexpIn(pattern); isRegexp {
		if compiled, err := regexp.Compile(expression); err == nil {
			return compiled.MatchString
		}
	} else if glob := strings.ToLower(pattern); doublestar.ValidatePattern(glob) && !strings.Contains(glob, "(") {
		return func(text string) bool { return glob == "*" || doublestar.MatchUnvalidated(glob, strings.ToLower(text)) }
	}
	return nil
}

// matchList needs a spelling to fit one of the plain patterns, and none to fit a negated one.
func matchList(patterns words, spellings ...string) verdict {
	found, limit, hasPlain := no, yes, false
	for _, pattern := range patterns {
		pattern, isNegated := strings.CutPrefix(pattern, "!")
		fits := no
		if matches := matcher(pattern); pattern == "*" || pattern == "**" || pattern == "/.*/" || matches != nil && slices.ContainsFunc(spellings, matches) {
			fits = yes
		} else if matches == nil || len(spellings) == 0 {
			fits = maybe
		}
		if isNegated {
			limit = min(limit, yes-fits)
		} else {
			found, hasPlain = max(found, fits), true
		}
	}
	if len(patterns) > 0 && !hasPlain {
		return limit
	}
	return min(found, limit)
}

// matchAmong is matchList where, if the value is unknown, it is one of some.
func matchAmong(patterns words, known, possible []string) verdict {
	if len(known) > 0 {
		return matchList(patterns, known...)
	}
	verdicts := each(possible, func(value string) verdict { return matchList(patterns, value) })
	if least := slices.Min(verdicts); least == slices.Max(verdicts) {
		return least
	}
	return maybe
}

// isGlob tells whether an entry's match can stand for a pattern.
func isGlob(pattern string) bool {
	return pattern != "" && !strings.ContainsAny(pattern, `!(\`) && pattern[0] != '/' && doublestar.ValidatePattern(pattern)
}

func (m *importer) match(name string, patterns words, d dependency, update string) verdict {
	switch name {
	case "matchPackageNames", "matchDepNames":
		fits := matchList(patterns, d.names...)
		switch areGlobs := !slices.Contains(each(patterns, isGlob), false); {
		case d.file != "" || fits == yes && (areGlobs || d.names == nil):
			return fits
		case areGlobs: // what fits one of them gets an entry of its own
			return no
		}
		return maybe
	case "matchUpdateTypes":
		if slices.Contains(patterns, update) {
			return yes
		}
		return no
	case "matchFileNames":
		return matchList(patterns, ifKnown(d.file)...)
	case "matchBaseBranches":
		return matchList(patterns, ifKnown(m.Branch)...)
	case "matchRepositories":
		return matchList(patterns, ifKnown(m.Name)...)
	case "matchDatasources":
		return matchAmong(patterns, d.datasources, datasources(d.kind))
	case "matchManagers":
		return m.matchManagers(each(patterns, managerName), d)
	case "matchCurrentValue", "matchCurrentVersion":
		return matchVersion(name, patterns, d.tag)
	case "matchDepTypes", "matchCategories":
		if !slices.ContainsFunc(patterns, func(word string) bool { return !slices.Contains(m.known.Languages, word) }) {
			return no
		}
	}
	return maybe
}

func (m *importer) matchManagers(patterns words, d dependency) verdict {
	if d.file == "" || d.managers != nil {
		return matchAmong(patterns, d.managers, m.managerNames())
	}
	known := slices.Concat(m.managerNames(), m.known.Languages)
	if slices.ContainsFunc(patterns, func(name string) bool { return !slices.Contains(known, name) }) {
		return maybe
	}
	return no
}

// isRead tells whether one of the enabled managers reads a dependency.
func (m *importer) isRead(d dependency) verdict {
	switch {
	case len(m.global.enabledManagers) > 0:
		return m.matchManagers(m.global.enabledManagers, d)
	case d.file != "" && d.managers == nil:
		return maybe
	}
	return yes
}

func ifKnown(value string) []string {
	return slices.DeleteFunc([]string{value}, func(value string) bool { return value == "" })
}

func datasources(kind manifests.Kind) []string {
	chart, release := []string{"docker", "helm"}, []string{"github-releases", "github-tags", "gitlab-releases", "gitlab-tags", "git-tags"}
	if some := map[manifests.Kind][]string{manifests.Chart: chart, manifests.Release: release}[kind]; some != nil {
		return some
	}
	return append(chart, release...)
}

// matchVersion is sure only of what stays true as the version rises.
func matchVersion(name string, patterns words, tag string) verdict {
	fits := func(tag string) verdict {
		var within config.Constraint
		switch text := strings.Join(patterns, " "); {
		case name == "matchCurrentValue" || strings.Contains(text, "/"):
			return matchList(patterns, tag)
		case within.UnmarshalText([]byte(text)) != nil:
			return maybe
		case within.Allows(version.Parse(tag)):
			return yes
		}
		return no
	}
	if tag == "" {
		return maybe
	}
	return min(fits(tag), max(maybe, fits("99999999.99.99")))
}

func (m *importer) applies(r *rule, d dependency, update string) verdict {
	result := yes
	for _, name := range slices.Sorted(maps.Keys(r.matchers)) {
		if result = min(result, m.match(name, r.matchers[name], d, update)); result == no {
			break
		}
	}
	return result
}

// singlesOut tells whether a rule names a dependency or its file, so that its holds can be kept in doubt.
func (m *importer) singlesOut(r *rule, d dependency) bool {
	return d.file != "" && slices.ContainsFunc([]string{"matchPackageNames", "matchDepNames", "matchFileNames", "matchCurrentValue", "matchCurrentVersion"}, func(name string) bool {
		patterns := r.matchers[name]
		return patterns != nil && matchList(patterns) != yes && (strings.HasPrefix(name, "matchCurrent") || m.match(name, patterns, d, "") == yes)
	})
}

// evaluate applies the rules as Renovate does. One that may or may not apply grants nothing.
func (m *importer) evaluate(d dependency, update string) (p policy) {
	var isOff bool // a repository or a manager that is off reads no package rule
	for _, r := range m.rules {
		fits, next := m.applies(r, d, update), p
		if fits == no {
			continue
		}
		next = r.on(next)
		switch {
		case fits == yes:
			p = next
		case m.singlesOut(r, d):
			next.group = p.group
			p = p.and(next)
		default:
			p.autoMerge = p.autoMerge && next.autoMerge && !next.needsPerson && !r.holds()
		}
		if r.phase <= managerBlock {
			isOff = p.disabled
		}
	}
	p.disabled = p.disabled || isOff
	return p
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
	return p.isHeld() || p.allowed != nil || p.minAge != nil && *p.minAge > 0 || p.schedule != ""
}
