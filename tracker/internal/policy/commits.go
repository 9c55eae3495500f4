package policy

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/version"
)

// releaseTag leaves out the tags of other things in one repository, such as bundle-v2.1.0.
var releaseTag = regexp.MustCompile(`^v?\d`)

// TagOfCommit returns the version from which a pinned commit goes on, or "" if no tag has the commit.
// comment is the tag that the file claims, if any, and commits has the commit of each tag.
func TagOfCommit(commit, comment string, commits map[string]string) (tag string, isCommentTrue bool) {
	claimed := version.Parse(comment)
	own := tagsAt(commit, claimed, commits)
	if len(own) == 0 {
		return "", false
	}
	best := own[len(own)-1]
	isClaimed := func(tag version.Tag) bool { return version.Same(tag, claimed) }
	if slices.ContainsFunc(own, isClaimed) {
		// A release may have been tagged again under a higher number.
		own = slices.DeleteFunc(own, func(tag version.Tag) bool { return len(tag.Numbers()) != len(claimed.Numbers()) })
		return spelledLike(comment, own[len(own)-1]), true
	}
	// A comment such as v4 stays true of v4.1.0, and its tag is followed unless that lags behind the commit.
	if parts := len(claimed.Numbers()); parts > 0 && parts < len(best.Numbers()) && best.Line(parts) == claimed.Core() {
		number := strings.TrimPrefix(comment, "v")
		tips := tagsAt(cmp.Or(commits["v"+number], commits[number]), claimed, commits)
		if len(tips) > 0 && version.Compare(tips[len(tips)-1], best) >= 0 {
			return comment, true
		}
		return spelledLike(comment, best), true
	}
	return spelledLike(comment, best), false
}

// tagsAt returns the versions of a commit, with the one that says most about it last.
func tagsAt(commit string, claimed version.Tag, commits map[string]string) (tags []version.Tag) {
	for name, at := range commits {
		if at == commit && at != "" && releaseTag.MatchString(name) && version.Parse(name).Versioned() {
			tags = append(tags, version.Parse(name))
		}
	}
	prefer := func(a, b bool) int {
		if a == b {
			return 0
		} else if a {
			return 1
		}
		return -1
	}
	slices.SortFunc(tags, func(a, b version.Tag) int {
		return cmp.Or(
			prefer(a.Flavour() == claimed.Flavour(), b.Flavour() == claimed.Flavour()),
			cmp.Compare(len(a.Numbers()), len(b.Numbers())),
			version.Compare(a, b),
			cmp.Compare(a.String(), b.String()),
		)
	})
	return tags
}

// spelledLike keeps the v of a comment, or its lack of one.
func spelledLike(comment string, tag version.Tag) string {
	number := strings.TrimPrefix(tag.String(), "v")
	switch {
	case comment == "":
		return tag.String()
	case strings.HasPrefix(comment, "v"):
		return "v" + number
	}
	return number
}
