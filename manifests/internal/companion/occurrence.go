package companion

import (
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
)

const (
	// maxContext is how much of a line a rule reads. It keeps the work on a minified
	// file in proportion to its size.
	maxContext = 400
	// maxRecordLines is how far apart the fields of one record may stand.
	maxRecordLines = 8
)

// occurrence is one place where a file states a component's old version.
type occurrence struct {
	*searchedFile
	*component
	version.Written
	line source.Line
	// owners are the pins whose tag or digest is written here.
	owners   []*claim.Claim
	listings []listing
}

func (o *occurrence) written() string { return o.file.Text[o.Start:o.End] }

func (o *occurrence) node() *outline.Node { return o.nodeAt(o.Start) }

func (o *occurrence) isWholeValue() bool { return o.node() != nil && o.node().Value == o.written() }

// before and after return the rest of the line, up to maxContext.
func (o *occurrence) before() string {
	return o.file.Text[max(o.line.Start, o.Start-maxContext):o.Start]
}

func (o *occurrence) after() string {
	return o.file.Text[o.End:min(o.line.Start+len(o.line.Text), o.End+maxContext)]
}

func clipped(line source.Line) string { return line.Text[:min(len(line.Text), maxContext)] }

// distanceTo counts the lines between the occurrence and another line.
func (o *occurrence) distanceTo(line int) int { return max(line-o.line.Number, o.line.Number-line) }

// mentionIfRelated is a veto that is mentioned only if the component's name or one
// of its pins is near.
func (o *occurrence) mentionIfRelated(why reason.Reason) *veto {
	if !o.isDotted() {
		return &veto{}
	}
	nearby := o.before() + o.after()
	if o.isDistinct() {
		nearby += o.file.Path
		for above := 1; above <= maxRecordLines; above++ {
			nearby += clipped(o.file.Line(o.line.Number - above))
		}
	}
	if o.isNamedIn(nearby) || o.isDistinct() && o.hasPinBeside(o.file.Path) {
		return &veto{why: why}
	}
	return &veto{}
}

// revision is a packager's own counter after an upstream version.
var revision = regexp.MustCompile(`^-([a-z][a-z0-9]*)\.\d+$`)

// hasOwnRevision tells 1.2.3-kops.1 in a program that imports …/kops/…. Such a suffix
// counts the project's own packaging, and is no part of upstream's version.
func (o *occurrence) hasOwnRevision() bool {
	match := revision.FindStringSubmatch(o.Tail)
	return match != nil && o.file.Role == naming.Code && strings.Contains(o.file.Text, "/"+match[1]+"/")
}
