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
	phase     phase
	isImplied bool // by a preset that is not read, which has its own note
	matchers  map[string]words
	options   map[string]func(*policy)
}

// global is the options that only the top level has.
type global struct {
	ignorePaths, includePaths, enabledManagers, trailers, bases words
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
func (r *rule) child(key string, phase phase, matcher string, patterns ...string) *rule {
	child := &rule{place: r.at(key), phase: phase, matchers: map[string]words{}}
	maps.Copy(child.matchers, r.matchers)
	if outer, isSet := r.matchers[matcher]; isSet && matchList(outer, patterns...) != yes {
		patterns = nil
	}
	if matcher != "" {
		child.matchers[matcher] = patterns
	}
	return child
}

func (m *importer) readRule(content object, r *rule) error {
	var presets words
	if take(content, "extends", &presets) != nil {
		return r.at("extends").fault("takes a list of names")
	}
	for _, name := range slices.Backward(presets) {
		preset := object{}
		if json.Unmarshal(m.known.Presets[name], &preset) != nil {
			r.matchers["extends"] = presets // it may hold matchers
		}
		maps.Copy(preset, content)
		content = preset
	}
	r.options = map[string]func(*policy){}
	m.rules = append(m.rules, r)
	for _, key := range slices.Sorted(maps.Keys(content)) {
		if name, spell := matcherOf(key); name != "" && r.phase == packageRule {
			var patterns words
			if take(content, key, &patterns) != nil {
				name, patterns = key+" in this form", nil
			}
			r.matchers[name] = slices.Concat(r.matchers[name], each(patterns, spell))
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
		child = r.child(key, managerBlock, "matchManagers", key)
	default:
		return m.readSetting(r, key, raw)
	}
	var block object
	if err := json.Unmarshal(raw, &block); err != nil {
		return err
	}
	return m.readRule(block, child)
}

func eachEntry[T any](raw json.RawMessage, read func(int, T) error) error {
	var entries []T
	err := json.Unmarshal(raw, &entries)
	for i := 0; i < len(entries) && err == nil; i++ {
		err = read(i, entries[i])
	}
	return err
}

func each[T, U any](items []T, f func(T) U) (results []U) {
	for _, item := range items {
		results = append(results, f(item))
	}
	return results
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
	g.enabledManagers = each(g.enabledManagers, managerName)
	if len(g.enabledManagers) > 0 {
		m.note(g.places["enabledManagers"], Changed, "the components that none of these reads today are ignored")
	}
	if len(g.includePaths) > 0 {
		m.note(g.places["includePaths"], Changed, "the other files that have pins today are excluded")
	}
	slices.SortStableFunc(m.rules, func(a, b *rule) int { return cmp.Compare(a.phase, b.phase) })
	if len(g.bases) > 0 && matchList(g.bases, m.Branch, "$default") != yes {
		m.note(g.places["baseBranchPatterns"], Hold, "bumper proposes to the default branch: list others under pullRequests.bases, once each has its own .bumper.yaml")
	} else if len(g.bases) > 1 {
		m.note(g.places["baseBranchPatterns"], Changed, "only the default branch is set up: list others under pullRequests.bases, once each has its own .bumper.yaml")
	}
}
