package charts

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// maxSuccessors bounds the keys whose new name is sought, since each is compared with all the chart's keys.
const maxSuccessors = 200

// successors has what a step's searches for new names share.
type successors struct {
	// candidates are the keys of the new chart.
	candidates func() [][]string
	// found has each result by the old key, and words what wordsOf gave for each name.
	found, words map[string][]string
}

func newSuccessors(to *Chart) successors {
	return successors{sync.OnceValue(to.allKeys), map[string][]string{}, map[string][]string{}}
}

// successorBelow returns the likely new key of a value at or below one that is gone.
func (s step) successorBelow(gone, key []string) []string {
	if moved := s.successor(gone); moved != nil && s.to.has(child(moved, key[len(gone):]...)) {
		return child(moved, key[len(gone):]...)
	}
	return s.successor(key)
}

// successor returns the key of the new chart that has most in common with an old one,
// unless that is little, or another has as much.
func (s step) successor(key []string) (best []string) {
	if found, isKnown := s.found[dotted(key)]; isKnown || len(s.found) == maxSuccessors {
		return found
	}
	const enough = 4
	most := enough - 0.01
	for _, candidate := range s.candidates() {
		// A key that both charts have counts only if the old one has moved below it, as to global.
		isMove := len(candidate) > len(key) && commonEnd(candidate, key) == len(key) && candidate[0] == "global"
		if s.from.has(candidate) && !isMove || s.isAnothers(key, candidate) {
			continue
		}
		if score := s.likeness(key, candidate); score > most {
			best, most = candidate, score
		} else if score == most {
			best = nil
		}
	}
	s.found[dotted(key)] = best
	return best
}

// isAnothers is true of a key in the block of another program, where most names recur.
func (s step) isAnothers(old, candidate []string) bool {
	isBlock := len(candidate) > 1 && candidate[0] != "global" && (s.from.has(candidate[:1]) || s.to.inSubchart(candidate))
	return isBlock && len(old) > 1 && overlap(s.wordsOf(old[:1]), s.wordsOf(candidate)) == 0 && commonEnd(old, candidate) < len(candidate)
}

// allKeys returns the keys that the chart names, each once.
func (c *Chart) allKeys() [][]string {
	all := maps.Clone(c.keys)
	visit(c.defaults, nil, func(key []string, _ any) {
		if len(key) > 0 && c.has(key) {
			all[dotted(key)] = key
		}
	})
	return slices.Collect(maps.Values(all))
}

// commonNames say nothing of what a key is for.
var commonNames = []string{"enabled", "create", "name", "type", "annotations", "labels"}

func (s step) likeness(old, candidate []string) (score float64) {
	add := func(points float64, applies bool) {
		if applies {
			score += points
		}
	}
	before, after := at(s.from.defaults, old...), at(s.to.defaults, candidate...)
	_, isSwitch := before.(bool)
	isEqual := !isEmpty(before) && !isSwitch && same(before, after)
	add(1, isEqual)
	add(1, isEqual && len(spell(before)) > 1)
	add(-1, shapeOf(before) == single && shapeOf(after) != single && !isEmpty(after))
	add(3, s.from.comments[dotted(old)] != "" && s.from.comments[dotted(old)] == s.to.comments[dotted(candidate)])
	add(2, slices.ContainsFunc(s.from.lines[dotted(old)], func(line string) bool { return slices.Contains(s.to.lines[dotted(candidate)], line) }))

	shared := 0
	for shared < min(len(old), len(candidate))-1 && old[shared] == candidate[shared] {
		shared++
	}
	isSibling := shared == len(old)-1 && shared == len(candidate)-1
	add(1, isSibling || shared > 0)
	add(2, isSibling && s.isOnlyNewKey(candidate))
	end := commonEnd(old, candidate)
	add(2, end > 0 && !slices.Contains(commonNames, last(old)))
	add(1, end > 1 || end == len(old)-shared)
	return score + 4*overlap(s.wordsOf(old[shared:]), s.wordsOf(candidate[shared:])) + 3*overlap(keysOf(mappingOf(before)), keysOf(mappingOf(after)))
}

func (s step) isOnlyNewKey(key []string) bool {
	parent := key[:len(key)-1]
	for name := range mappingOf(at(s.to.defaults, parent...)) {
		if name != last(key) && !s.from.has(child(parent, name)) {
			return false
		}
	}
	return true
}

func commonEnd(a, b []string) (n int) {
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

var word = regexp.MustCompile(`[A-Z]?[a-z0-9]+|[A-Z]+`)

// wordsOf returns the distinct words of a key, in the singular.
func (s successors) wordsOf(key []string) []string {
	name := dotted(key)
	if known, isKnown := s.words[name]; isKnown {
		return known
	}
	all := word.FindAllString(name, -1)
	for i := range all {
		all[i] = strings.TrimSuffix(strings.ToLower(all[i]), "s")
	}
	slices.Sort(all)
	s.words[name] = slices.Compact(all)
	return s.words[name]
}

// overlap is the share of two sorted sets that both have.
func overlap(a, b []string) float64 {
	shared := 0
	for _, item := range a {
		if _, found := slices.BinarySearch(b, item); found {
			shared++
		}
	}
	return float64(shared) / float64(max(1, len(a)+len(b)-shared))
}
