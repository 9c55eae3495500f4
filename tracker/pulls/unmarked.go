package pulls

import (
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/forge"
)

var (
	// branchCounter ends the name of a branch whose first name was taken.
	branchCounter = regexp.MustCompile(`-\d{1,3}$`)
	tagWord       = regexp.MustCompile(`[\w.+:-]*\w`)
)

// lostMarker is true of a closed pull request whose description someone replaced.
func (p pull) lostMarker() bool {
	return p.state != forge.Open && errors.Is(p.unreadable, errNoMarker)
}

// inferMarkers works out, in memory, which steps such pull requests proposed. The
// branch names the component, and the title or the commit names the version.
func (r *run) inferMarkers(ctx context.Context, b *base, pulls []pull) {
	for i, p := range pulls {
		if !p.lostMarker() {
			continue
		}
		for _, o := range gather(b.target, b.steps) {
			if o.branch == branchCounter.ReplaceAllString(p.branch, "") {
				mark := &pulls[i].body.marker
				mark.Track, mark.Members = o.track, append(mark.Members, o.proposedBy(p.title, r.messageOf(ctx, p.commit), b.recipe)...)
			}
		}
	}
}

// messageOf is empty for a commit that the forge no longer has.
func (r *run) messageOf(ctx context.Context, commit string) string {
	found, err := r.git.Commits(ctx, commit)
	if err != nil && r.git.Fetch(ctx, r.upstream, commit) == nil {
		found, err = r.git.Commits(ctx, commit)
	}
	if err != nil {
		return ""
	}
	return found[0].Message
}

// proposedBy returns the members that a pull request's title and commit speak of.
func (o *offer) proposedBy(title, message, recipe string) (members []member) {
	isSameCommit := editsOf(message) == o.fingerprintEdits(recipe)
	text := title + "\n" + message
	for _, s := range o.steps {
		statesStep := func(line string) bool {
			isNamed := o.group == "" || strings.Contains(line, s.Name) || strings.Contains(line, path.Base(s.Keys[0].Image))
			return isNamed && slices.Contains(tagWord.FindAllString(line, -1), s.To)
		}
		lacksDigest := s.Content != "" && !strings.Contains(text, digests(s.bump)[0])
		if isSameCommit || !lacksDigest && slices.ContainsFunc(splitLines(text), statesStep) {
			members = append(members, s.member)
		}
	}
	return members
}
