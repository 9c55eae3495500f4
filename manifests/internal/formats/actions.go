package formats

import (
	"cmp"
	"regexp"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/values"
)

const commitLength = 40

var (
	// actionUse has the host, the repository and the reference. Only Gitea and Forgejo allow a host.
	actionUse = regexp.MustCompile(`^(?:https://([\w.-]+)/)?([\w.-]+/[\w.-]+?)(?:\.git)?(?:/[^@]*)?@([0-9a-f]{40}|v?\d[\w.+-]*)$`)
	commitID  = regexp.MustCompile(`^[0-9a-f]{40}$`)
	// commitComment names the tag of a commit, as Dependabot, Renovate, pre-commit and pinning tools write it.
	commitComment = regexp.MustCompile(`^["']?\s+#\s*(?:\S*[=@]\s*|frozen:\s*)?((?:v\d|\d+\.\d)[\w.+-]*|\d+$)`)
)

// findActions reads the actions and workflows that a workflow uses, and pre-commit's frozen hooks.
func findActions(f *fileScan) {
	for _, node := range f.nodes {
		var pin Pin
		var ok bool
		switch {
		case node.Is("uses") && node.Under("jobs", "runs") != nil:
			pin, ok = f.usedAction(node)
		case node.Is("rev") && node.Under("repos") != nil:
			pin, ok = f.frozenHook(node)
		}
		if !ok {
			continue
		}
		// The repository may be private, or on the forge's own server.
		pin.Kind, pin.IsGuess = manifests.Action, true
		if naming.IsOnTheSide(f.file.Path) {
			pin.skip(reason.OnTheSide)
		}
		f.claim(node)
		f.add(pin, node.Offset)
	}
}

func (f *fileScan) usedAction(uses *outline.Node) (Pin, bool) {
	match := actionUse.FindStringSubmatch(uses.Value)
	if match == nil {
		return Pin{}, false
	}
	host, name, reference := cmp.Or(match[1], "github.com"), match[2], match[3]
	pin := Pin{Upstream: host + "/" + name, Name: name}
	start := uses.Offset + len(uses.Value) - len(reference)
	if commitID.MatchString(reference) {
		f.setCommit(&pin, start)
	} else {
		pin.setTag(values.Written(f.file, start, start+len(reference)))
	}
	return pin, true
}

// frozenHook reads what `pre-commit autoupdate --freeze` writes. A hook at a tag is a git source.
func (f *fileScan) frozenHook(rev *outline.Node) (Pin, bool) {
	url := gitURL.FindStringSubmatch(rev.Parent.Get("repo").Text())
	if url == nil || !commitID.MatchString(rev.Value) {
		return Pin{}, false
	}
	pin := Pin{Upstream: url[1] + "/" + url[2], Name: url[2]}
	f.setCommit(&pin, rev.Offset)
	return pin, pin.Tag != ""
}

// setCommit reads the commit at an offset, and the tag that its comment claims for it, if any.
func (f *fileScan) setCommit(pin *Pin, offset int) {
	end, line := offset+commitLength, f.file.LineAt(offset)
	pin.DigestText = values.Written(f.file, offset, end)
	pin.Digest = pin.DigestText.String()
	if tag := commitComment.FindStringSubmatchIndex(line.Text[end-line.Start:]); tag != nil {
		pin.setTag(values.Written(f.file, end+tag[2], end+tag[3]))
	}
}
