package renovate

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
)

func (m *importer) isIgnored(file string) bool {
	if only := m.global.includePaths; len(only) > 0 && matchList(only, file) != yes {
		return true
	}
	return slices.ContainsFunc(m.global.ignorePaths, func(pattern string) bool {
		return strings.Contains(file, pattern) || doublestar.MatchUnvalidated(pattern, file)
	})
}

// addExcludes leaves out the files that Renovate ignores, or that a rule about files turns off
// as a whole. Ignoring their components would stop the pins in other files too.
func (m *importer) addExcludes(pins []manifests.Pin) {
	globs, isOff, isKept := slices.Clone(m.global.ignorePaths), map[string]bool{}, map[string]bool{}
	for _, r := range m.rules {
		if len(r.matchers) == 1 && r.options["enabled"] != nil && r.holds() {
			globs = append(globs, r.matchers["matchFileNames"]...)
		}
	}
	for _, pin := range pins {
		d := m.dependencyOf(pin)
		elsewhere := d
		elsewhere.file, elsewhere.managers = "\x00", []string{"none"} // no rule names either
		switch {
		case m.isIgnored(d.file):
			isOff[pin.File] = true
		case !m.evaluate(d, "").disabled:
			isKept[pin.File] = true
		case pin.Kind != manifests.Action && !m.evaluate(elsewhere, "").disabled && pin.Skip+pin.Unresolved == "":
			isOff[pin.File], m.excluded = true, append(m.excluded, d)
		}
	}
	m.writeExcludes(globs, slices.Sorted(maps.Keys(isOff)), slices.Collect(maps.Keys(isKept)))
}

var globSyntax = regexp.MustCompile(`[!(\\[{]`)

// writeExcludes takes the globs that cover no kept file, and then each file that they miss.
func (m *importer) writeExcludes(globs, off, kept []string) {
	for _, glob := range globs {
		own, isBelow := strings.CutPrefix(glob, m.Folder+"/")
		switch own = strings.TrimSuffix(own, "/"); {
		case !isBelow && m.Folder != "." && !strings.HasPrefix(glob, "**/"):
		case isGlob(own) && !slices.ContainsFunc(kept, config.Globs{own}.Covers):
			m.out.Exclude = union(m.out.Exclude, []string{own})
		case slices.Contains(m.global.ignorePaths, glob):
			m.note(m.global.places["ignorePaths"], Changed, "where a glob would mean something else to bumper, today's files are listed")
		}
	}
	for _, file := range off {
		if !m.out.Exclude.Covers(file) && !slices.Contains(kept, file) {
			m.out.Exclude = append(m.out.Exclude, globSyntax.ReplaceAllString(file, "?"))
		}
	}
}

// settings are the keys of an entry. A list has one item a line.
type settings map[string]string

// policies is a policy for each level. That of level 0 holds before the type of an update is known.
type policies [len(updateTypes)]policy

func (m *importer) strictest(all []dependency) (by policies, hasDigest bool) {
	isRead := no
	for i, d := range all {
		for level, update := range updateTypes {
			p := m.evaluate(d, update)
			// bumper sees more than Renovate's managers do, and nobody has trusted those pins.
			p.autoMerge = p.autoMerge && m.isRead(d) == yes
			if i > 0 {
				p = by[level].and(p)
			}
			by[level] = p
		}
		isRead, hasDigest = max(isRead, m.isRead(d)), hasDigest || d.hasDigest || by[0].pinDigests && d.kind == manifests.Image
	}
	by[0].disabled = by[0].disabled || isRead == no
	return by, hasDigest
}

// settingsFor gives the most that bumper can do within what Renovate allows each of the dependencies.
func (m *importer) settingsFor(all ...dependency) settings {
	by, hasDigest := m.strictest(all)
	if by[0].disabled || by[version.Patch].isHeld() && by[version.Digest].isHeld() {
		return settings{"ignore": "true"}
	}
	level, autoMerge, merges := version.Digest, "none", true
	for level < version.Major && !by[level+1].isHeld() {
		level++
	}
	usual, labels := by[min(level, version.Minor)], map[string][]string{}
	for step := version.Digest; step <= level; step++ {
		p := by[step]
		for _, label := range union(p.labels, p.addedLabels) {
			labels[label] = append(labels[label], fmt.Sprintf("%q", step))
		}
		if step == version.Digest && !hasDigest {
			continue
		}
		if merges = merges && p.autoMerge && !p.needsPerson && !p.isHeld(); merges {
			autoMerge = step.String()
		}
		p.group = ""
		usual = usual.and(p)
	}
	s := settings{
		"ignore": "false", "level": level.String(), "autoMerge": autoMerge, "pinDigests": fmt.Sprint(by[0].pinDigests), "minAge": "", "constraint": "", "tagPattern": "",
		"group": cmp.Or(usual.group, by[version.Patch].group), "schedule": usual.schedule, "reviewers": strings.Join(union(usual.reviewers, usual.addedReviewers), "\n"),
	}
	var names []string
	for _, label := range slices.Sorted(maps.Keys(labels)) {
		if steps := labels[label]; len(steps) < int(level) {
			label = "{{if eq .Level " + strings.Join(steps, " ") + "}}" + label + "{{end}}"
		}
		names = append(names, label)
	}
	s["labels"] = strings.Join(names, "\n")
	m.addLimits(s, usual)
	return s
}

func (m *importer) addLimits(s settings, p policy) {
	if p.minAge != nil {
		s["minAge"] = p.minAge.String()
	}
	if zoned := "CRON_TZ=" + m.global.timezone + " " + p.schedule; p.schedule != "" && m.global.timezone != "" {
		if new(config.Schedule).UnmarshalText([]byte(zoned)) == nil {
			s["schedule"] = zoned
		} else {
			m.note(m.global.places["timezone"], Lost, "this zone is unknown, so schedules are in UTC")
		}
	}
	for _, allowed := range p.allowed {
		switch expression, isRegexp := regexpIn(allowed); {
		case isRegexp && s["tagPattern"] == "":
			s["tagPattern"] = expression
		case isRegexp:
			s["ignore"] = "true" // one pattern cannot say both
		case s["constraint"] == "":
			s["constraint"] = allowed
		default:
			var both []string
			for a := range strings.SplitSeq(s["constraint"], "||") {
				both = append(both, each(strings.Split(allowed, "||"), func(b string) string { return strings.TrimSpace(a) + ", " + strings.TrimSpace(b) })...)
			}
			s["constraint"] = strings.Join(both, " || ")
		}
	}
}

// addPolicy writes from the general to the particular: for all, for each kind, for the rules'
// globs, and for today's components. Each entry has what those before it get wrong.
func (m *importer) addPolicy(components []model.Component) error {
	kinds := []manifests.Kind{manifests.Image, manifests.Chart, manifests.Release, manifests.Action}
	m.out.setTop(m.settingsFor(dependency{}))
	wishes := []wish{{glob: "**", settings: m.settingsFor(dependency{})}}
	if err := m.out.add(wishes); err != nil {
		return err
	}
	if err := m.out.add(each(kinds, func(kind manifests.Kind) wish {
		return wish{glob: "**", kind: kind, settings: m.settingsFor(anyOfKind(kind))}
	})); err != nil {
		return err
	}
	var today []dependency
	together, names := map[upstream][]dependency{}, map[upstream][]string{}
	for _, c := range components {
		if c.Pins[0].Skip+c.Pins[0].Unresolved != "" {
			continue
		}
		pins := each(c.Pins, m.dependencyOf)
		today = append(today, pins...)
		for _, image := range c.Images {
			u := upstream{c.Kind, image}
			together[u], names[u] = append(together[u], pins...), append(names[u], c.Name, c.Pins[0].Name)
		}
	}
	for _, r := range m.rules {
		if err := m.out.add(m.globsOf(r, kinds, today)); err != nil {
			return err
		}
	}
	written := map[upstream]settings{}
	upstreams := slices.SortedFunc(maps.Keys(together), func(a, b upstream) int { return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.kind, b.kind)) })
	wishes = each(upstreams, func(u upstream) wish {
		written[u] = m.settingsFor(together[u]...)
		isAlone := !slices.ContainsFunc(kinds, func(kind manifests.Kind) bool { return kind != u.kind && together[upstream{kind, u.name}] != nil })
		return wish{glob: u.name, kind: u.kind, shortNames: names[u], omitsKind: isAlone, settings: written[u]}
	})
	for _, r := range m.rules {
		m.review(r, today, written)
	}
	// A stranded image also answers to its new home's entry, which a second pass undoes.
	return cmp.Or(m.out.add(wishes), m.out.add(wishes))
}

// globsOf keeps a rule's globs, for the components that the tree may get. A plain name is
// kept only for a restriction of something that is not there: otherwise its full name is written.
func (m *importer) globsOf(r *rule, kinds []manifests.Kind, today []dependency) (wishes []wish) {
	patterns := slices.Concat(r.matchers["matchPackageNames"], r.matchers["matchDepNames"])
	if r.matchers["matchDatasources"] == nil && r.matchers["matchManagers"] == nil {
		kinds = []manifests.Kind{""}
	}
	for _, glob := range patterns {
		isHere := slices.ContainsFunc(today, func(d dependency) bool { return matchList(words{glob}, d.names...) == yes })
		isWanted := r.holds() || r.denies()
		if strings.ContainsAny(glob, "*{") {
			isWanted = isWanted || isHere
		} else if isHere && !r.denies() {
			continue
		}
		// A name on github.com is a Go module's.
		if !isWanted || !isGlob(glob) || glob == "*" || strings.HasPrefix(glob, "github.com/") {
			continue
		}
		for _, kind := range kinds {
			d := anyOfKind(kind)
			if d.names = []string{glob}; m.appliesToAny(r, d) == no {
				continue
			}
			w := wish{glob: strings.ToLower(glob), kind: kind, settings: m.settingsFor(d), restricts: r.denies() || r.holds()}
			if kind == manifests.Release || kind == manifests.Action {
				w.glob = path.Join("github.com", glob)
			}
			wishes = append(wishes, w)
		}
	}
	return wishes
}
