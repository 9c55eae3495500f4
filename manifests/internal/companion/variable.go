package companion

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/source"
)

const (
	// maxHeaderDistance is how many lines up the start of a block is looked for.
	maxHeaderDistance = 60
	maxLabels         = 6
	labelSeparators   = " \t\"'=:?+,|({[]$\\-"
)

var anyLabel = regexp.MustCompile(`[A-Za-z_][\w.-]*`)

// isCompared tells a test or a range from an assignment.
func (h *hit) isCompared() bool {
	before := strings.TrimRight(h.before(), " \t\"'")
	operator := before[len(strings.TrimRight(before, "=!<>~^")):]
	return operator != "" && operator != "=" && operator != "=>"
}

// namedVariable finds a variable, constant, flag or key that is named for the
// component, by itself or by the block that it stands in.
func (h *hit) namedVariable() verdict {
	if h.tail != "" || h.isCompared() {
		return verdict{}
	}
	owner, labels := h.labels()
	if !h.isCalled(nameIn(owner)) || !slices.ContainsFunc(labels, saysVersion) || !h.isDotted() && !saysVersion(owner) {
		return verdict{}
	}
	decided := verdictf(editVersion, "%s is named for %s", owner, h.name())
	if !saysVersion(owner) {
		decided.reason = "the version given for " + owner
	}
	if slices.ContainsFunc(words(labels[0]), func(w string) bool { return w == "tag" || w == "image" }) {
		decided.action = editTag
	} else {
		decided.more = h.checksumsNear()
	}
	return decided
}

// labels returns the words that lead up to the version, nearest first, and the
// first of them that says whose it is. In ETCD_IMAGE=${TAG:-3.1} that is
// ETCD_IMAGE; under "grafana:" and then "version:" it is grafana.
func (h *hit) labels() (owner string, labels []string) {
	labels = h.lineLabels()
	if len(labels) == 0 {
		return "", nil
	}
	// Only ENV X_VERSION 1.2 and --x-version 1.2 assign with a space; "installed etcd
	// 3.1.11" and "frr version 7.5" are other text.
	if strings.HasSuffix(h.before(), labels[0]+" ") && (!saysVersion(labels[0]) || nameIn(labels[0]) == "") {
		return "", nil
	}
	onLine := len(labels)
	namesSomeone := func(label string) bool { return nameIn(label) != "" }
	if first := slices.IndexFunc(labels, namesSomeone); first < 0 || h.subject != nil && h.isCalled(nameIn(labels[first])) {
		labels = append(labels, h.enclosingLabels()...)
	}
	index := slices.IndexFunc(labels, namesSomeone)
	if index < 0 {
		return "", nil
	}
	owner = labels[index]
	// The rest of the line, or the label just outside the owner, may be what says "versions".
	return owner, append(labels[:min(max(onLine, index+2), len(labels))], path.Base(h.file.Path))
}

func (h *hit) lineLabels() []string { return labelsBefore(h.before()) }

func labelsBefore(before string) (labels []string) {
	for len(labels) < maxLabels {
		before = strings.TrimRight(before, labelSeparators)
		start := len(before)
		for start > 0 && imageref.IsTagByte(before[start-1]) {
			start--
		}
		label := strings.TrimLeft(before[start:], "-.")
		if label == "" || imageref.IsDigit(label[0]) {
			break
		}
		labels, before = append(labels, label), before[:start]
	}
	return labels
}

func (h *hit) enclosingLabels() []string {
	var labels []string
	if node := h.node(); node != nil && h.file.Role == source.Manifest {
		for node = node.Parent; node != nil && len(labels) < maxLabels; node = node.Parent {
			if node.Key == "" && node.Parent != nil {
				labels = appendNew(labels, node.Get("name").Text())
			}
			labels = appendNew(labels, node.Key)
		}
		return labels
	}
	for line := h.header(h.line); line.Text != "" && len(labels) < maxLabels; line = h.header(line) {
		header := anyLabel.FindAllString(line.Text[:min(len(line.Text), reach)], -1)
		slices.Reverse(header)
		labels = append(labels, header...)
	}
	return labels
}

// header returns the line that opens the block around line, or an empty one.
func (v *view) header(line source.Line) source.Line {
	for number := line.Number - 1; number > max(0, line.Number-maxHeaderDistance) && line.Indent() > 0; number-- {
		above := v.file.Line(number)
		if above.Indent() < line.Indent() && strings.TrimSpace(above.Text) != "" && !above.IsComment() {
			return above
		}
	}
	return source.Line{}
}
