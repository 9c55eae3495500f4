package version

import "strings"

// maxLength is the distribution specification's limit on a tag.
const maxLength = 128

// Parse takes a tag apart. Every text is a tag, though not always a versioned one.
func Parse(text string) Tag { return parse(text, likelyHashes) }

func parse(text string, hashes hashMode) Tag {
	if len(text) > maxLength || isNeverRelease(text) {
		return Tag{text: text, flavour: text}
	}
	p := parser{rest: text, hashes: hashes, tag: Tag{text: text, stage: final}}
	for p.rest != "" && !p.failed {
		p.token()
	}
	if p.failed || !p.tag.Versioned() || p.startsWithHash && p.tag.scheme != dated {
		if hashes != certainHashes && p.tag.serial != 0 {
			return parse(text, certainHashes) // with no other version, a long number is a build's
		}
		return Tag{text: text, flavour: text}
	}
	if shape := p.shape.String(); shape != versionMark {
		p.tag.shape, p.tag.flavour = shape, p.flavour.String()
	}
	return p.tag
}

// isNeverRelease knows signatures, commit and pull request builds, ranges such as 1.x, and word sizes.
func isNeverRelease(text string) bool {
	switch text[:span(text, isLetter)] {
	case "sha", "pr", "PR", "mr", "pull":
		return true
	}
	return strings.HasSuffix(text, ".x") || strings.HasPrefix(text, "32bit") || strings.HasPrefix(text, "64bit")
}

// What stands for the version, and for a hash, in a shape.
const (
	versionMark = "|"
	hashMark    = "@"
)

// buffer builds short text without allocating.
type buffer struct {
	bytes  [2 * maxLength]byte
	length int
}

func (b *buffer) add(parts ...string) {
	for _, part := range parts {
		b.length += copy(b.bytes[b.length:], part)
	}
}

func (b *buffer) String() string { return string(b.bytes[:b.length]) }

type parser struct {
	rest   string
	hashes hashMode
	tag    Tag
	// separator stands before the next token, and goes into the shape with it.
	separator      string
	shape, flavour buffer
	counters       int
	// coreEnd is the length of rest just after the version's numbers.
	coreEnd        int
	metadata       bool // after semver's +, where nothing marks a pre-release
	startsWithHash bool
	failed         bool
}

func (p *parser) take(n int) (text string) {
	text, p.rest = p.rest[:n], p.rest[n:]
	return text
}

// write adds to the shape.
func (p *parser) write(text string) {
	p.shape.add(p.separator, text)
	p.separator = ""
}

func (p *parser) addFlavour(text string) {
	if p.flavour.length > 0 {
		p.flavour.add("-")
	}
	p.flavour.add(text)
}

func (p *parser) token() {
	atStart := len(p.rest) == len(p.tag.text)
	hash := 0
	if atStart || p.separator != "" {
		hash = hashLength(p.rest, p.hashes)
	}
	switch c := p.rest[0]; {
	case isSeparator(c):
		p.separator = p.take(span(p.rest, isSeparator))
		p.metadata = p.metadata || c == '+'
	case hash > 0:
		p.tag.serial = max(p.tag.serial, serialOf(p.take(hash)))
		p.write(hashMark)
		p.addFlavour("commit")
		p.startsWithHash = p.startsWithHash || atStart
	case isLetter(c) && p.tag.Versioned():
		p.suffixWord()
	case isLetter(c):
		p.prefixWord()
	case p.tag.Versioned() && span(p.rest, isDigit) == len("1809") && strings.Contains(p.flavour.String(), "windows"):
		p.keep(len("1809")) // the system's release, as in windows-amd64-1809
	case isDigit(c) && p.tag.Versioned():
		p.count(leadingDotted(p.rest))
	case isDigit(c):
		p.core()
	default:
		p.failed = true
	}
}

func (p *parser) core() {
	number := leadingDotted(p.rest)
	if number.count == 0 {
		p.failed = true
		return
	}
	first, mark := p.rest[:number.width], versionMark
	if date := leadingDate(p.rest); date != "" {
		first, number = date, dotted{parts: [4]uint64{value(date)}, count: 1, length: len("2006-01-02")}
	} else if spaced := leadingNumbers(p.rest, "_"); !isTime(first) && p.isVersion(spaced) {
		number, mark = spaced, "_"+versionMark
	}
	p.tag.core, p.tag.parts, p.tag.padded = number.parts, uint8(number.count), number.padded
	switch {
	case isTime(first):
		p.tag.scheme, p.tag.width = dated, uint8(len(first))
	case number.count > 1 && isYear(number.parts[0]):
		p.tag.scheme = calendar
	default:
		p.tag.scheme = numeric
	}
	p.take(number.length)
	p.write(mark)
	p.coreEnd = len(p.rest)
}

// isVersion tells 3_2_2, v3_2 and REL_16_3 from 21_35, which is a version and its build.
func (p *parser) isVersion(spaced dotted) bool {
	isWhole := !strings.HasPrefix(p.rest[spaced.length:], ".")
	return isWhole && (spaced.count > 2 || spaced.count == 2 && (p.tag.v != 0 || p.separator == "_"))
}

// count takes numbers as counters. Those beyond the last counter must stay the same.
func (p *parser) count(number dotted) {
	p.failed = number.count == 0
	text := p.take(number.length)
	if p.counters+number.count > len(p.tag.counters) {
		p.write(text)
		return
	}
	p.counters += copy(p.tag.counters[p.counters:], number.parts[:number.count])
	if number.count == 2 && isUnixTime(number.parts[1]) {
		number.count-- // Red Hat follows its build 949 with 949.1717074713, and that with 1134
	}
	p.write("#.#.#.#"[:max(0, 2*number.count-1)])
}

// phrase is a word and the number, if any, that follows it.
type phrase struct {
	word   string // in lower case
	gap    string // the separator between the two
	number dotted
}

func (p phrase) joined() bool { return p.number.count > 0 && p.gap == "" }
func (p phrase) length() int  { return len(p.word) + len(p.gap) + p.number.length }

func leadingPhrase(text string, hashes hashMode) phrase {
	n := wordLength(text)
	found := phrase{word: strings.ToLower(text[:n]), number: leadingDotted(text[n:])}
	if after := text[n:]; len(after) > 1 && isSeparator(after[0]) && isDigit(after[1]) && hashLength(after[1:], hashes) == 0 {
		found.gap, found.number = after[:1], leadingDotted(after[1:])
	}
	return found
}

// keep takes n bytes as part of the flavour.
func (p *parser) keep(n int) {
	text := p.take(n)
	p.write(text)
	p.addFlavour(text)
}

// keepRelease takes a word and its release as part of the flavour. PostgreSQL's second number is
// a counter, since its images are built only on the newest minor release.
func (p *parser) keepRelease(next phrase) {
	if !isPostgres(next.word) || next.number.count != 2 || next.number.parts[0] < 10 {
		p.keep(next.length())
		return
	}
	p.keep(len(next.word) + len(next.gap) + next.number.width)
	p.separator = p.take(len("."))
	p.flavour.add(".x")
	p.count(leadingDotted(p.rest))
}

func (p *parser) prefixWord() {
	next := leadingPhrase(p.rest, p.hashes)
	versionFollows := next.joined() && next.number.count == 1 && strings.Contains(p.rest[next.length():], ".")
	switch {
	case next.word == "v" && next.joined():
		p.tag.v = p.take(1)[0]
		p.core()
	case next.number.count > 0 && next.number.count < 3 && isPlatformRelease(next.word, next.number, next.joined()), versionFollows:
		p.keepRelease(next)
	default:
		p.keep(len(next.word))
	}
}

func (p *parser) suffixWord() {
	next := leadingPhrase(p.rest, p.hashes)
	numbered, joinedToCore := next.number.count > 0, len(p.rest) == p.coreEnd
	switch marked := p.stageOf(next, joinedToCore); {
	case marked != 0:
		p.tag.stage, p.separator = marked, ""
		copy(p.tag.pre[:], next.number.parts[:])
		p.take(next.length())
	case isFiller(next.word):
		p.write(p.take(len(next.word)))
	case !numbered && joinedToCore && len(next.word) == 1:
		p.letter()
	case !numbered:
		p.keep(len(next.word))
	case !p.metadata && p.namesRelease(next):
		p.keepRelease(next)
	default:
		p.keep(len(next.word))
		p.separator = p.take(len(next.gap))
		p.count(next.number)
	}
}

func (p *parser) stageOf(next phrase, joinedToCore bool) stage {
	if p.metadata || p.tag.stage != final {
		return 0
	}
	if short := shortStageOf(next.word, joinedToCore); short != 0 && next.joined() {
		return short
	}
	return stageOf(next.word, next.number.count > 0)
}

// namesRelease reports whether a phrase's number is the version of something
// else in the image, rather than a counter.
func (p *parser) namesRelease(next phrase) bool {
	switch {
	case strings.HasPrefix(p.rest, "CU"): // a cumulative update, where cu is CUDA
		return false
	case next.word == "ubuntu" && p.separator == "": // a package's revision, as in 0ubuntu3
		return false
	case isPlatform(next.word), isProcessor(next.word):
		return isPlatformRelease(next.word, next.number, next.joined())
	}
	return next.number.count > 1 && next.gap != "." && next.word != "v" && next.number.width <= 4
}

// letter takes the w of 1.1.1w as a counter.
func (p *parser) letter() {
	p.tag.counters[0], p.counters = uint64(p.take(1)[0]), 1
	p.write("a#")
	p.addFlavour("lettered")
}
