package evidence

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/version"
)

// gitTag is a tag taken apart so that a registry's spelling of a version can be
// matched with a git repository's: 3.5.10-0 with v3.5.10.
type gitTag struct {
	prefix string // "cluster-autoscaler-", without any "v"
	v      string
	core   string // "1.26.8"
	suffix string // "-rc.1", with "-" for a "+", which registries do not allow
}

var (
	tagParts   = regexp.MustCompile(`^(|.*?[-/@_.])([vV]?)(\d+(?:\.\d+)*)((?:\D.*)?)$`)
	dottedTag  = regexp.MustCompile(`^(|.*?[-/@_])([vV]?)(\d+(?:\.\d+)+)((?:\D.*)?)$`)
	prerelease = regexp.MustCompile(`(?i)^[-._]?(?:alpha|beta|rc|pre|dev)[-.]?\d*`)
	finalZeros = regexp.MustCompile(`(?:\.0)+$`)
	digits     = regexp.MustCompile(`\d+`)
)

func parseTag(tag string) (gitTag, bool) {
	match := dottedTag.FindStringSubmatch(tag)
	if match == nil {
		match = tagParts.FindStringSubmatch(tag)
	}
	if match == nil {
		return gitTag{}, false
	}
	return gitTag{match[1], match[2], match[3], strings.ReplaceAll(match[4], "+", "-")}, true
}

// shape is the suffix without its numbers.
func (t gitTag) shape() string {
	return digits.ReplaceAllString(t.suffix, "0")
}

func (t gitTag) isPrerelease() bool {
	return prerelease.MatchString(t.suffix)
}

// asSpelledIn drops the parts of the suffix that no release has, such as a
// flavour or a rebuild counter.
func (t gitTag) asSpelledIn(releases []taggedRelease) gitTag {
	keep := len(prerelease.FindString(t.suffix))
	for len(t.suffix) > keep {
		shape := t.shape()
		if slices.ContainsFunc(releases, func(r taggedRelease) bool { return r.shape() == shape }) {
			break
		}
		t.suffix = t.suffix[:max(strings.LastIndexAny(t.suffix, "-_"), keep)]
	}
	return t
}

// compare takes 1.2 and 1.2.0 for one version, since an image may drop the zero.
func (t gitTag) compare(other gitTag) int {
	if t.suffix == other.suffix && finalZeros.ReplaceAllString(t.core, "") == finalZeros.ReplaceAllString(other.core, "") {
		return 0
	}
	return version.Compare(version.Parse(t.core+t.suffix), version.Parse(other.core+other.suffix))
}
