package formats

import (
	"regexp"

	"github.com/bumper/bumper/manifests"

	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/values"
)

var (
	actionUse = regexp.MustCompile(`^([\w.-]+/[\w.-]+)(?:/[^@]*)?@(?:([0-9a-f]{40})|(v?\d[\w.+-]*))$`)
	// actionComment names the tag of a commit, as Dependabot, Renovate and pinning tools write it.
	actionComment = regexp.MustCompile(`^["']?\s+#\s*(?:\S*[=@]\s*)?(v?\d[\w.+-]*)`)
)

// findActions reads the actions and workflows that a workflow uses, by tag or by commit.
func findActions(f *fileScan) {
	for _, node := range f.nodes {
		if !node.Is("uses") || node.Under("jobs", "runs") == nil {
			continue
		}
		match := actionUse.FindStringSubmatchIndex(node.Value)
		if match == nil {
			continue
		}
		span := func(start, end int) values.Text { return values.Written(f.file, start, end) }
		// The repository may be private, or on the forge's own server.
		pin := Pin{Kind: manifests.Action, Upstream: "github.com/" + node.Value[match[2]:match[3]], Name: node.Value[match[2]:match[3]], IsGuess: true}
		if match[6] >= 0 {
			pin.setTag(span(node.Offset+match[6], node.Offset+match[7]))
		} else {
			end, line := node.Offset+match[5], f.file.LineAt(node.Offset)
			pin.DigestText = span(node.Offset+match[4], end)
			pin.Digest = pin.DigestText.String()
			if tag := actionComment.FindStringSubmatchIndex(line.Text[end-line.Start:]); tag != nil {
				pin.setTag(span(end+tag[2], end+tag[3]))
			} else {
				pin.skip(reason.CommitAlone)
			}
		}
		if naming.IsOnTheSide(f.file.Path) {
			pin.skip(reason.OnTheSide)
		}
		f.claim(node)
		f.add(pin, node.Offset)
	}
}
