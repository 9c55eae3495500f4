package embedded

import (
	"iter"
	"strings"

	"github.com/bumper/bumper/registry/imagename"
)

// hasReferenceWord tells whether text has a word of the form x/y:z.
func hasReferenceWord(text string) bool {
	for start, end := range referenceWords(text) {
		if word := text[start:end]; strings.Contains(word[:strings.LastIndexByte(word, ':')], "/") {
			return true
		}
	}
	return false
}

// referenceWords yields the bounds of each word that has a colon inside it.
func referenceWords(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for from := 0; ; {
			colon := strings.IndexByte(text[from:], ':') + from
			if colon < from {
				return
			}
			start, end := colon, colon+1
			if end == len(text) || !isReferenceByte(text[end]) {
				from = end
				continue
			}
			for start > from && isReferenceByte(text[start-1]) {
				start--
			}
			for start < colon && end < len(text) && isReferenceByte(text[end]) {
				end++
			}
			if start > 0 && text[start-1] == '\\' {
				start++ // the n of \n
			}
			if start < colon && end > colon+1 && !yield(start, end) {
				return
			}
			from = end
		}
	}
}

func isReferenceByte(c byte) bool { return imagename.IsTagByte(c) || c == '/' || c == ':' || c == '@' }
