package reconcile

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
)

// LostMarker is true of a closed pull request whose description someone replaced.
func (p Pull) LostMarker() bool {
	return p.State != forge.Open && errors.Is(p.Unreadable, marker.ErrNoMarker)
}

// ProposedBy returns the members that a pull request's title and commit speak of.
func (o *Offer) ProposedBy(title, message, recipe string) (members []marker.Member) {
	isSameCommit := marker.EditsOf(message) == o.fingerprintEdits(recipe)
	text := title + "\n" + message
	words := tagWord.FindAllString(text, -1)
	isNamedFrom := func(s Candidate) bool { return slices.Contains(words, s.From) }
	// The pull request may have been for only one of several old tags.
	namesOldTags := o.hasSeveralOldTags() && slices.ContainsFunc(o.Steps, isNamedFrom)
	for _, s := range o.Steps {
		if namesOldTags && !isSameCommit && !isNamedFrom(s) {
			continue
		}
		statesStep := func(line string) bool {
			isNamed := o.Group == "" || strings.Contains(line, s.Name) || strings.Contains(line, path.Base(s.Keys[0].Upstream))
			return isNamed && slices.Contains(tagWord.FindAllString(line, -1), s.To)
		}
		lacksDigest := s.Content != "" && !strings.Contains(text, marker.Digests(s.bump)[0])
		if isSameCommit || !lacksDigest && slices.ContainsFunc(marker.SplitLines(text), statesStep) {
			members = append(members, s.Member)
		}
	}
	return members
}

var (
	// branchCounter ends the name of a branch whose first name was taken.
	branchCounter = regexp.MustCompile(`-\d{1,3}$`)
	tagWord       = regexp.MustCompile(`[\w.+:-]*\w`)
)

// HadBranch reports whether an earlier pull request for the offer's components may have come from a branch.
func (o *Offer) HadBranch(branch string) bool {
	isBranch := func(name string) bool { return branch == name || branchCounter.ReplaceAllString(branch, "") == name }
	return isBranch(o.branch) || o.hasSeveralOldTags() && slices.ContainsFunc(o.ownBranches, isBranch)
}
