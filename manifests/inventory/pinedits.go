package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/finish"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
)

// pinEdits returns the edits that move one pin from a tag, and the pin as it then reads.
func (inv *Inventory) pinEdits(pin *claim.Claim, from string, move Move) ([]manifests.Edit, manifests.Pin, error) {
	if pin.IsRegistryTag {
		move.Tag = strings.ReplaceAll(move.Tag, "+", "_")
	}
	after := publicPin(pin)
	after.Tag, after.Upstream = move.Tag, cmp.Or(move.Renames[pin.Upstream], pin.Upstream)
	if !imagename.IsTag(strings.ReplaceAll(move.Tag, "+", "_")) {
		return nil, manifests.Pin{}, fmt.Errorf("%q is not a valid tag", move.Tag)
	}
	if pin.Role == claim.Encrypted {
		return nil, manifests.Pin{}, errors.New("the file is encrypted, and an edit would ruin it; change it with the program that encrypted it")
	}
	tag, written := move.Tag, pin.Version()
	if place := written.Place(); pin.Kind == manifests.Release && len(inv.index.UsesAt(place.Path, place.Offset, place.Offset+len(written.Text))) > 0 {
		tag = version.SpelledAs(pin.Tag, tag) // where the v goes is settled for each URL
	}
	if pin.Range != "" {
		var isReached bool
		if tag, isReached = after.Versions().Reaching(move.Tag); !isReached {
			return nil, manifests.Pin{}, fmt.Errorf("the range %s cannot be made to reach %s; edit it by hand", pin.Range, move.Tag)
		}
		after.Range = tag
		after.Tag = after.Versions().First()
	}
	edits, ok := rewriteText(pin.TagText, tag, whyPinMoves(pin, tag))
	if isCommitAlone(pin) {
		edits, after.Tag = freeCommentEdits(pin, from, tag), ""
	} else if !ok {
		return nil, manifests.Pin{}, fmt.Errorf("the tag is put together as %s, which cannot spell %s; edit it by hand", pin.TagText.Pattern(), move.Tag)
	}
	if digest := move.Digests[pin.Upstream]; pin.Digest != "" || move.PinDigests && pin.TakesDigest() && digest != "" {
		if pin.Kind == manifests.Action && len(digest) != len(pin.Digest) {
			return nil, manifests.Pin{}, errors.New("the action is pinned by commit, so the new tag needs its commit too: give it as TAG@COMMIT")
		}
		if pin.Kind != manifests.Action && !imagename.IsDigest(digest) {
			return nil, manifests.Pin{}, errors.New("the pin has a digest, so the new tag needs one too: give it as TAG@sha256:…")
		}
		edits = withDigest(pin, move.Tag, digest, edits)
	}
	if after.Upstream != pin.Upstream {
		more, ok := renameEdits(pin.NameText, after.Upstream)
		if !ok {
			return nil, manifests.Pin{}, fmt.Errorf("the name is shared with other images or not written here; change it to %s by hand", after.Upstream)
		}
		edits = append(edits, more...)
	}
	return edits, after, nil
}

// whyPinMoves tells a reviewer what the line itself does not show.
func whyPinMoves(pin *claim.Claim, written string) reason.Reason {
	switch {
	case pin.Range != "":
		return reason.RaisedRange.With(pin.Range, written)
	case len(pin.Candidates) > 0:
		return reason.GuessedVersion.With(pin.ByName, pin.Upstream)
	}
	return reason.PinnedVersion
}

// withDigest returns the edits of a tag together with those of its digest.
func withDigest(pin *claim.Claim, tag, digest string, edits []manifests.Edit) []manifests.Edit {
	if pin.Digest != "" {
		more, _ := rewriteText(pin.DigestText, digest, reason.PinnedDigest)
		return append(edits, more...)
	}
	written := pin.TagText[0] // the whole tag, since the pin takes a digest
	return []manifests.Edit{finish.NewEdit(written.File, written.Offset, written.Text, tag+"@"+digest, reason.AddedDigest)}
}

// renameEdits writes a new name into one part, or into a registry key and a
// repository key. A part that comes from a variable is left, as other images use it.
func renameEdits(name values.Text, newName string) ([]manifests.Edit, bool) {
	name = slices.Clone(name)
	for i := range name {
		if name[i].Variable != "" && len(name) > 1 {
			name[i].File = nil
		}
	}
	if len(name) == 3 && name[1].Text == "/" {
		if newHost, repository := imagename.SplitHost(newName); strings.Contains(name[0].Text, ".") {
			host, hostFits := rewriteText(name[:1], newHost, reason.Renamed)
			rest, restFits := rewriteText(name[2:], repository, reason.Renamed)
			if (hostFits || name[0].Text == newHost) && restFits {
				return append(host, rest...), true
			}
		}
	}
	return rewriteText(name, newName, reason.Renamed)
}

// rewriteText returns the edits after which text reads as want.
func rewriteText(text values.Text, want string, cause reason.Reason) ([]manifests.Edit, bool) {
	texts, ok := text.Fit(want)
	if !ok {
		return nil, false
	}
	var edits []manifests.Edit
	for i, part := range text {
		if texts[i] == part.Text {
			continue
		}
		why := cause
		if part.Variable != "" {
			why = reason.SetBy.With(cause.String(), strings.TrimPrefix(part.Variable, "Chart."))
		}
		old := part.File.Text[part.Offset : part.Offset+len(part.Text)]
		// The file keeps a + that an expression turns into another sign.
		if plus := strings.IndexByte(old, '+'); plus >= 0 && old != part.Text {
			sign := part.Text[plus : plus+1]
			if last := strings.LastIndex(texts[i], sign); last >= 0 {
				texts[i] = texts[i][:last] + "+" + texts[i][last+1:]
			}
		}
		edits = append(edits, finish.NewEdit(part.File, part.Offset, old, asString(texts[i], part.Plain), why))
	}
	return edits, true
}

// asString quotes a plain scalar that YAML would read as a number or a date.
func asString(text string, isPlain bool) string {
	if isPlain && (&yaml.Node{Kind: yaml.ScalarNode, Value: text}).ShortTag() != "!!str" {
		return `"` + text + `"`
	}
	return text
}
