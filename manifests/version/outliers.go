package version

// withoutOutliers keeps those of next, lowest first, that continue the run of releases from current.
func withoutOutliers(current *Tag, next []*Tag) []*Tag {
	const shortestRun = 3 // of a project that has changed to short years, as from 2.1 to 19.1
	previous, kept := current, next[:0]
	for i, tag := range next {
		isAlone := len(next)-i < shortestRun
		if isLeap(previous, tag) || gainsDate(previous, tag) || isAlone && isShortDate(previous, tag) {
			continue
		}
		previous, kept = tag, append(kept, tag)
	}
	return kept
}

// isLeap reports whether tag is too far above the release before it to be of
// the same numbering: 240611 after 8, 99.0.0 after 3.2.1, 20.04.1 after 4.6.0.
// Real projects do skip numbers, as Java's long-term releases 8, 11 and 17 do.
func isLeap(previous, tag *Tag) bool {
	before, after := previous.core[0], tag.core[0]
	switch {
	case tag.scheme != numeric:
		return false
	case tag.isLongNumber():
		return after/4 > before
	case tag.parts == 1:
		return after >= 500 && after/20 > before
	case tag.padded && !previous.padded && after > before+10:
		return true
	}
	return after >= 50 && after/5 > before
}

// isShortDate reports whether tag reads as a year and a month far above the release before it: 21.12.16 after 4.6.0.
func isShortDate(previous, tag *Tag) bool {
	year, month := tag.core[0], tag.core[1]
	return tag.scheme == numeric && year > 15 && year/4 > previous.core[0] && month >= 1 && month <= 12
}

// gainsDate reports whether tag has a date where the release before it counts: 1.3.20240611 after 1.3.0.
func gainsDate(previous, tag *Tag) bool {
	isDate := func(before, after uint64) bool { return after >= 1990_01_01 && before < 1000 }
	for i := range tag.core {
		if isDate(previous.core[i], tag.core[i]) || isDate(previous.counters[i], tag.counters[i]) && !isTimedBuild(previous, tag) {
			return true
		}
	}
	return false
}

// isTimedBuild knows Red Hat's builds, which went from 9.4-949 by 9.4-949.1717074713 to 9.5-1731593028.
func isTimedBuild(previous, tag *Tag) bool {
	return isUnixTime(tag.counters[1]) || isUnixTime(tag.counters[0]) && (tag.parts <= 2 || isUnixTime(previous.counters[1]))
}
