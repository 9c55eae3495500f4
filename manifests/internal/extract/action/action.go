// Package action reads the actions and workflows that a workflow uses, and pre-commit's frozen hooks.
package action

import (
	"cmp"
	"regexp"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/outline"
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

// Extractor reads uses and rev, by tag or by commit.
func Extractor() extract.Extractor {
	wants := func(file *extract.Candidate) bool { return file.IsYAML() && file.HasAny("uses:", "frozen:") }
	return extract.Extractor{Name: "action", Basis: claim.ByFormat, Wants: wants, InNodes: find}
}

func find(f *extract.File) {
	for _, node := range f.Nodes {
		var c claim.Claim
		var ok bool
		switch {
		case node.Is("uses") && node.Under("jobs", "runs") != nil:
			c, ok = usedAction(f, node)
		case node.Is("rev") && node.Under("repos") != nil:
			c, ok = frozenHook(f, node)
		}
		if !ok {
			continue
		}
		// The repository may be private, or on the forge's own server.
		c.Kind, c.IsGuess = manifests.Action, true
		f.Reads(node)
		f.Add(c, node.Offset)
	}
}

func usedAction(f *extract.File, uses *outline.Node) (claim.Claim, bool) {
	match := actionUse.FindStringSubmatch(uses.Value)
	if match == nil {
		return claim.Claim{}, false
	}
	host, name, reference := cmp.Or(match[1], "github.com"), match[2], match[3]
	c := claim.Claim{Upstream: host + "/" + name, Name: name}
	start := uses.Offset + len(uses.Value) - len(reference)
	if commitID.MatchString(reference) {
		setCommit(f, &c, start)
	} else {
		c.SetTag(values.Written(f.Source, start, start+len(reference)))
	}
	return c, true
}

// frozenHook reads what `pre-commit autoupdate --freeze` writes. A hook at a tag is a git source.
func frozenHook(f *extract.File, rev *outline.Node) (claim.Claim, bool) {
	remote, ok := claim.ParseRemote(rev.Parent.Get("repo").Text())
	if !ok || !commitID.MatchString(rev.Value) {
		return claim.Claim{}, false
	}
	c := claim.Claim{Upstream: remote.String(), Name: remote.Path}
	setCommit(f, &c, rev.Offset)
	return c, c.Tag != ""
}

// setCommit reads the commit at an offset, and the tag that its comment claims for it, if any.
func setCommit(f *extract.File, c *claim.Claim, offset int) {
	end, line := offset+commitLength, f.Source.LineAt(offset)
	c.DigestText = values.Written(f.Source, offset, end)
	c.Digest = c.DigestText.String()
	if tag := commitComment.FindStringSubmatchIndex(line.Text[end-line.Start:]); tag != nil {
		c.SetTag(values.Written(f.Source, end+tag[2], end+tag[3]))
	}
}
