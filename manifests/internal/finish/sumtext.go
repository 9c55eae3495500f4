package finish

import (
	"encoding/base64"
	"encoding/hex"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/registry/imagename"
)

// The lengths of sums in hexadecimal. A commit is as long as a SHA-1.
const (
	md5Length    = 32
	commitLength = 40
	sha256Length = 64
)

const (
	// maxContext is how much of a line is read on each side of a sum.
	maxContext = 300
	// nixDigits are those of Nix's own base 32.
	nixDigits = "0123456789abcdfghijklmnpqrsvwxyz"
	// emptySum is the SHA-256 of no bytes, which is no download's.
	emptySum = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
)

// encoding is how a sum is written. The values are the groups of sumText.
type encoding int

const (
	inHex encoding = iota + 1
	inNixBase32
	inBase64
)

var (
	sumText = regexp.MustCompile(`\b([0-9a-fA-F]{128}|[0-9a-fA-F]{96}|[0-9a-fA-F]{64}|[0-9a-fA-F]{56}|[0-9a-fA-F]{40}|[0-9a-fA-F]{32})\b` +
		`|\b([01][` + nixDigits + `]{51})\b` +
		`|(?:^|[^A-Za-z0-9+/])([A-Za-z0-9+/]{86}==|[A-Za-z0-9+/]{64}|[A-Za-z0-9+/]{43}=|[A-Za-z0-9+/]{27}=)(?:$|[^A-Za-z0-9+/=])`)
	saysSum    = regexp.MustCompile(`(?i)sha|sum|md5|hash|integrity|digest|blake`)
	saysCommit = regexp.MustCompile(`(?i)commit|rev\b|revision|ref\b|_sha\b|\d@$|(?:checkout|--hard) +"?$`)
	// saysBase64Sum is stricter than saysSum, since keys and paths look like base 64 too.
	saysBase64Sum = regexp.MustCompile(`(?i)(?:sha-?\d+|checksum|integrity)\w*[\s"':=-]+$`)
)

// sum is a checksum or a commit, as one place in the tree has it.
type sum struct {
	file     *source.File
	offset   int
	written  string
	encoding encoding
	// value is in lower-case hexadecimal.
	value string
}

func (s *sum) line() source.Line { return s.file.LineAt(s.offset) }

func (s *sum) before() string {
	return s.file.Text[max(s.line().Start, s.offset-maxContext):s.offset]
}

func (s *sum) after() string {
	line, end := s.line(), s.offset+len(s.written)
	return s.file.Text[end:min(line.Start+len(line.Text), end+maxContext)]
}

// spell writes another value as this one is written.
func (s *sum) spell(value string) string {
	raw, _ := hex.DecodeString(value) // it was made by encoding
	switch {
	case s.encoding == inBase64:
		return base64.StdEncoding.EncodeToString(raw)
	case s.encoding == inNixBase32:
		slices.Reverse(raw)
		number, digits := new(big.Int).SetBytes(raw), make([]byte, len(s.written))
		for i := range digits {
			digits[len(digits)-1-i] = nixDigits[number.Uint64()%32]
			number.Rsh(number, 5)
		}
		return string(digits)
	case s.written != s.value:
		return strings.ToUpper(value)
	}
	return value
}

func (e encoding) toHex(written string) string {
	switch e {
	case inBase64:
		raw, _ := base64.StdEncoding.DecodeString(written) // sumText has checked it
		return hex.EncodeToString(raw)
	case inNixBase32:
		number := new(big.Int)
		for _, digit := range written {
			number.Lsh(number, 5).Add(number, big.NewInt(int64(strings.IndexRune(nixDigits, digit))))
		}
		raw := number.FillBytes(make([]byte, sha256Length/2))
		slices.Reverse(raw)
		return hex.EncodeToString(raw)
	default:
		return strings.ToLower(written)
	}
}

// readSums returns the sums of a file, in order.
func readSums(file *source.File) (found []*sum) {
	const shortest, longest = 27, 512
	text := file.Text
	// Each word of that length has a byte at one of these steps.
	for at := 0; at < len(text); at += shortest {
		start, end := at, at
		for end < len(text) && isSumByte(text[end]) {
			end++
		}
		for start > 0 && end > at && isSumByte(text[start-1]) {
			start--
		}
		isIdentifier := end-start < sha256Length && !strings.ContainsAny(text[start:end], "0123456789")
		if at = end; end-start < shortest || end-start > longest || isIdentifier {
			continue
		}
		end = len(text) - len(strings.TrimLeft(text[end:], "=")) // the padding of base 64
		for _, match := range sumText.FindAllStringSubmatchIndex(text[start:end], -1) {
			for _, e := range []encoding{inHex, inNixBase32, inBase64} {
				if from, to := match[2*e], match[2*e+1]; from >= 0 {
					written := text[start+from : start+to]
					found = append(found, &sum{file: file, offset: start + from, written: written, encoding: e, value: e.toHex(written)})
				}
			}
		}
	}
	return slices.DeleteFunc(found, func(s *sum) bool { return !s.isPlausible() })
}

func isSumByte(c byte) bool { return imagename.IsAlphanumeric(c) || c == '+' || c == '/' }

// isPlausible is false of an image reference's digest, and of what may as well be a key or an ID.
func (s *sum) isPlausible() bool {
	before := s.before()
	switch {
	case s.value == emptySum, strings.HasSuffix(before, "@sha256:"), s.file.Ignored(s.line()):
		return false
	case s.encoding == inBase64:
		return saysBase64Sum.MatchString(before)
	case s.encoding == inHex && len(s.value) > commitLength:
		return true
	}
	isLabelled := saysSum.MatchString(before) || saysSum.MatchString(s.after()) || saysSum.MatchString(headerOf(s.file, s.line()).Text)
	return isLabelled || isListOfSums(s.file.Path) || s.isCommit()
}

var listName = regexp.MustCompile(`(?i)(sums?|hashes)([._-][^/]*)?\.txt$|(sha\d*|md5|check)sums?(\.sum)?$|\.(sha\d+|md5)(\.txt)?$`)

// isListOfSums tells whether a file is named as the output of sha256sum or its like.
func isListOfSums(file string) bool { return listName.MatchString(file) }

// listRow has the file's name in a line of sha256sum, or of its BSD form.
var listRow = regexp.MustCompile(`^["']? [ *]?([\w$./{][^\s"']*)|^\s*\w+ ?\((\S+)\) ?= ?$`)

// fileName returns the file that the line says the sum is of, or "".
func (s *sum) fileName() string {
	if match := listRow.FindStringSubmatch(s.before()); match != nil && match[2] != "" {
		return match[2]
	}
	if match := listRow.FindStringSubmatch(s.after()); match != nil {
		return match[1]
	}
	return ""
}

func (s *sum) isCommit() bool {
	return len(s.value) == commitLength && saysCommit.MatchString(s.before())
}
