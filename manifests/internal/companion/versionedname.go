package companion

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/version"
)

var manifestFileTail = regexp.MustCompile(`\.(ya?ml|json)\b`)

// cutVersion returns fluentd-gcp for fluentd-gcp-v2.0.16, and any other name as it is.
func cutVersion(name string) (prefix string, found bool) {
	for start, end := range version.NumbersIn(name) {
		prefix, hasDash := strings.CutSuffix(strings.TrimSuffix(name[:start], "v"), "-")
		if hasDash && strings.Contains(name[start:end], ".") {
			return prefix, true
		}
	}
	return name, false
}

// namePrefix returns the name that the version is joined to, as in fluentd-gcp-v2.0.16.
func (o *occurrence) namePrefix() string {
	before := o.before()
	if !strings.HasSuffix(before, "-") && !strings.HasSuffix(before, "_") {
		return ""
	}
	return before[wordStart(before) : len(before)-1]
}

func (o *occurrence) isVersionedName() bool {
	return o.namePrefix() != "" && o.isDotted() && !o.IsLonger()
}

func (o *occurrence) refersToWorkload() bool { return slices.Contains(o.namePrefixes, o.namePrefix()) }

// isOwnName tells whether the version is joined to the name of the component or its workload.
func (o *occurrence) isOwnName() bool {
	return o.isVersionedName() && (o.refersToWorkload() || o.isCalled(naming.Owner(o.namePrefix())))
}

// isNamedForLine tells a name such as kubectl-1.33, whose two numbers may stand for all
// releases of a line. Only an object's name, or the name of an archive and of what it unpacks to, follows the pin.
func (o *occurrence) isNamedForLine() bool {
	if o.isDistinct() || o.refersToWorkload() || o.node().Object() != nil && strings.HasSuffix(strings.ToLower(o.node().Key), "name") {
		return false
	}
	name := o.file.Text[o.Start-len(o.namePrefix())-1 : o.End]
	return o.gainsNumbers() || !slices.Contains(o.archives(), name)
}

// gainsNumbers tells a move from a release line, such as 1.33, to one of its releases.
func (c *component) gainsNumbers() bool {
	return !c.isDistinct() && strings.Count(version.FirstNumber(c.To), ".") > strings.Count(c.core, ".")
}

var archiveName = regexp.MustCompile(`([\w-]+[-_]v?\d+(?:\.\d+)+)[\w.+-]*\.(?:tar|tgz|zip|gz|xz|bz2|zst|deb|rpm|jar)\b`)

// archives returns the names of the archives in the file, each up to the end of its version.
func (f *searchedFile) archives() []string {
	if f.archiveNames == nil {
		f.archiveNames = []string{}
		for _, match := range archiveName.FindAllStringSubmatch(f.file.Text, -1) {
			f.archiveNames = appendNew(f.archiveNames, match[1])
		}
	}
	return f.archiveNames
}

var (
	objectName = regexp.MustCompile(`^[a-z0-9.-]*[a-z0-9]$`)
	labelValue = regexp.MustCompile(`^[\w.-]*[A-Za-z0-9]$`)
)

// maxLabelLength also bounds the names that controllers copy into labels.
const maxLabelLength = 63

// staysValid tells whether Kubernetes would take the name or label that an edit makes.
func (o *occurrence) staysValid(found Finding) bool {
	node, prefix := o.node(), o.namePrefix()
	fits := func(length int) bool {
		return length > maxLabelLength || length+len(found.New)-len(found.Old) <= maxLabelLength
	}
	switch {
	case o.refersToWorkload(), prefix != "" && node.Object() != nil && o.file.Text[o.Start-1] == '-' && strings.HasSuffix(strings.ToLower(node.Key), "name"):
		return objectName.MatchString(found.New) && fits(len(prefix)+1+len(found.Old)+len(o.Tail))
	case node != nil && node.Parent.Is("labels", "matchLabels", "selector"):
		return labelValue.MatchString(found.New) && fits(len(node.Value))
	}
	return true
}
