package source

import (
	"regexp"
	"strings"
)

// MaxLineLength bounds the lines that are read as statements. Longer ones are minified data.
const MaxLineLength = 8 << 10

var (
	addressees    = []string{"enovate:", "umper:", "UMPER:"}
	bumperComment = regexp.MustCompile(`(?i)(?:^|\s)(?:#+|//)\s*bumper:[ \t]*(\S.*)`)
	ignoreWord    = regexp.MustCompile(`(?i)(#|//)\s*(bumper|renovate):\s*ignore\b`)
	settingWord   = regexp.MustCompile(`(?i)^(image|chart|release|git|tagPrefix|datasource|depName|packageName|registryUrl)=`)
)

// directives are the lines with a comment that instructs bumper or Flux, by number.
type directives struct {
	ignored, ownedByFlux map[int]bool
	addressed, unknown   []Line
}

func (f *File) directives() *directives {
	f.commentsOnce.Do(func() { f.comments = f.readDirectives() })
	return &f.comments
}

func (f *File) readDirectives() (d directives) {
	d.ignored, d.ownedByFlux = map[int]bool{}, map[int]bool{}
	for line := range f.LinesWith(`$imagepolicy"`) {
		d.ownedByFlux[line.Number] = true
	}
	for line := range f.LinesWith(addressees...) {
		d.addressed = append(d.addressed, line)
		match := bumperComment.FindStringSubmatchIndex(line.Text)
		isUnknown := match != nil && !InString(line.Text[:match[0]]) && !settingWord.MatchString(line.Text[match[2]:])
		if ignoreWord.MatchString(line.Text) {
			d.ignored[line.Number] = true
		} else if isUnknown {
			// It may be a misspelt "ignore", so its line is left alone too.
			d.ignored[line.Number], d.unknown = true, append(d.unknown, line)
		}
	}
	return d
}

// InString tells whether the text leaves a quotation open, so that a comment sign after it is only text.
func InString(before string) bool {
	return strings.Count(before, `"`)%2 == 1 || strings.Count(before, "`")%2 == 1
}

// Addressed returns the lines that may have a comment for bumper or Renovate.
func (f *File) Addressed() []Line { return f.directives().addressed }

// UnknownComments returns the lines with a "bumper:" comment that means nothing.
func (f *File) UnknownComments() []Line { return f.directives().unknown }

// IsComment tells whether the whole line is a comment.
func (l Line) IsComment() bool {
	text := l.Text[l.Indent():]
	for _, opener := range []string{"#", "//", "/*", "* ", "{#", "{{/*", "{{- /*", "<!--"} {
		if strings.HasPrefix(text, opener) {
			return true
		}
	}
	return false
}

// InComment tells whether offset, counted in the file, lies in a comment.
func (l Line) InComment(offset int) bool {
	before := l.Text[max(0, offset-l.Start-MaxLineLength) : offset-l.Start]
	return l.IsComment() || strings.Contains(before, " # ") || strings.Contains(before, "\t# ") || strings.Contains(before, " // ")
}

// Ignored tells whether a "bumper: ignore" or "renovate: ignore" comment stands on the line,
// or alone on the line above.
func (f *File) Ignored(line Line) bool {
	ignored := f.directives().ignored
	return ignored[line.Number] || ignored[line.Number-1] && f.Line(line.Number-1).IsComment()
}

// OwnedByFlux tells whether Flux's image automation writes the line.
func (f *File) OwnedByFlux(line Line) bool { return f.directives().ownedByFlux[line.Number] }
