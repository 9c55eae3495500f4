package records

import (
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/registry/imagename"
)

type kind int

const (
	endOfFile kind = iota
	endOfLine
	word
	// text is a string on one line, and longText one over several.
	text
	longText
	sign
)

// token has the bounds of a string without its quotes.
type token struct {
	kind       kind
	start, end int
	text       string
}

func (t token) is(signs ...string) bool { return t.kind == sign && slices.Contains(signs, t.text) }

var (
	// longSigns has a sign before any that it starts with.
	longSigns = []string{"===", "!==", "??=", "||=", "+::", "==", "!=", "<=", ">=", "=>", "->", ":=", "?=", "+=", "+:", "?:", "::", "??", "||", "&&", "?."}
	// longQuotes may hold line endings.
	longQuotes = []string{`"""`, `'''`, "|||", "`"}
	// hashCommentEndings are those of the languages in which every # starts a comment. In the others it may start a name.
	hashCommentEndings = []string{"", ".toml", ".rb", ".rake", ".nix", ".jsonnet", ".libsonnet", ".k", ".ex", ".exs", ".php", ".py"}
)

// scanner cuts a file into tokens. It refuses nothing: a string that is not closed ends with its line.
type scanner struct {
	text            string
	at              int
	tokens          []token
	hasHashComments bool
	longQuotes      []string
}

// bytesPerToken is usual for code that people write.
const bytesPerToken = 6

func tokensOf(file *source.File, start, end int) []token {
	ending := strings.ToLower(path.Ext(file.Path))
	s := scanner{text: string(file.UnixBetween(start, end)), hasHashComments: slices.Contains(hashCommentEndings, ending), longQuotes: longQuotes}
	if ending == ".nix" {
		s.longQuotes = []string{"''"}
	}
	s.tokens = make([]token, 0, len(s.text)/bytesPerToken)
	for s.at < len(s.text) {
		s.next()
	}
	for i := range s.tokens {
		s.tokens[i].start += start
		s.tokens[i].end += start
	}
	return s.tokens
}

func (s *scanner) emit(k kind, start, end, next int) {
	if len(s.tokens) == cap(s.tokens) {
		s.tokens = slices.Grow(s.tokens, len(s.tokens)) // append would grow a long list by only a quarter
	}
	s.tokens, s.at = append(s.tokens, token{k, start, end, s.text[start:end]}), next
}

// after returns where the next closer starts and ends, or else the end of the file.
func (s *scanner) after(from int, closer string) (start, end int) {
	if at := strings.Index(s.text[from:], closer); at >= 0 {
		return from + at, from + at + len(closer)
	}
	return len(s.text), len(s.text)
}

func (s *scanner) next() {
	rest := s.text[s.at:]
	starts := func(prefix string) bool { return strings.HasPrefix(rest, prefix) }
	switch first := rest[0]; {
	case first == ' ' || first == '\t':
		s.at++
	case first == '\n':
		if s.last().kind != endOfLine {
			s.emit(endOfLine, s.at, s.at, s.at)
		}
		s.at++
	case starts("//"), first == '#' && (s.hasHashComments || starts("# ") || starts("#!")):
		s.at, _ = s.after(s.at, "\n")
	case starts("/*") && !s.isInWord():
		_, s.at = s.after(s.at+len("/*"), "*/")
	case isWordByte(first):
		s.word()
	case strings.IndexByte("()[]{},;.", first) >= 0: // the most common signs start no longer one
		s.emit(sign, s.at, s.at+1, s.at+1)
	case slices.ContainsFunc(s.longQuotes, starts):
		s.longString(s.longQuotes[slices.IndexFunc(s.longQuotes, starts)])
	case first == '"' || first == '\'':
		s.shortString(first)
	case first == '/' && s.last().is("(", ",", "=", ":", "!", "~", "&&", "||", "=>"):
		s.skipRegexp()
	default:
		length := 1
		if i := slices.IndexFunc(longSigns, starts); i >= 0 {
			length = len(longSigns[i])
		}
		s.emit(sign, s.at, s.at+length, s.at+length)
	}
}

func (s *scanner) last() token {
	if len(s.tokens) == 0 {
		return token{kind: endOfLine}
	}
	return s.tokens[len(s.tokens)-1]
}

// isInWord tells the /* of a path that has no quotes, as in Nix.
func (s *scanner) isInWord() bool { return s.last().kind == word && s.last().end == s.at }

func isWordByte(c byte) bool { return imagename.IsAlphanumeric(c) || c == '_' || c == '$' || c == '#' }

func (s *scanner) word() {
	end := s.at + 1
	// TOML and Nix have dashes in their names.
	for end < len(s.text) && (isWordByte(s.text[end]) || s.text[end] == '-' && end+1 < len(s.text) && isWordByte(s.text[end+1])) {
		end++
	}
	s.emit(word, s.at, end, end)
}

// closing returns the offset of the byte that ends a string or a pattern on this line, or -1.
func (s *scanner) closing(closer byte) int {
	for at := s.at + 1; at < min(len(s.text), s.at+source.MaxLineLength) && s.text[at] != '\n'; at++ {
		switch s.text[at] {
		case '\\':
			at++
		case closer:
			return at
		}
	}
	return -1
}

func (s *scanner) shortString(quote byte) {
	end := s.closing(quote)
	switch {
	case end >= 0:
		s.emit(text, s.at+1, end, end+1)
	case quote == '\'':
		s.at++ // an apostrophe, or a lifetime of Rust
	default:
		s.at, _ = s.after(s.at, "\n")
	}
}

func (s *scanner) longString(quote string) {
	start := s.at + len(quote)
	end, next := s.after(start, quote)
	for end < len(s.text) && s.text[end-1] == '\\' && s.text[end-2] != '\\' {
		end, next = s.after(end+1, quote)
	}
	if strings.Contains(s.text[start:end], "\n") {
		s.emit(longText, start, end, next)
	} else {
		s.emit(text, start, end, next)
	}
}

// skipRegexp keeps the quotes and brackets of /a pattern/ from counting.
func (s *scanner) skipRegexp() {
	end := max(s.at, s.closing('/')) + 1
	s.emit(sign, s.at, end, end)
}
