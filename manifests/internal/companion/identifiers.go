package companion

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/registry/imagename"
)

const (
	// maxHeaderDistance is how many lines up the start of a block is looked for.
	maxHeaderDistance    = 60
	maxIdentifiers       = 6
	identifierSeparators = " \t\"'=:?+,|({[]$\\-"
)

var anyIdentifier = regexp.MustCompile(`[A-Za-z_][\w.-]*`)

// isCompared tells whether an operator such as == or >= stands before the version.
func (o *occurrence) isCompared() bool {
	before := strings.TrimRight(o.before(), " \t\"'")
	operator := before[len(strings.TrimRight(before, "=!<>~^")):]
	return operator != "" && operator != "=" && operator != "=>"
}

// identifiers returns the words that lead up to the version, nearest first, and the
// first of them that says whose it is. In ETCD_IMAGE=${TAG:-3.1} that is
// ETCD_IMAGE; under "grafana:" and then "version:" it is grafana.
func (o *occurrence) identifiers() (owner string, identifiers []string) {
	for name, rest := lastIdentifier(o.before()); name != "" && len(identifiers) < maxIdentifiers; name, rest = lastIdentifier(rest) {
		identifiers = append(identifiers, name)
	}
	if len(identifiers) == 0 {
		return "", nil
	}
	// Only ENV X_VERSION 1.2 and --x-version 1.2 assign with a space; "installed etcd
	// 3.1.11" and "frr version 7.5" are other text.
	if strings.HasSuffix(o.before(), identifiers[0]+" ") && (!naming.SaysVersion(identifiers[0]) || naming.Owner(identifiers[0]) == "") {
		return "", nil
	}
	onLine := len(identifiers)
	hasOwner := func(identifier string) bool { return naming.Owner(identifier) != "" }
	if first := slices.IndexFunc(identifiers, hasOwner); first < 0 || o.component != nil && o.isCalled(naming.Owner(identifiers[first])) {
		identifiers = append(identifiers, o.enclosingIdentifiers()...)
	}
	index := slices.IndexFunc(identifiers, hasOwner)
	if index < 0 {
		return "", nil
	}
	owner = identifiers[index]
	// The rest of the line, or the identifier just outside the owner, may be what says "versions".
	return owner, append(identifiers[:min(max(onLine, index+2), len(identifiers))], path.Base(o.file.Path))
}

// variable returns the identifier right before the version, or "".
func (o *occurrence) variable() string {
	identifier, _ := lastIdentifier(o.before())
	return identifier
}

// lastIdentifier returns the one that text ends with, or "", and the text before it.
func lastIdentifier(text string) (identifier, rest string) {
	text = strings.TrimRight(text, identifierSeparators)
	start := wordStart(text)
	if identifier = strings.TrimLeft(text[start:], "-."); identifier == "" || imagename.IsDigit(identifier[0]) {
		return "", ""
	}
	return identifier, text[:start]
}

// wordStart returns where the last word of text starts. A word is made of a tag's characters.
func wordStart(text string) int {
	start := len(text)
	for start > 0 && imagename.IsTagByte(text[start-1]) {
		start--
	}
	return start
}

func (o *occurrence) enclosingIdentifiers() []string {
	var identifiers []string
	if node := o.node(); node != nil && o.file.Role == naming.Manifest {
		for node = node.Parent; node != nil && len(identifiers) < maxIdentifiers; node = node.Parent {
			if node.Key == "" && node.Parent != nil {
				identifiers = appendNew(identifiers, node.Get("name").Text())
			}
			identifiers = appendNew(identifiers, node.Key)
		}
		return identifiers
	}
	for line := o.header(o.line); line.Text != "" && len(identifiers) < maxIdentifiers; line = o.header(line) {
		header := anyIdentifier.FindAllString(clipped(line), -1)
		slices.Reverse(header)
		identifiers = append(identifiers, header...)
	}
	return identifiers
}

// header returns the line that opens the block around line, or an empty one.
func (f *searchedFile) header(line source.Line) source.Line {
	for number := line.Number - 1; number > max(0, line.Number-maxHeaderDistance) && line.Indent() > 0; number-- {
		above := f.file.Line(number)
		if above.Indent() < line.Indent() && strings.TrimSpace(above.Text) != "" && !above.IsComment() {
			return above
		}
	}
	return source.Line{}
}
