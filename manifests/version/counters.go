package version

import (
	"regexp"
	"slices"
)

// knownCounter matches the shapes of 1.2-r9, 1.2-gke.9 and pg16.9-ts1.2.
var knownCounter = regexp.MustCompile(`(-r|[a-z]\.)#$|\d\.#`)

// keepNumberedFlavour drops the tags with another number where the current tag's,
// such as the 17 of 2.1-17 or 2.1-foo17, turns out to be a flavour and no counter.
func (r *candidates) keepNumberedFlavour() {
	for i, number := range r.current.counters {
		// Four digits can be a release of Windows, but after a date they are the time of day.
		if number > 0 && number < 10000 && r.current.scheme != dated && r.isFlavour(i) && !knownCounter.MatchString(r.current.shape) {
			r.own = slices.DeleteFunc(r.own, func(tag *Tag) bool { return tag.counters[i] != number })
		}
	}
}

// isFlavour tests the current tag's i-th counter. A counter either starts again
// near zero or never repeats; a flavour's number is never so low, and recurs
// from version to version side by side with another.
func (r *candidates) isFlavour(i int) bool {
	number, needed := r.current.counters[i], 1
	recurrences := map[uint64]int{}
	for _, tag := range r.own {
		other := tag.counters[i]
		if other <= 2 {
			return false
		}
		if other == number+1 || other == number-1 {
			needed = 2 // neighbours may be counters whose early builds were pruned
		}
		if compareCores(tag, r.current) != 0 {
			recurrences[other]++
		}
	}
	return recurrences[number] >= needed && slices.ContainsFunc(r.own, func(tag *Tag) bool {
		return compareCores(tag, r.current) == 0 && tag.counters[i] != number && recurrences[tag.counters[i]] >= needed
	})
}
