package version

import "slices"

// shorter returns the later releases that have one part less, where the current
// tag is one of a few fixes with an extra part: pause went 3.3, 3.4.1, 3.5.
// They must far outnumber the long tags, which floating tags such as 3.4 never do.
func (r *candidates) shorter(ownReleases int) []*Tag {
	wanted := r.current.spelling()
	if wanted.parts--; wanted.parts < 2 {
		return nil
	}
	var tags []*Tag
	for _, tag := range r.other {
		switch {
		case tag.spelling() != wanted:
		case comesAfter(tag, r.current):
			tags = append(tags, tag)
		case tag.parts == 2 && tag.Line(2) == r.current.Line(2):
			return nil // it floats over the current tag
		}
	}
	if tags = r.newer(tags); len(tags) < 4 || len(tags) <= 3*ownReleases {
		return nil
	}
	return tags
}

// respelled returns the releases that came, in a new spelling, after the last
// of the current spelling. own has the current spelling's newer tags.
func (r *candidates) respelled(own []*Tag) []*Tag {
	last := r.current
	if len(own) > 0 {
		last = own[len(own)-1]
	}
	later := map[spelling][]*Tag{}
	for _, tag := range r.other {
		if r.mayRespell(tag) && comesAfter(tag, last) {
			later[tag.spelling()] = append(later[tag.spelling()], tag)
		}
	}
	var best []*Tag
	for _, tags := range later {
		from := candidates{current: last}
		if tags = from.newer(tags); r.hasChanged(last, tags) && isBetterSpelling(tags, best) {
			best = tags
		}
	}
	return best
}

// mayRespell allows a v or a plain counter to come or go. A version may gain a
// third part, but not where the short tag floats over longer ones.
func (r *candidates) mayRespell(tag *Tag) bool {
	from, to := r.current.parts, tag.parts
	return (from == to || from == 2 && to == 3) && countersAreSmall(tag)
}

// countersAreSmall tells a rebuild counter from the date of a nightly build.
func countersAreSmall(tag *Tag) bool { return slices.Max(tag.counters[:]) < 1000 }

// comesAfter compares the parts that both tags have.
func comesAfter(tag, last *Tag) bool {
	parts := min(tag.parts, last.parts)
	order := slices.Compare(tag.core[:parts], last.core[:parts])
	return order > 0 || order == 0 && tag.parts >= last.parts && tag.stage == final && last.stage != final
}

// hasChanged reports whether tags show the project's new spelling. One
// release may be a mistake, or a release whose other tags are not pushed yet.
func (r *candidates) hasChanged(last *Tag, tags []*Tag) bool {
	if len(tags) == 0 {
		return false
	}
	if last.stage != final && tags[0].stage == final && compareCores(tags[0], last) == 0 && last.parts < tags[0].parts {
		return true // 2.0.0 is the final of 2.0-rc1
	}
	releases := len(slices.CompactFunc(slices.Clone(tags), func(a, b *Tag) bool { return compareCores(a, b) == 0 }))
	sideBySide := slices.ContainsFunc(r.other, func(tag *Tag) bool {
		parts := min(tag.parts, last.parts)
		return tag.spelling() == tags[0].spelling() && slices.Equal(tag.core[:parts], last.core[:parts]) && compareBuilds(tag, tags[0]) != 0
	})
	if tags[0].parts != last.parts {
		return releases >= 3 && !sideBySide && last == r.current
	}
	return releases >= 2 || last == r.current && !sideBySide
}

// isBetterSpelling prefers the spelling that reaches furthest, then the one in most use.
func isBetterSpelling(tags, best []*Tag) bool {
	if best == nil {
		return true
	}
	newest, rival := tags[len(tags)-1], best[len(best)-1]
	if order := compareCores(newest, rival); order != 0 {
		return order > 0
	}
	return len(tags) > len(best) || len(tags) == len(best) && newest.text < rival.text
}
