package evidence

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/proposal/notes"
)

// maxNotesSize is the most that GitHub stores for one release, in bytes.
const maxNotesSize = 125_000

// Notes is what upstream says of the versions that a bump crosses.
type Notes struct {
	SourceURL  string
	CompareURL string
	Releases   []Release // newest first
	Alerts     []Alert
	CVEs       []string
}

// Release is one version that a bump crosses.
type Release struct {
	Tag, URL, Body string
}

type taggedRelease struct {
	notes.Release
	gitTag
}

// fill adds the releases that the bump crosses. It returns why any are missing, for the reviewer.
func (n *Notes) fill(bump model.Bump, upstream config.ReleaseNotes, all []notes.Release) (problem string) {
	noRelease := upstream.Repository + " has no release for " + bump.To
	from, fromOK := parseTag(bump.From)
	to, toOK := parseTag(bump.To)
	if !fromOK || !toOK {
		return noRelease
	}
	series := findSeries(bump, upstream, from, to, all)
	if len(series) == 0 {
		return noRelease
	}
	from, to = from.asSpelledIn(series), to.asSpelledIn(series)
	if from.compare(to) == 0 {
		return "none, since this is another build of the same upstream version"
	}
	for _, release := range crossed(series, from, to) {
		n.add(release.Release)
	}
	n.CVEs = lists.Union(n.CVEs)
	newest, found := find(series, to)
	if !found {
		return noRelease
	}
	// A project that has not always published releases has the tag all the same.
	oldTag := newest.prefix + newest.v + from.core + from.suffix
	if oldest, found := find(series, from); found {
		oldTag = oldest.Tag
	}
	n.CompareURL = n.compareURL(oldTag, newest.Tag)
	return ""
}

// covers reports whether the newest releases of a project hold all that a bump crosses. A later
// line may have begun before the pinned patch came out, but not before the pinned line did.
func covers(newest []notes.Release, bump model.Bump, upstream config.ReleaseNotes) bool {
	from, fromOK := parseTag(bump.From)
	to, toOK := parseTag(bump.To)
	if !fromOK || !toOK {
		return len(newest) > 0
	}
	series := findSeries(bump, upstream, from, to, newest)
	switch old, next := version.Parse(from.core), version.Parse(to.core); {
	case old.Line(1) != next.Line(1):
		from.core = old.Line(1) + ".0.0"
	case old.Line(2) != next.Line(2):
		from.core = old.Line(2) + ".0"
	}
	_, hasOldest := find(series, from.asSpelledIn(series))
	_, hasNewest := find(series, to.asSpelledIn(series))
	return hasOldest && hasNewest
}

// compareURL and releaseURL take a source outside GitHub for one on GitLab: no other has notes.
func (n *Notes) compareURL(from, to string) string {
	if strings.HasPrefix(n.SourceURL, gitHub) {
		return n.SourceURL + "/compare/" + from + "..." + to
	}
	return n.SourceURL + "/-/compare/" + from + "..." + to
}

func (n *Notes) releaseURL(tag string) string {
	if strings.HasPrefix(n.SourceURL, gitHub) {
		return n.SourceURL + "/releases/tag/" + tag
	}
	return n.SourceURL + "/-/releases/" + url.PathEscape(tag)
}

func (n *Notes) add(release notes.Release) {
	body := strings.ToValidUTF8(release.Body[:min(len(release.Body), maxNotesSize)], "")
	n.Releases = append(n.Releases, Release{release.Tag, n.releaseURL(release.Tag), body})
	n.CVEs = append(n.CVEs, lists.Map(cveID.FindAllString(body, -1), strings.ToUpper)...)
	for _, text := range findAlerts(body) {
		// A change that was backported is in the notes of several versions.
		if !slices.ContainsFunc(n.Alerts, func(a Alert) bool { return a.Text == text }) {
			n.Alerts = append(n.Alerts, Alert{Tag: release.Tag, Text: text})
		}
	}
}

// findSeries picks the component's releases out of a repository that may
// release several things, each under a prefix.
func findSeries(bump model.Bump, upstream config.ReleaseNotes, from, to gitTag, all []notes.Release) []taggedRelease {
	if upstream.TagPrefix != "" {
		return withPrefix(all, upstream.TagPrefix)
	}
	for _, prefix := range likelyPrefixes(bump, to) {
		series := withPrefix(all, prefix)
		_, hasOld := find(series, from.asSpelledIn(series))
		_, hasNew := find(series, to.asSpelledIn(series))
		// Unprefixed tags in a chart's repository are its application's, unless both chart versions are among them.
		doubtful := bump.Kind == manifests.Chart && prefix == ""
		if doubtful && !mayNumberChart(bump, upstream.Repository) {
			continue
		}
		if hasOld && hasNew || !doubtful && (hasOld || hasNew) {
			return series
		}
	}
	return nil
}

func withPrefix(all []notes.Release, prefix string) []taggedRelease {
	var series []taggedRelease
	for _, release := range all {
		rest, prefixed := strings.CutPrefix(release.Tag, prefix)
		if !prefixed {
			continue
		}
		if tag, ok := parseTag(rest); ok && tag.prefix == "" {
			tag.prefix = prefix
			series = append(series, taggedRelease{release, tag})
		}
	}
	return series
}

func likelyPrefixes(bump model.Bump, to gitTag) []string {
	if bump.Kind == manifests.Release || bump.Kind == manifests.Action {
		if len(bump.Pins) > 0 {
			to.prefix = bump.Pins[0].TagPrefix + to.prefix
		}
		return []string{to.prefix}
	}
	var prefixes []string
	for _, image := range bump.Upstreams {
		name := path.Base(image.Name)
		if bump.Kind == manifests.Chart {
			prefixes = append(prefixes, name+"-helm-chart-", name+"-chart-", "helm-chart-", "chart-", "helm-")
		}
		prefixes = append(prefixes, name+"-", name+"/", name+"@")
	}
	return append(prefixes, to.prefix, "")
}

func find(series []taggedRelease, tag gitTag) (taggedRelease, bool) {
	i := slices.IndexFunc(series, func(r taggedRelease) bool { return r.compare(tag) == 0 })
	if i < 0 {
		return taggedRelease{}, false
	}
	return series[i], true
}

// crossed leaves out pre-releases, whose notes the final release repeats,
// unless the bump ends on one of them.
func crossed(series []taggedRelease, from, to gitTag) []taggedRelease {
	between := slices.DeleteFunc(slices.Clone(series), func(r taggedRelease) bool {
		wanted := r.suffix == "" || r.shape() == to.shape()
		if r.isPrerelease() {
			wanted = to.isPrerelease() && r.core == to.core
		}
		return !wanted || r.compare(from) <= 0 || r.compare(to) > 0
	})
	slices.SortFunc(between, func(a, b taggedRelease) int {
		return cmp.Or(b.compare(a.gitTag), cmp.Compare(a.Tag, b.Tag))
	})
	return between
}
