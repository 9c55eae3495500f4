package naming

import (
	"slices"
	"strings"
)

// commonBytes are those of manifests and programs, the most frequent first.
const commonBytes = " etisorna\n\tcpdlhu:mf.ybg-/\",()vwkSTxCP=_{}IAMRNE"

// commonness is 0 for a byte that commonBytes lacks.
var commonness = func() (of [256]int) {
	for i, c := range []byte(commonBytes) {
		of[c] = len(commonBytes) - i
	}
	return of
}()

// Index is strings.Index, but looks for the word's rarest byte where that looks for its first.
// In a whole file this is several times as fast.
func Index(text, word string) int {
	const short = 128
	if len(text) < max(short, len(word)) || word == "" {
		return strings.Index(text, word)
	}
	rare := 0
	for i := range len(word) {
		if commonness[word[i]] < commonness[word[rare]] {
			rare = i
		}
	}
	shifted := text[rare : len(text)-len(word)+rare+1]
	for start := 0; ; start++ {
		skip := strings.IndexByte(shifted[start:], word[rare])
		if skip < 0 {
			return -1
		}
		if start += skip; text[start] == word[0] && strings.HasPrefix(text[start:], word) {
			return start
		}
	}
}

// ContainsAny tells whether text has one of the parts.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return Index(text, part) >= 0 })
}
