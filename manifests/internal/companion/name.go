package companion

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/imageref"
)

var manifestFileTail = regexp.MustCompile(`\.(ya?ml|json)\b`)

// stem returns the name that the version is joined to, as in fluentd-gcp-v2.0.16.
func (h *hit) stem() string {
	before := h.before()
	if !strings.HasSuffix(before, "-") && !strings.HasSuffix(before, "_") {
		return ""
	}
	start := len(before) - 1
	for start > 0 && imageref.IsTagByte(before[start-1]) {
		start--
	}
	return before[start : len(before)-1]
}

func (h *hit) refersToWorkload() bool { return slices.Contains(h.stems, h.stem()) }

// versionedName finds the objects and archives that have the version in their
// name, and whatever refers to them.
func (h *hit) versionedName() verdict {
	stem := h.stem()
	switch {
	case stem == "" || !h.isDotted() || h.isLonger():
		return verdict{}
	case manifestFileTail.MatchString(h.tail):
		return h.ifRelated("the name of a file, which is not renamed")
	case h.node().Is("chart", "helm.sh/chart"):
		return h.ifRelated("the version of a chart")
	case h.refersToWorkload() && h.node().Is("name") && h.node().Parent.Is("metadata"):
		return verdict{action: editTag, reason: "the object's name has the version"}
	case h.refersToWorkload():
		return verdictf(editTag, "refers to %s by its versioned name", stem)
	case h.isCalled(nameIn(stem)) && slices.Contains(systems, nameIn(stem)):
		return h.ifRelated("a machine or a runner may have that name too")
	case h.isCalled(nameIn(stem)):
		return verdictf(editVersion, "a name made of %s and its version", stem)
	}
	return verdict{}
}

var (
	objectName = regexp.MustCompile(`^[a-z0-9.-]*[a-z0-9]$`)
	labelValue = regexp.MustCompile(`^[\w.-]*[A-Za-z0-9]$`)
)

// maxLabelLength also bounds the names that controllers copy into labels.
const maxLabelLength = 63

// staysValid tells whether Kubernetes would take the name or label that an edit makes.
func (h *hit) staysValid(edit Finding) bool {
	node, stem := h.node(), h.stem()
	fits := func(length int) bool {
		return length > maxLabelLength || length+len(edit.New)-len(edit.Old) <= maxLabelLength
	}
	switch {
	case h.refersToWorkload(), stem != "" && node.Object() != nil && h.file.Text[h.outerStart()-1] == '-' && strings.HasSuffix(strings.ToLower(node.Key), "name"):
		return objectName.MatchString(edit.New) && fits(len(stem)+1+len(edit.Old)+len(h.tail))
	case node != nil && node.Parent.Is("labels", "matchLabels", "selector"):
		return labelValue.MatchString(edit.New) && fits(len(node.Value))
	}
	return true
}
