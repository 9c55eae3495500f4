package version

import (
	"regexp"
	"strings"
)

var (
	// longerTail matches what makes a version part of a longer one.
	longerTail     = regexp.MustCompile(`^([A-Za-z0-9]|[-+_.]\d|\+|[-.](alpha|beta|rc|pre|dev|snapshot)|-[a-z]+\.\d|-r\d)`)
	longerHead     = regexp.MustCompile(`\d\.\d+[-+]v?$`)
	rebuildCounter = regexp.MustCompile(`^-\d+$`)
)

// Written is how a text writes a version.
type Written struct {
	Start, End int // with a leading v, if any
	hasV       bool
	// IsCore is set when only the tag's numbers stand there, without its suffix.
	IsCore bool
	// sign is what stands where the tag has its last + or -, if that differs: a tag cannot hold a +.
	sign string
	// Tail is the rest of the word, as -linux-amd64.
	Tail string
}

// WrittenAt tells how the number from start to end, which equals the tag's core,
// states the tag.
func WrittenAt(text string, start, end int, tag string) (Written, bool) {
	found := Written{Start: start, End: end}
	whole := Bare(tag)
	lead := strings.Index(whole, text[start:end])
	switch {
	case start >= lead && strings.HasPrefix(text[start-lead:], whole):
		found.Start, found.End = start-lead, start-lead+len(whole)
	case lead == 0 && strings.HasPrefix(text[start:], withSign(whole, "+")):
		found.End, found.sign = start+len(whole), "+"
	case lead == 0 && strings.Contains(whole, "+") && strings.HasPrefix(text[start:], withSign(whole, "-")):
		found.End, found.sign = start+len(whole), "-"
	case lead == 0:
		found.IsCore = true
	default:
		return Written{}, false
	}
	before := text[max(0, found.Start-16):found.Start]
	if strings.ContainsAny(before, "-+") && longerHead.MatchString(before) {
		return Written{}, false
	}
	if before, found.hasV = strings.CutSuffix(before, "v"); found.hasV {
		found.Start--
	}
	if before != "" && isAlphanumeric(before[len(before)-1]) {
		return Written{}, false
	}
	after := found.End
	for after < min(len(text), found.End+128) && (isAlphanumeric(text[after]) || strings.IndexByte(".-_+", text[after]) >= 0) {
		after++
	}
	found.Tail = strings.TrimRight(text[found.End:after], ".")
	return found, true
}

// withSign replaces a tag's last + or -.
func withSign(tag, sign string) string {
	if at := strings.LastIndexAny(tag, "+-"); at >= 0 && sign != "" {
		return tag[:at] + sign + tag[at+1:]
	}
	return tag
}

// IsLonger tells whether the text goes on into another version.
func (s Written) IsLonger() bool { return s.Tail != "" && longerTail.MatchString(s.Tail) }

// Respell returns the new tag as the old one was spelled, v included. A text
// that is the software's version, and not a tag, takes no rebuild counter:
// etcd's image 3.5.0-0 runs etcd 3.5.0.
func (s Written) Respell(from, to string, isTag bool) string {
	to = withSign(to, s.sign)
	text, toCore := Bare(to), FirstNumber(to)
	switch suffix, startsWithCore := strings.CutPrefix(text, toCore); {
	case isTag && !s.IsCore && s.hasV == (from != Bare(from)):
		return to
	case s.IsCore && toCore != "", !isTag && startsWithCore && Bare(from) == FirstNumber(from) && rebuildCounter.MatchString(suffix):
		text = toCore
	}
	if s.hasV {
		return "v" + text
	}
	return text
}

// HasOnlyRebuild tells whether all that follows is a rebuild counter, as -0.
func (s Written) HasOnlyRebuild() bool { return rebuildCounter.MatchString(s.Tail) }

func isAlphanumeric(c byte) bool { return isDigit(c) || isLetter(c) }
