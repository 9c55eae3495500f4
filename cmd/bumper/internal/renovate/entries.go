package renovate

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
)

func (m *importer) isIgnored(file string) bool {
	fits := func(glob string) bool { return glob == file || doublestar.MatchUnvalidated(glob, file) }
	if only := m.global.includePaths; len(only) > 0 && !slices.ContainsFunc(only, fits) {
		return true
	}
	return slices.ContainsFunc(m.global.ignorePaths, func(glob string) bool {
		// A glob that only Renovate can read is taken to cover all below its fixed folders.
		fixed, _, isExtended := strings.Cut(glob, "(")
		return strings.Contains(file, glob) || fits(glob) || isExtended && fits(path.Join(path.Dir(fixed), "**"))
	})
}

// addExcludes leaves out the files that Renovate ignores. So it does with a file whose pins are all
// turned off while one of their upstreams moves elsewhere: ignoring that would stop it there too.
func (m *importer) addExcludes(pins []manifests.Pin) {
	globs, isOff, isKept, moves := slices.Clone(m.global.ignorePaths), map[string]bool{}, map[string]bool{}, map[upstream]bool{}
	for _, r := range m.rules {
		if len(r.matchers) == 1 && r.on(policy{}).disabled {
			globs = append(globs, r.matchers["matchFileNames"].globs()...)
		}
	}
	var disabled []manifests.Pin
	for _, pin := range pins {
		if m.isIgnored(path.Join(m.Folder, pin.File)) {
			isOff[pin.File] = true
			continue
		}
		all := m.dependenciesOf(pin)
		m.today = append(m.today, all...)
		if all[0].isDisabled() {
			disabled = append(disabled, pin)
		} else {
			isKept[pin.File], moves[all[0].upstream] = true, true
		}
	}
	for _, pin := range disabled {
		if moves[upstream{pin.Kind, pin.Upstream}] {
			isOff[pin.File] = true
		}
	}
	m.writeExcludes(globs, slices.Sorted(maps.Keys(isOff)), slices.Collect(maps.Keys(isKept)))
}

var globSyntax = regexp.MustCompile(`[!(\\[{]`)

// writeExcludes takes the globs that cover no kept file, and then each file that they miss.
func (m *importer) writeExcludes(globs, off, kept []string) {
	for _, glob := range globs {
		own, isBelow := strings.CutPrefix(glob, m.Folder+"/")
		own, isForFolder := strings.TrimSuffix(own, "/"), isBelow || m.Folder == "." || strings.HasPrefix(glob, "**/")
		if isForFolder && isGlob(own) && !slices.ContainsFunc(kept, config.Globs{own}.Covers) {
			m.out.Exclude = lists.Union(m.out.Exclude, []string{own})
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

func strictest(all []dependency) (by policies) {
	for level := range by {
		by[level] = all[0].evaluate(version.Level(level))
		for _, d := range all[1:] {
			by[level] = by[level].and(d.evaluate(version.Level(level)))
		}
	}
	return by
}

// settingsFor gives the most that bumper can do within what Renovate allows each of the dependencies.
func (m *importer) settingsFor(all ...dependency) settings {
	by := strictest(all)
	hasDigest := slices.ContainsFunc(all, func(d dependency) bool { return d.hasDigest || by[0].pinDigests && d.kind == manifests.Image })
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
		for _, label := range lists.Union(p.labels, p.addedLabels) {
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
	if usual.hasTwoSchedules {
		autoMerge = "none"
	}
	s := settings{
		"ignore": "false", "level": level.String(), "autoMerge": autoMerge, "pinDigests": fmt.Sprint(by[0].pinDigests), "minAge": "", "constraint": "", "tagPattern": "",
		"group": cmp.Or(usual.group, by[version.Patch].group), "schedule": usual.schedule, "reviewers": strings.Join(lists.Union(usual.reviewers, usual.addedReviewers), "\n"),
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
	var ranges []string
	for _, allowed := range p.allowed {
		if expression, isRegexp := regexpIn(allowed); !isRegexp {
			ranges = append(ranges, allowed)
		} else if s["tagPattern"] == "" {
			s["tagPattern"] = expression
		} else {
			s["ignore"] = "true" // one pattern cannot say both
		}
	}
	if s["constraint"] = strings.Join(ranges, ", "); len(ranges) > 1 && strings.Contains(s["constraint"], "||") {
		s["ignore"] = "true" // a range has no brackets
	}
}

var kinds = []manifests.Kind{manifests.Image, manifests.Chart, manifests.Release, manifests.Action}

// addPolicy writes from the general to the particular: for all, for each kind, for the globs
// of holds, and for today's components. Each entry has what those before it get wrong.
func (m *importer) addPolicy(components []model.Component) error {
	m.out.setTop(m.futureTarget("", "").settings)
	layers := [][]target{{m.futureTarget("", "")}, lists.Map(kinds, func(kind manifests.Kind) target { return m.futureTarget(kind, "") }), m.heldGlobs()}

	together, names := map[upstream][]dependency{}, map[upstream][]string{}
	for _, c := range components {
		var all []dependency
		for _, pin := range c.Pins {
			if pin.Skip+pin.Unresolved == "" {
				all = append(all, m.dependenciesOf(pin)...)
			}
		}
		for _, image := range c.Upstreams {
			if u := (upstream{c.Kind, image}); len(all) > 0 {
				together[u], names[u] = append(together[u], all...), append(names[u], c.Name, c.Representative().Name)
			}
		}
	}
	written := map[upstream]settings{}
	upstreams := slices.SortedFunc(maps.Keys(together), func(a, b upstream) int { return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.kind, b.kind)) })
	today := lists.Map(upstreams, func(u upstream) target {
		if written[u] = m.settingsFor(together[u]...); !slices.ContainsFunc(together[u], m.isEnabled) {
			written[u] = settings{"ignore": "true"}
		}
		return target{glob: u.name, kind: u.kind, shortNames: names[u], settings: written[u]}
	})
	for _, c := range components {
		if slices.ContainsFunc(c.Upstreams, func(name string) bool { return written[upstream{c.Kind, name}]["ignore"] == "true" }) {
			m.ignored = append(m.ignored, c.Name)
		}
	}
	m.review(m.today, written)
	// A stranded image also answers to its new home's entry, which a second pass undoes.
	for _, layer := range append(layers, today, today) {
		if err := m.out.add(layer); err != nil {
			return err
		}
	}
	return nil
}

// futureTarget is for the components that the tree may get: those of a glob, of a kind, or all.
func (m *importer) futureTarget(kind manifests.Kind, glob string) target {
	t := target{glob: cmp.Or(strings.ToLower(glob), "**"), kind: kind, settings: m.settingsFor(m.withRules(futureDependency(kind, glob)))}
	if isOnForge := kind == manifests.Release || kind == manifests.Action; isOnForge && glob != "" {
		t.glob = "github.com/" + strings.TrimPrefix(t.glob, "github.com/")
	}
	return t
}

// heldGlobs keeps the names in holds, but for those of today's components, which get entries anyway.
func (m *importer) heldGlobs() (targets []target) {
	isHere := map[string]bool{"*": true}
	for _, d := range m.today {
		for _, name := range d.spellings {
			isHere[name] = true
		}
	}
	for _, r := range m.rules {
		own := kinds
		if r.matchers["matchDatasources"] == nil && r.matchers["matchManagers"] == nil {
			own = []manifests.Kind{""}
		}
		for _, glob := range r.names().globs() {
			for _, kind := range own {
				if r.holds() && !r.isBuiltin && !isHere[glob] && m.selectionBy(r, futureDependency(kind, glob)).verdict > unknown {
					targets = append(targets, m.futureTarget(kind, glob))
				}
			}
		}
	}
	return targets
}
