package version

import (
	"slices"
	"strings"
)

// Successors returns the tags that a pin at current could move up to, lowest
// first. They have its scheme, flavour and spelling, unless the list shows that
// the project has changed its spelling.
func Successors(current Tag, tags []string) []Tag {
	if !current.Versioned() {
		return nil
	}
	current, hashes := parseInContext(current, tags)
	list := candidatesFor(&current, tags, hashes)
	list.tellHashesFromBuilds(tags)
	list.keepNumberedFlavour()
	next := list.newer(list.own)
	if shorter := list.shorter(len(next)); len(shorter) > 0 {
		next = append(next, shorter...)
		slices.SortFunc(next, compare)
	}
	next = append(next, list.respelled(next)...)
	next = withoutPreviewTwins(&current, next, tags)
	successors := make([]Tag, len(next))
	for i, tag := range next {
		successors[i] = *tag
	}
	return successors
}

// candidates are a repository's tags of the current tag's scheme and flavour.
type candidates struct {
	current *Tag
	// own are spelt as the current tag is, and other are the rest.
	own, other []*Tag
}

func candidatesFor(current *Tag, tags []string, hashes hashMode) candidates {
	list := candidates{current: current}
	var block []Tag // one allocation for many tags
	for _, text := range tags {
		tag := parse(text, hashes)
		isOwn := tag.spelling() == current.spelling()
		// Earlier versions in the pin's own spelling only tell what its counters are.
		if !tag.isComparableTo(current) || isOwn && current.shape == "" && compareCores(&tag, current) < 0 {
			continue
		}
		if len(block) == cap(block) {
			block = make([]Tag, 0, min(2*cap(block)+4, 256))
		}
		block = append(block, tag)
		if kept := &block[len(block)-1]; isOwn {
			list.own = append(list.own, kept)
		} else {
			list.other = append(list.other, kept)
		}
	}
	return list
}

func (t *Tag) isComparableTo(other *Tag) bool {
	return t.scheme == other.scheme && t.width == other.width && t.flavour == other.flavour
}

type spelling struct {
	shape string
	parts uint8
	v     byte
}

func (t *Tag) spelling() spelling {
	if t.scheme == dated {
		return spelling{t.shape, 1, t.v} // 20240611.1 is only the day's second build
	}
	if strings.Contains(t.shape, versionMark+"_#") {
		return spelling{t.shape, 1, t.v} // Java leaves out final zeros: 21_35, 21.0.5_11, 21.0.5.1_1
	}
	return spelling{t.shape, t.parts, t.v}
}

// newer returns those of tags that are releases after the current one, in order.
func (r *candidates) newer(tags []*Tag) []*Tag {
	previews := r.previewLines()
	var next []*Tag
	for _, tag := range tags {
		if compareBuilds(tag, r.current) > 0 && (tag.parts > 2 || !previews[tag.core]) {
			next = append(next, tag)
		}
	}
	slices.SortFunc(next, compare)
	return withoutOutliers(r.current, r.oneSpellingEach(r.withoutPrereleases(next)))
}

// previewLines finds each floating tag, such as 3.0, whose longer tags are all pre-releases.
func (r *candidates) previewLines() map[[4]uint64]bool {
	if r.current.parts > 2 {
		return nil
	}
	previews := map[[4]uint64]bool{}
	for _, tag := range r.other {
		if tag.parts > r.current.parts {
			var line [4]uint64
			copy(line[:r.current.parts], tag.core[:])
			if preview, seen := previews[line]; preview || !seen {
				previews[line] = tag.stage != final
			}
		}
	}
	if _, floats := previews[r.current.core]; !floats {
		return nil // the repository does not have long tags for all its releases
	}
	return previews
}

// withoutPrereleases lets a pre-release pin go to later builds of its own
// version, and to other pre-releases only while no release has come.
func (r *candidates) withoutPrereleases(next []*Tag) []*Tag {
	released := slices.ContainsFunc(next, func(tag *Tag) bool { return tag.stage == final })
	return slices.DeleteFunc(next, func(tag *Tag) bool {
		return tag.stage != final && (tag.stage < r.current.stage || released && compareCores(tag, r.current) != 0)
	})
}

// oneSpellingEach chooses between 2024.02.05 and 2024.2.5.
func (r *candidates) oneSpellingEach(next []*Tag) []*Tag {
	kept := next[:0]
	for _, tag := range next {
		switch last := len(kept) - 1; {
		case last < 0 || compareBuilds(kept[last], tag) != 0:
			kept = append(kept, tag)
		case tag.padded == r.current.padded:
			kept[last] = tag
		}
	}
	return kept
}
