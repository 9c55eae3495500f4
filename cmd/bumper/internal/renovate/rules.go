package renovate

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/lists"
)

// phase is the order in which Renovate applies options, wherever they are written.
type phase int

const (
	topLevel phase = iota
	managerBlock
	updateBlock
	packageRule
	final // what no package rule can undo
)

// rule is options, and the matchers that say what they are for.
type rule struct {
	place
	phase    phase
	matchers map[string]patterns
	options  map[string]func(*policy)
	// notes are on its options. They count only if the rule selects something.
	notes []Note
}

func (r *rule) names() patterns {
	return slices.Concat(r.matchers["matchPackageNames"], r.matchers["matchDepNames"])
}

// fallShort notes an option that is not carried over as it is. Where that may lose a hold,
// what the rule selects waits for a person.
func (r *rule) fallShort(at place, effect Effect, reason string) {
	r.notes = append(r.notes, Note{at.file, at.path, effect, reason})
	if effect == Hold {
		r.options[at.path] = waitForPerson
	}
}

// leaveOut is for an option or a built-in preset that is not read.
func (m *importer) leaveOut(r *rule, at place, name string) {
	effect, reason, _ := m.known.reasonFor(name)
	if r.fallShort(at, effect, reason); effect == Changed {
		r.options[name] = waitForPerson
	}
}

// global is the options that only the top level has.
type global struct {
	ignorePaths, includePaths, enabledManagers, trailers, bases words
	enabled                                                     patterns // of enabledManagers
	timezone, author                                            string
	limit                                                       *int
	dashboard                                                   bool
	places                                                      map[string]place
}

func (g *global) read(key string, raw json.RawMessage, at place) (isKnown bool, err error) {
	key = strings.Replace(key, "baseBranches", "baseBranchPatterns", 1)
	field := map[string]any{
		"ignorePaths": &g.ignorePaths, "includePaths": &g.includePaths, "enabledManagers": &g.enabledManagers, "commitTrailers": &g.trailers,
		"baseBranchPatterns": &g.bases, "timezone": &g.timezone, "gitAuthor": &g.author, "prConcurrentLimit": &g.limit, "dependencyDashboard": &g.dashboard,
	}[key]
	if field == nil {
		return false, nil
	}
	g.places[key] = at
	return true, json.Unmarshal(raw, field)
}

// child starts a rule that holds only where r does.
func (r *rule) child(key string, phase phase, matcher string, values ...string) *rule {
	child := &rule{place: r.at(key), phase: phase, matchers: map[string]patterns{}}
	maps.Copy(child.matchers, r.matchers)
	if outer, isSet := r.matchers[matcher]; isSet && outer.match(values...) == no {
		values = nil
	}
	if matcher != "" {
		child.matchers[matcher] = compile(values...)
	}
	return child
}

func (m *importer) readRule(content object, r *rule) error {
	var presets words
	if take(content, "extends", &presets) != nil {
		return r.at("extends").fault("takes a list of names")
	}
	var unread []string
	for _, name := range slices.Backward(presets) {
		preset := object{}
		if json.Unmarshal(m.known.Presets[name], &preset) != nil {
			unread = append(unread, name)
		}
		maps.Copy(preset, content)
		content = preset
	}
	r.options = map[string]func(*policy){}
	m.rules = append(m.rules, r)
	for _, name := range unread {
		r.matchers["extends"] = nil // it may have matchers
		if !builtinPreset.MatchString(name) {
			r.fallShort(r.at("extends"), Hold, "this preset is not read, so its holds are unknown")
		} else if !strings.HasPrefix(name, "packages:") && !strings.HasPrefix(name, "monorepo:") {
			m.leaveOut(r, r.at("extends"), name)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(content)) {
		if name, spell := matcherOf(key); name != "" && r.phase == packageRule {
			var texts words
			if take(content, key, &texts) != nil {
				name, texts = key+" in this form", nil
			}
			r.matchers[name] = slices.Concat(r.matchers[name], compile(lists.Map(texts, spell)...))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(content)) {
		err := m.readOption(r, key, content[key])
		if _, isMistyped := errors.AsType[*json.UnmarshalTypeError](err); isMistyped {
			return r.at(key).fault("has a value of the wrong type")
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (m *importer) readOption(r *rule, key string, raw json.RawMessage) error {
	if r.phase == topLevel {
		if isKnown, err := m.global.read(key, raw, r.at(key)); isKnown {
			return err
		}
	}
	var child *rule
	_, _, hasReason := m.known.reasonFor(key)
	switch {
	case key == "$schema" || key == "description":
		return nil
	case key == "packageRules":
		return eachEntry(raw, func(i int, entry object) error {
			return m.readRule(entry, r.child(fmt.Sprintf("%s[%d]", key, i), packageRule, ""))
		})
	case key == "customManagers" || key == "regexManagers":
		return eachEntry(raw, func(i int, manager customManager) error {
			manager.place = r.at(fmt.Sprintf("%s[%d]", key, i))
			m.custom = append(m.custom, manager)
			return nil
		})
	case (key == "managerFilePatterns" || key == "fileMatch") && r.phase == managerBlock:
		return m.addFilePatterns(r, object{key: raw})
	case key == "ignoreDeps":
		var names words
		err := json.Unmarshal(raw, &names)
		if len(names) > 0 {
			child = r.child(key, final, "matchDepNames", names...)
			err = m.readRule(object{"enabled": []byte("false")}, child)
		}
		return err
	case slices.Contains(updateTypes[:], key):
		child = r.child(key, updateBlock, "matchUpdateTypes", key)
	case key == "docker": // the older form of a rule for all images
		child = r.child(key, managerBlock, "matchDatasources", key)
	case raw[0] == '{' && !hasReason && r.phase == topLevel:
		child = r.child(key, managerBlock, "matchManagers", managerName(key))
	default:
		return m.readSetting(r, key, raw)
	}
	var block object
	if err := json.Unmarshal(raw, &block); err != nil {
		return err
	}
	return m.readRule(block, child)
}

func managerName(name string) string { return strings.Replace(name, "custom.", "", 1) }

// filePatterns is the files of a manager, in today's form and in the older one.
type filePatterns struct{ ManagerFilePatterns, FileMatch words }

// compile leaves out negated patterns: in Renovate each pattern adds files by itself.
func (f filePatterns) compile() patterns {
	all := compile(slices.Concat(f.ManagerFilePatterns, lists.Map(f.FileMatch, func(expression string) string { return "/" + expression + "/" }))...)
	return slices.DeleteFunc(all, func(p pattern) bool { return p.isNegated })
}

// addFilePatterns adds to a manager's default files, as Renovate does.
func (m *importer) addFilePatterns(r *rule, option object) error {
	var files filePatterns
	err := errors.Join(take(option, "managerFilePatterns", &files.ManagerFilePatterns), take(option, "fileMatch", &files.FileMatch))
	for i, manager := range m.known.Managers {
		if r.matchers["matchManagers"].match(manager.Name) == yes {
			m.known.Managers[i].Files = slices.Concat(manager.Files, files.compile())
		}
	}
	return err
}

func eachEntry[T any](raw json.RawMessage, read func(int, T) error) error {
	var entries []T
	err := json.Unmarshal(raw, &entries)
	for i := 0; i < len(entries) && err == nil; i++ {
		err = read(i, entries[i])
	}
	return err
}

var olderMatcher = regexp.MustCompile(`^(?:(match|exclude)(Package|Dep)|package)(Names|Patterns|Prefixes)$`)

// matcherOf returns today's name of a matcher, and how that spells its patterns. The name is empty for other options.
func matcherOf(key string) (name string, spell func(string) string) {
	parts := olderMatcher.FindStringSubmatch(key)
	if parts == nil {
		name = map[string]string{
			"matchPaths": "matchFileNames", "matchFiles": "matchFileNames", "paths": "matchFileNames", "managers": "matchManagers", "datasources": "matchDatasources",
			"updateTypes": "matchUpdateTypes", "depTypeList": "matchDepTypes", "baseBranchList": "matchBaseBranches", "languages": "matchCategories", "sourceUrlPrefixes": key,
		}[key]
		if name == "" && (strings.HasPrefix(key, "match") || strings.HasPrefix(key, "exclude")) {
			name = key
		}
		if name == "matchManagers" {
			return name, managerName
		}
		return name, func(pattern string) string { return pattern }
	}
	return "match" + cmp.Or(parts[2], "Package") + "Names", func(pattern string) string {
		if pattern != "*" {
			pattern = fmt.Sprintf(map[string]string{"Names": "%s", "Patterns": "/%s/", "Prefixes": "%s{**,*/**}"}[parts[3]], pattern)
		}
		return map[string]string{"exclude": "!"}[parts[1]] + pattern
	}
}

// finishRules puts them in Renovate's order, and notes what the top level cannot keep.
func (m *importer) finishRules() {
	g := &m.global
	if len(g.enabledManagers) > 0 {
		g.enabled = compile(lists.Map(g.enabledManagers, managerName)...)
		m.note(g.places["enabledManagers"], Changed, "the components that none of these reads today are ignored")
	}
	if len(g.includePaths) > 0 {
		m.note(g.places["includePaths"], Changed, "the other files that have pins today are excluded")
	}
	slices.SortStableFunc(m.rules, func(a, b *rule) int { return cmp.Compare(a.phase, b.phase) })
	if len(g.bases) > 0 && compile(g.bases...).match(m.Branch, "$default") != yes {
		m.rules[0].fallShort(g.places["baseBranchPatterns"], Hold, "bumper proposes to the default branch: list others under pullRequests.bases, once each has its own .bumper.yaml")
	} else if len(g.bases) > 1 {
		m.note(g.places["baseBranchPatterns"], Changed, "only the default branch is set up: list others under pullRequests.bases, once each has its own .bumper.yaml")
	}
}
