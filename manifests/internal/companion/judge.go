package companion

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/formats"
	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
)

// hit is one statement of a subject's old version.
type hit struct {
	*view
	*subject
	spelled
	line     source.Line
	owners   []*formats.Pin
	listings []listing
}

type action int

const (
	pass    action = iota // the rule does not apply
	leave                 // not the subject's
	mention               // may be the subject's
	editTag
	editVersion // the software's version, which a rebuild counter is no part of
)

type verdict struct {
	action action
	reason string
	// more are further findings that go with an edit.
	more []Finding
	// movesDigest is set when one of them is the digest that follows the version.
	movesDigest bool
}

func verdictf(action action, format string, args ...any) verdict {
	return verdict{action: action, reason: fmt.Sprintf(format, args...)}
}

// rules are asked in order, and the first that applies decides.
var rules = []func(*hit) verdict{
	(*hit).ownPin,
	(*hit).usersWord,
	(*hit).zeitgeistLine,
	(*hit).otherPin,
	(*hit).notLive,
	(*hit).reference,
	(*hit).libraryVersion,
	(*hit).otherObject,
	(*hit).otherRecord,
	(*hit).versionLabel,
	(*hit).downloadURL,
	(*hit).versionedName,
	(*hit).chartMetadata,
	(*hit).besideImage,
	(*hit).packageVersion,
	(*hit).usedAsTag,
	(*hit).namedVariable,
	(*hit).namedRecord,
	(*hit).tagVariable,
	(*hit).projectVersion,
}

func (h *hit) decide() verdict {
	for _, rule := range rules {
		if decided := rule(h); decided.action != pass {
			return decided
		}
	}
	return h.ifRelated("may or may not follow " + h.name())
}

func (h *hit) judge() []Finding {
	decided := h.decide()
	if decided.action == leave {
		return decided.more
	}
	finding := Finding{File: h.file, Offset: h.outerStart(), Old: h.written(), Reason: decided.reason}
	if node := h.node(); node != nil {
		finding.value = h.file.At(node.Offset)
	}
	if decided.action == mention {
		if h.from == h.To {
			return nil
		}
		return []Finding{finding}
	}
	finding.New, finding.Sure = h.respell(h.from, h.To, decided.action == editTag), true
	if finding.New != finding.Old && !decided.movesDigest && strings.HasPrefix(h.after(), "@sha256:") {
		finding.Sure, finding.Reason = false, "a digest follows, and the new one is not known"
	}
	if finding.Sure && !h.staysValid(finding) {
		finding.Sure, finding.Reason = false, "Kubernetes would refuse the new name or label"
	}
	finding.Plain = h.isWholeValue() && h.node().Plain
	return append(decided.more, finding)
}

func (h *hit) written() string { return h.file.Text[h.outerStart():h.end] }

func (h *hit) node() *outline.Node { return h.nodeAt(h.start) }

func (h *hit) isWholeValue() bool { return h.node() != nil && h.node().Value == h.written() }

// before and after return the line around the version, as far as a rule looks.
func (h *hit) before() string {
	return h.file.Text[max(h.line.Start, h.outerStart()-reach):h.outerStart()]
}

func (h *hit) after() string {
	return h.file.Text[h.end:min(h.line.Start+len(h.line.Text), h.end+reach)]
}

// reach keeps the work on a minified file in proportion to its size.
const reach = 400

// ifRelated mentions a line that has some tie to the subject, and leaves others.
func (h *hit) ifRelated(reason string) verdict {
	if !h.isDotted() {
		return verdict{action: leave}
	}
	isDistinct := h.isDistinct()
	nearby := h.before() + h.after()
	if isDistinct {
		nearby += h.file.Path
		for above := 1; above <= maxRecordLines; above++ {
			text := h.file.Line(h.line.Number - above).Text
			nearby += text[:min(len(text), reach)]
		}
	}
	if h.isNamedIn(nearby) || isDistinct && h.hasPinIn(path.Dir(h.file.Path)) {
		return verdict{action: mention, reason: reason}
	}
	return verdict{action: leave}
}

// ownPin leaves the pins themselves to the caller.
func (h *hit) ownPin() verdict {
	for _, pin := range h.owners {
		if h.moving[pin] && pin.Digest != "" && !pin.Joined {
			return verdict{action: leave, more: h.checksumsNear()}
		}
		if h.moving[pin] {
			return verdict{action: leave}
		}
	}
	return verdict{}
}

func (h *hit) usersWord() verdict {
	switch text := h.before() + h.written() + h.after(); {
	case h.file.Ignored(h.line), h.Excludes != nil && h.Excludes(h.file.Path, text):
		return verdict{action: leave}
	case h.file.OwnedByFlux(h.line):
		return h.ifRelated("Flux image automation writes it")
	case h.Includes != nil && h.Includes(h.file.Path, text) && !h.isLonger():
		return verdict{action: editTag, reason: "included by .bumper.yaml"}
	}
	return verdict{}
}

// concerns tells whether one of the pins is the subject's, or a namesake.
func (s *subject) concerns(pins []*formats.Pin) bool {
	return slices.ContainsFunc(pins, func(pin *formats.Pin) bool {
		return s.moving[pin] || slices.ContainsFunc(s.images, func(image string) bool { return imageref.Short(image) == imageref.Short(pin.Image) })
	})
}

// otherPin never edits what another component, or nobody, is to move.
func (h *hit) otherPin() verdict {
	if len(h.owners) == 0 {
		return verdict{}
	}
	switch pin := h.owners[0]; {
	case !h.concerns(h.owners) || pin.Tag != h.from && slices.Contains(h.images, pin.Image):
		return verdict{action: leave}
	case pin.Overridden && pin.Tag == h.from && slices.Contains(h.images, pin.Image):
		return verdict{action: editTag, reason: "kept in step with the kustomize override"}
	case pin.Skip != "":
		return verdict{action: mention, reason: pin.Skip}
	default:
		return verdictf(mention, "pinned apart, as %s", pin.Image)
	}
}

// notLive covers text that nothing runs, and versions that only start alike.
func (h *hit) notLive() verdict {
	switch {
	case h.isLonger() && !h.hasOwnRevision():
		if h.isCore || h.tail[0] != '-' && h.tail[0] != '+' {
			return verdict{action: leave}
		}
		return h.ifRelated("part of a longer version")
	case h.file.Role == source.Prose:
		return h.ifRelated("documentation")
	case h.frozen != "":
		return h.ifRelated(h.frozen)
	case h.line.InComment(h.start):
		return h.ifRelated("a comment")
	case formats.IsProse(h.node()):
		return h.ifRelated("a description")
	}
	return verdict{}
}

// otherObject leaves what stands with another pin of the same version.
func (h *hit) otherObject() verdict {
	around := h.workload(h.node().Object())
	if h.movesAny(around.pins) {
		return verdict{}
	}
	if rival := h.nearerRival(h.file.Path); rival != nil {
		return h.ifRelated(fmt.Sprintf("closer to the pin in %s, which stays", rival.File.Path))
	}
	if len(around.pinsAt(h.core)) > 0 && !h.refersToWorkload() {
		return verdict{action: leave}
	}
	return verdict{}
}

// otherRecord leaves what describes another pin, in that pin's entry of a list.
func (h *hit) otherRecord() verdict {
	if h.node().Object() != nil {
		return verdict{}
	}
	for entry := h.node(); entry != nil && entry.Parent != nil; entry = entry.Parent {
		if entry.Key != "" {
			continue
		}
		for _, field := range entry.Children {
			pins := h.index.owners(h.file.Path, field.Offset+len(field.Value)-1)
			if field.Is("tag", "image") && len(pins) > 0 && !h.concerns(pins) && core(pins[0].Tag) != h.core {
				return h.ifRelated("it describes " + imageref.Short(pins[0].Image))
			}
		}
	}
	return verdict{}
}
