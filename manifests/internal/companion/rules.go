// Package companion finds the lines, apart from its pins, that state a component's
// version. Each occurrence of the version is put to three kinds of rule: directives,
// then vetoes, then evidence.
package companion

import (
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/reason"
)

// edit says that an occurrence follows the component.
type edit struct {
	why reason.Reason
	// isTag is set for the image's tag, and not for the software's version, which
	// has no rebuild counter.
	isTag bool
	// with are the further findings that go with the edit.
	with []Finding
	// movesDigest is set when one of them is the digest after the version.
	movesDigest bool
}

// veto keeps an occurrence from being edited. With a reason it is mentioned.
type veto struct{ why reason.Reason }

// directives obey what the user or a list says outright. The first that applies decides.
var directives = []func(*occurrence) (*edit, *veto){userRules, zeitgeistListing, kustomizeOverride}

// Any veto outweighs all evidence. Their order only picks the mention, if any.
var (
	vetoes = []func(*occurrence) *veto{otherPin, longerVersion, notLive, unsafeReference, checksumRow}
	// contextVetoes go by the surroundings, so they do not apply to a reference
	// that names the image.
	contextVetoes = []func(*occurrence) *veto{
		otherImage, libraryVersion, nearerPin, otherWorkload, otherRecord, otherAppLabel, otherURL, otherName, chartField, packageVersion,
	}
)

// Any evidence is enough for an edit. The first gives its reason and spelling.
var evidence = []func(*occurrence) *edit{
	imageReference, versionLabel, releaseURL, versionedName, appVersion, besideImage, usedAsTag, namedVariable, namedRecord, tagVariable, sameRelease, buildTag,
}

// decide returns either an edit or a veto.
func (o *occurrence) decide() (*edit, *veto) {
	for _, directive := range directives {
		if e, v := directive(o); e != nil || v != nil {
			return e, v
		}
	}
	v := first(vetoes, o)
	if v == nil && o.reference().image == "" {
		v = first(contextVetoes, o)
	}
	if v != nil {
		return nil, v
	}
	if e := first(evidence, o); e != nil {
		return e, nil
	}
	if o.isProjectVersion() {
		return nil, &veto{reason.ProjectVersion}
	}
	return nil, o.mentionIfRelated(reason.NoEvidence.With(o.name()))
}

func first[T any](rules []func(*occurrence) *T, o *occurrence) *T {
	for _, rule := range rules {
		if result := rule(o); result != nil {
			return result
		}
	}
	return nil
}

// findings returns the edits and mentions that the occurrence leads to.
func (o *occurrence) findings() []Finding {
	if o.movesAny(o.owners) {
		// The caller edits the pins. One with a digest in a key of its own may have checksums too.
		if pin := o.owners[slices.IndexFunc(o.owners, o.moves)]; pin.Digest != "" && !pin.Joined {
			return o.checksumsNear()
		}
		return nil
	}
	e, v := o.decide()
	if v != nil && (!v.why.IsSet() || o.from == o.To) {
		return nil
	}
	finding := Finding{File: o.file, Offset: o.start, Old: o.written()}
	if node := o.node(); node != nil {
		finding.value = o.file.At(node.Offset)
	}
	if v != nil {
		finding.Reason = v.why
		return []Finding{finding}
	}
	finding.New, finding.Plain = o.respell(o.from, o.To, e.isTag), o.isWholeValue() && o.node().Plain
	switch {
	case finding.New != finding.Old && !e.movesDigest && strings.HasPrefix(o.after(), "@sha256:"):
		finding.Reason = reason.UnknownDigest
	case !o.staysValid(finding):
		finding.Reason = reason.InvalidName
	default:
		finding.Sure, finding.Reason = true, e.why
	}
	return append(e.with, finding)
}

// sameRelease finds a version that the scan has traced to the release of what a pin runs.
func sameRelease(o *occurrence) *edit {
	if of := o.followerAt(o.start); of != "" && slices.Contains(o.images, of) {
		return &edit{why: reason.SameRelease.With(o.name()), with: o.checksumsNear()}
	}
	return nil
}
