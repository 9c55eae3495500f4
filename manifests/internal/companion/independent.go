package companion

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
)

// MovedWithPin records that the line took its version in the commit that last moved the pin. That makes
// it an edit, unless the line has a reason of its own to stay: it is then a mention.
func (f *Finding) MovedWithPin(commit string) {
	f.Sure, f.Reason = true, reason.MovedBefore.With(commit)
	if f.independent.IsSet() {
		f.Sure, f.Reason = false, reason.MovedButStays.With(commit, f.independent.String())
	}
}

// whyIndependent says why a line need not follow the pin, even if it once took the same step.
func (o *occurrence) whyIndependent() reason.Reason {
	switch {
	case o.isLowerBound():
		return reason.LowerBound
	case o.isChartField() && o.node().Is("version"), o.isChartDependency():
		return reason.ChartVersion
	case o.isVersionedName() && o.gainsNumbers():
		return reason.NamedForLine
	case packageVersion(o) != nil:
		return reason.PackageVersion
	case o.isOfOtherSoftware():
		return reason.OtherSoftware
	}
	// The pins that stay may depend on a line that is no closer to those that move.
	if staying, shared := nearest(slices.DeleteFunc(slices.Clone(o.stayingPins), isOnlyData), o.file.Path); staying != nil && o.isRun() {
		if _, own := nearest(o.Pins, o.file.Path); shared >= own {
			return reason.SharedWithPin.With(staying.File.Path)
		}
	}
	return reason.Reason{}
}

func isOnlyData(pin *claim.Claim) bool { return pin.Skip.Is(reason.TestData) }

// isRun tells a line that a program obeys from documentation, comments and test data.
func (o *occurrence) isRun() bool { return notLive(o) == nil }

var (
	lowerBoundWords = []string{"min", "minimum", "minimal", "least", "lowest", "oldest", "earliest", "floor", "since", "require", "requires", "required", "msrv", "gte", "lt"}
	markupTag       = regexp.MustCompile(`</?\w[^<>]*>`)
	// inequalityBefore leaves out the arrows -> and =>.
	inequalityBefore = regexp.MustCompile(`(?:[<>~]=|(?:^|[^-=])>|[<~^≥]|\s-[gl][et]|\b(?:[gl][et]|than))[\s"'` + "`" + `]*$`)
	openEndAfter     = regexp.MustCompile(`(?i)^[\s"'*,(` + "`" + `]*(?:(?:or|and) (?:later|newer|higher|greater|above|up)\b|[<>]=?["'])`)
)

// isLowerBound tells the least version that something needs, which a newer pin still satisfies.
func (o *occurrence) isLowerBound() bool {
	// The go line is the least toolchain for every module of the workspace.
	if path.Base(o.file.Path) == "go.work" {
		return true
	}
	before := markupTag.ReplaceAllString(o.before(), " ")
	if inequalityBefore.MatchString(before) || openEndAfter.MatchString(o.after()) {
		return true
	}
	labels := before + " " + o.columnTitle()
	if enclosing := o.enclosingIdentifiers(); len(enclosing) > 0 {
		labels += " " + enclosing[0]
	}
	return slices.ContainsFunc(naming.Words(labels), func(word string) bool { return slices.Contains(lowerBoundWords, word) })
}

// columnTitle returns the heading of the version's column in a Markdown table, or "".
func (o *occurrence) columnTitle() string {
	if !strings.HasPrefix(o.line.Text, "|") {
		return ""
	}
	top := o.line.Number
	for top > o.line.Number-maxHeaderDistance && strings.HasPrefix(o.file.Line(top-1).Text, "|") {
		top--
	}
	titles, column := strings.Split(clipped(o.file.Line(top)), "|"), strings.Count(o.before(), "|")
	if top == o.line.Number || column >= len(titles) {
		return ""
	}
	return titles[column]
}

// isChartDependency tells the version of a chart that a Chart.yaml depends on.
func (o *occurrence) isChartDependency() bool {
	return path.Base(o.file.Path) == "Chart.yaml" && o.node().Under("dependencies") != nil
}

var (
	// packageBefore matches name==, name@ and owner/name: in front of a version.
	packageBefore  = regexp.MustCompile(`([\w./-]*[A-Za-z][\w./-]*)(?:\[[\w,-]*\])?(?:==|@)$|([\w.-]+/[\w./-]+):$`)
	installCommand = regexp.MustCompile(`\b(?:install|apk add)\s([^;&|]*)$`)
)

// isOfOtherSoftware tells whether the text says whose version it is, and does not name the component.
func (o *occurrence) isOfOtherSoftware() bool {
	before := o.before()
	if match := packageBefore.FindStringSubmatch(before); match != nil {
		return !o.isMentionedIn(match[0])
	}
	if o.isMentionedIn(before + o.after()) {
		return false
	}
	if naming.IsPackageList(o.file.Path) || o.url() != "" && o.isInOtherDownload() {
		return true
	}
	variable := o.variable()
	owner := naming.Owner(variable)
	if naming.SaysVersion(variable) && owner != "" {
		return o.isRun() && !o.isMentionedIn(path.Base(o.file.Path))
	}
	return installCommand.MatchString(before) || owner != "" && len(o.byName[owner]) > 0
}

// isMentionedIn is isNamedIn that also finds a name as short as db, or a long name's initials, as a word of its own.
func (c *component) isMentionedIn(text string) bool {
	return c.isNamedIn(text) || slices.ContainsFunc(naming.Words(text), func(word string) bool { return c.isCalled(word) || c.hasInitials(word) })
}

// hasInitials also takes a short last word whole, as capi does of cluster-api.
func (c *component) hasInitials(word string) bool {
	const minInitials = 3
	parts, initials := naming.Words(c.name()), ""
	for _, part := range parts {
		initials += part[:1]
	}
	if len(parts) < 2 || len(word) < minInitials {
		return false
	}
	last := parts[len(parts)-1]
	return word == initials || len(last) <= minInitials && word == initials+last[1:]
}
