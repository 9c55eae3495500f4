package companion

import (
	"iter"
	"regexp"
	"strings"

	"github.com/bumper/bumper/registry/imagename"
)

var (
	// longerTail matches what makes a version part of a longer one.
	longerTail     = regexp.MustCompile(`^([A-Za-z0-9]|[-+_.]\d|\+|[-.](alpha|beta|rc|pre|dev|snapshot)|-[a-z]+\.\d|-r\d)`)
	longerHead     = regexp.MustCompile(`\d\.\d+[-+]v?$`)
	rebuildCounter = regexp.MustCompile(`^-\d+$`)
)

// bare is a tag without its v.
func bare(tag string) string {
	if len(tag) > 1 && tag[0] == 'v' && imagename.IsDigit(tag[1]) {
		return tag[1:]
	}
	return tag
}

// core is a tag's first dotted number: 3.5.10 in v3.5.10-0.
func core(tag string) string {
	for start, end := range numbers(tag) {
		return tag[start:end]
	}
	return ""
}

// numbers yields the bounds of each number in text, with its dotted parts.
func numbers(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for i := 0; i < len(text); i++ {
			if text[i]-'0' > 9 {
				continue
			}
			start := i
			for i < len(text) && (imagename.IsDigit(text[i]) || text[i] == '.' && i+1 < len(text) && imagename.IsDigit(text[i+1])) {
				i++
			}
			if !yield(start, i) {
				return
			}
		}
	}
}

// spelling is how a text writes a version.
type spelling struct {
	start, end int // with a leading v, if any
	hasV       bool
	// isCore is set when only the tag's numbers stand there, without its suffix.
	isCore bool
	// sign is what stands where the tag has its last + or -, if that differs: a tag cannot hold a +.
	sign string
	// tail is the rest of the word, as -linux-amd64.
	tail string
}

// spell tells how the number from start to end, which equals the tag's core,
// states the tag.
func spell(text string, start, end int, tag string) (spelling, bool) {
	found := spelling{start: start, end: end}
	whole := bare(tag)
	lead := strings.Index(whole, text[start:end])
	switch {
	case start >= lead && strings.HasPrefix(text[start-lead:], whole):
		found.start, found.end = start-lead, start-lead+len(whole)
	case lead == 0 && strings.HasPrefix(text[start:], withSign(whole, "+")):
		found.end, found.sign = start+len(whole), "+"
	case lead == 0 && strings.Contains(whole, "+") && strings.HasPrefix(text[start:], withSign(whole, "-")):
		found.end, found.sign = start+len(whole), "-"
	case lead == 0:
		found.isCore = true
	default:
		return spelling{}, false
	}
	before := text[max(0, found.start-16):found.start]
	if strings.ContainsAny(before, "-+") && longerHead.MatchString(before) {
		return spelling{}, false
	}
	if before, found.hasV = strings.CutSuffix(before, "v"); found.hasV {
		found.start--
	}
	if before != "" && imagename.IsAlphanumeric(before[len(before)-1]) {
		return spelling{}, false
	}
	after := found.end
	for after < min(len(text), found.end+128) && (imagename.IsTagByte(text[after]) || text[after] == '+') {
		after++
	}
	found.tail = strings.TrimRight(text[found.end:after], ".")
	return found, true
}

// withSign replaces a tag's last + or -.
func withSign(tag, sign string) string {
	if at := strings.LastIndexAny(tag, "+-"); at >= 0 && sign != "" {
		return tag[:at] + sign + tag[at+1:]
	}
	return tag
}

func (s spelling) isLonger() bool { return s.tail != "" && longerTail.MatchString(s.tail) }

// respell returns the new tag as the old one was spelled, v included. A text
// that is the software's version, and not a tag, takes no rebuild counter:
// etcd's image 3.5.0-0 runs etcd 3.5.0.
func (s spelling) respell(from, to string, isTag bool) string {
	to = withSign(to, s.sign)
	text, toCore := bare(to), core(to)
	switch suffix, startsWithCore := strings.CutPrefix(text, toCore); {
	case isTag && !s.isCore && s.hasV == (from != bare(from)):
		return to
	case s.isCore && toCore != "", !isTag && startsWithCore && bare(from) == core(from) && rebuildCounter.MatchString(suffix):
		text = toCore
	}
	if s.hasV {
		return "v" + text
	}
	return text
}
