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
type veto struct {
	why reason.Reason
	// isFinal is set where not even history may overrule it.
	isFinal bool
}

func final(v *veto) *veto {
	v.isFinal = true
	return v
}

// directives obey what the user or a list says outright. The first that applies decides.
var directives = []func(*occurrence) (*edit, *veto){userRules, zeitgeistListing, kustomizeOverride}

// Any veto outweighs all evidence. Their order only picks the mention, if any.
var (
	vetoes = []func(*occurrence) *veto{otherPin, otherRequirement, longerVersion, notLive, unsafeReference, checksumRow}
	// contextVetoes go by the surroundings, so they do not apply to a reference
	// that names the image.
	contextVetoes = []func(*occurrence) *veto{
		otherImage, libraryVersion, nearerPin, otherWorkload, otherRecord, otherAppLabel, otherURL, otherName, chartField, packageVersion,
	}
)

// Any evidence is enough for an edit. The first gives its reason and spelling.
var evidence = []func(*occurrence) *edit{
	imageReference, partlyKnownReference, chartLabel, versionLabel, releaseURL, goModule, versionedName, appVersion, besideImage, usedAsTag, namedVariable, namedRecord,
	listedTag, tagVariable, sameRelease, buildTag,
}

// byNameAlone is the evidence which shows that a line is of the component, and not that it must agree with the pin.
var byNameAlone = []reason.Reason{
	reason.NamedVariable, reason.NamedBlock, reason.NamedRecord, reason.AppVersion, reason.AppLabel, reason.WorkloadLabel, reason.TagInScript, reason.ReleaseURL, reason.SameRelease,
}

// decide returns either an edit or a veto.
func (o *occurrence) decide() (*edit, *veto) {
	for _, directive := range directives {
		if e, v := directive(o); v != nil {
			return nil, final(v)
		} else if e != nil {
			return e, nil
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
		return nil // the caller edits the pins
	}
	e, v := o.decide()
	finding := Finding{File: o.file, Offset: o.Start, Old: o.written()}
	if node := o.node(); node != nil {
		finding.value = o.file.At(node.Offset)
	}
	if v != nil {
		e = &edit{isTag: o.written() == o.from}
	}
	finding.New, finding.Plain = o.Respell(o.from, o.To, e.isTag), o.isWholeValue() && o.node().Plain
	hasDigest := finding.New != finding.Old && !e.movesDigest && strings.HasPrefix(o.after(), "@sha256:")
	switch {
	case v != nil:
		if ref := o.reference(); hasDigest && ref.image != "" && !ref.doubt.IsSet() {
			finding.Old, finding.New, hasDigest = finding.Old+"@"+ref.digest, finding.New+"@"+o.Digests[ref.image], false
		}
		finding.Reason, finding.MayFollow = v.why, !v.isFinal && !hasDigest && o.isDotted()
		if o.from == o.To || !v.why.IsSet() && !finding.MayFollow {
			return nil
		}
		if finding.MayFollow {
			finding.independent = o.whyIndependent()
		}
	case hasDigest:
		finding.Reason = reason.UnknownDigest
	case !o.staysValid(finding):
		finding.Reason = reason.InvalidName
	default:
		finding.Sure, finding.Reason, finding.MayStay = true, e.why, slices.ContainsFunc(byNameAlone, e.why.Is)
	}
	return append(e.with, finding)
}

// sameRelease finds a version that the scan has traced to the release of what a pin runs.
func sameRelease(o *occurrence) *edit {
	if of := o.followerAt(o.Start); of != "" && slices.Contains(o.images, of) {
		return &edit{why: reason.SameRelease.With(o.name())}
	}
	return nil
}
