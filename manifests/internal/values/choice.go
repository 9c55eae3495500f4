package values

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/version"
)

var dottedNumbers = regexp.MustCompile(`\d+(?:\.\d+)+`)

// Choice is a condition. It stands for the arm that runs by default, and for any other that has a
// newer version of the same thing. The older arms are then kept on purpose, as rows of a table are.
type Choice struct {
	Default Expr
	Others  []Expr
}

func (c Choice) evaluate(e *evaluation, scope Scope) []Text {
	texts := e.of(c.Default, scope)
	for _, other := range c.Others {
		for _, text := range e.of(other, scope) {
			if slices.ContainsFunc(texts, text.isNewerThan) && len(texts) < MaxAlternatives {
				texts = append(slices.Clip(texts), text)
			}
		}
	}
	return keepOlder(texts)
}

// keepOlder marks each text that another is a newer version of.
func keepOlder(texts []Text) []Text {
	marked := slices.Clone(texts)
	for i, text := range texts {
		if slices.ContainsFunc(texts, func(other Text) bool { return other.isNewerThan(text) }) {
			marked[i] = text.inTable()
		}
	}
	return marked
}

// isNewerThan is false of texts that differ in more than their numbers.
func (t Text) isNewerThan(other Text) bool {
	own, theirs := t.String(), other.String()
	if own == theirs || dottedNumbers.ReplaceAllString(own, "") != dottedNumbers.ReplaceAllString(theirs, "") {
		return false
	}
	byVersion := func(a, b string) int { return version.Compare(version.Parse(a), version.Parse(b)) }
	return slices.CompareFunc(dottedNumbers.FindAllString(own, -1), dottedNumbers.FindAllString(theirs, -1), byVersion) > 0
}

func (t Text) inTable() Text {
	t = slices.Clone(t)
	for i := range t {
		t[i].InTable = true
	}
	return t
}

// Each is the variable of a loop over words. Where it takes several versions, they are rows of a table.
type Each []Expr

func (list Each) evaluate(e *evaluation, scope Scope) (words []Text) {
	for _, item := range list[:min(len(list), MaxAlternatives)] {
		for _, text := range e.of(item, scope) {
			whole, at := text.String(), 0
			for word := range strings.FieldsSeq(whole) {
				at += strings.Index(whole[at:], word) + len(word)
				words = append(words, text.Slice(at-len(word), at))
			}
		}
	}
	isGlob := func(word Text) bool { return strings.ContainsAny(word.String(), "*?") }
	if len(words) == 0 || len(words) > MaxAlternatives || slices.ContainsFunc(words, isGlob) {
		return hole("a list")
	}
	for i, word := range words {
		if slices.ContainsFunc(words, func(other Text) bool { return other.isNewerThan(word) || word.isNewerThan(other) }) {
			words[i] = word.inTable()
		}
	}
	return words
}
