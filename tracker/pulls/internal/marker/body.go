package marker

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
)

const (
	beginLine    = "<!-- bumper:begin -->"
	markerPrefix = "<!-- bumper:end "
	markerSuffix = " -->"
	rebaseLabel  = "Rebase this pull request and refresh its description on the next run "
	rebaseMark   = "<!-- bumper:rebase -->"
	// lineSumSize makes it a chance in some thousands, for the longest body,
	// that a person's line is taken for one of bumper's.
	lineSumSize = 3
)

// Why a description has no marker to go by.
var (
	ErrNoMarker    = errors.New("its description has lost bumper's marker")
	ErrStranger    = errors.New("someone else opened it")
	errNewerMarker = errors.New("a newer release of bumper wrote it")

	quickAction = regexp.MustCompile(`^/\w+(?:\s|$)`)
	anyBox      = regexp.MustCompile(`^\s*[-*+] \[[ xX]\] `)
	tickedBox   = regexp.MustCompile(`^\s*[-*+] \[[xX]\] `)
)

// Body is the description of a pull request: bumper's text and marker, and what
// people wrote around them.
type Body struct {
	above, below string
	text         string
	Marker       Marker
	// Rebase and Never say that someone ticked that box.
	Rebase, Never bool
	hasNeverBox   bool
}

// ParseBody reads the description of the pull request from branch. A marker for
// another branch is text that someone pasted.
func ParseBody(raw, branch string) (Body, error) {
	lines := SplitLines(raw)
	end, mark, err := Find(lines, branch)
	if err != nil {
		return Body{}, err
	}
	// A person may have typed straight after the marker.
	_, lines[end], _ = strings.Cut(lines[end], markerSuffix)
	b := Body{Marker: mark, below: JoinLines(lines[end:])}
	region := lines[:end]
	for i, line := range slices.Backward(region) {
		if strings.TrimSpace(line) == beginLine {
			b.above, region = JoinLines(region[:i]), region[i+1:]
			break
		}
	}
	var text []string
	for _, line := range region {
		switch {
		case strings.HasSuffix(strings.TrimSpace(line), rebaseMark):
			b.Rebase = b.Rebase || tickedBox.MatchString(line)
			// bumper's box follows this one. Any before it is quoted text.
			b.Never, b.hasNeverBox = false, false
		case anyBox.MatchString(line) && strings.Contains(line, neverMark):
			b.Never, b.hasNeverBox = tickedBox.MatchString(line), true
		default:
			text = append(text, line)
		}
	}
	b.text = JoinLines(text)
	return b, nil
}

// Find takes the marker of any branch when branch is empty.
func Find(lines []string, branch string) (int, Marker, error) {
	err := ErrNoMarker
	for i, line := range lines {
		data, ok := strings.CutPrefix(strings.TrimSpace(line), markerPrefix)
		if !ok {
			continue
		}
		data, _, _ = strings.Cut(data, markerSuffix)
		var mark Marker
		invalid := json.Unmarshal([]byte(data), &mark)
		switch {
		case mark.Format > Format:
			err = errNewerMarker
		case invalid == nil && mark.Format == Format && (mark.Branch == branch || branch == "") && len(mark.Members) > 0:
			return i, mark, nil
		}
	}
	return 0, Marker{}, err
}

// WithText replaces bumper's text. Lines that a person wrote within it move below it.
func (b Body) WithText(text string) Body {
	ours := map[string]bool{}
	for sum := range slices.Chunk(b.Marker.Lines, lineSumSize) {
		ours[string(sum)] = true
	}
	var added []string
	afterAdded := false
	for _, line := range SplitLines(b.text) {
		blank := strings.TrimSpace(line) == ""
		keep := blank && afterAdded || !blank && !ours[lineSum(line)]
		if keep {
			// Moved out of a fence, it would run on GitLab with bumper's rights.
			added = append(added, quickAction.ReplaceAllString(line, " $0"))
		}
		afterAdded = keep && !blank
	}
	b.below = Paragraphs(JoinLines(added), b.below)
	// Text that is quoted from elsewhere must not pass for a box or a marker.
	b.text = JoinLines(SplitLines(strings.ReplaceAll(text, "<!-- bumper:", "<!-- bumper :")))
	b.Marker.Lines = lineSums(b.text)
	return b
}

func (b Body) String() string {
	boxes := box(b.Rebase) + rebaseLabel + rebaseMark
	if b.hasNeverBox {
		boxes += "\n" + box(b.Never) + b.Marker.neverLabel() + neverMark
	}
	// Marshal cannot fail on these types, and it escapes the ">" that would end the comment.
	data, _ := json.Marshal(b.Marker)
	return Paragraphs(b.above, beginLine, b.text, boxes, markerPrefix+string(data)+markerSuffix, b.below)
}

func box(isTicked bool) string {
	if isTicked {
		return "- [x] "
	}
	return "- [ ] "
}

func lineSum(line string) string {
	line = tickedBox.ReplaceAllString(strings.TrimSpace(line), "- [ ] ")
	sum := sha256.Sum256([]byte(line))
	return string(sum[:lineSumSize])
}

func lineSums(text string) []byte {
	var sums []string
	for _, line := range SplitLines(text) {
		if strings.TrimSpace(line) != "" {
			sums = append(sums, lineSum(line))
		}
	}
	slices.Sort(sums)
	return []byte(strings.Join(slices.Compact(sums), ""))
}

// SplitLines also drops the carriage returns that a forge's web editor adds.
func SplitLines(text string) []string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, "\r")
	}
	return lines
}

// JoinLines undoes SplitLines, and drops blank lines at both ends.
func JoinLines(lines []string) string {
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

// Paragraphs joins the parts that are not empty with blank lines.
func Paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}
