package inventory

import (
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/finish"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/version"
)

var dottedVersion = regexp.MustCompile(`\bv?\d+\.\d(?:[\w.+-]*\w)?`)

// isCommitAlone is true of an action whose commit has no comment in a known form.
func isCommitAlone(pin *claim.Claim) bool {
	return pin.Kind == manifests.Action && len(pin.TagText) == 0
}

// freeCommentEdits renews the tag of such a commit in its line's comment and in a comment on the line
// above. These are free text, so only the very tag that the commit was is taken to be about it.
func freeCommentEdits(pin *claim.Claim, from, to string) (edits []manifests.Edit) {
	own := pin.Line()
	for number := max(1, own.Number-1); number <= own.Number; number++ {
		line := pin.File.Line(number)
		code, comment, _ := strings.Cut(line.Text, "#")
		if number != own.Number && strings.TrimSpace(code) != "" {
			continue
		}
		for _, at := range dottedVersion.FindAllStringIndex(comment, -1) {
			written := comment[at[0]:at[1]]
			if number := version.Bare(written); number == version.Bare(from) && from != to {
				offset := line.Start + len(code) + len("#") + at[0]
				renewed := strings.TrimSuffix(written, number) + version.Bare(to)
				edits = append(edits, finish.NewEdit(pin.File, offset, written, renewed, reason.PinnedVersion))
			}
		}
	}
	return edits
}
