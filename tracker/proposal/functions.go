package proposal

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/proposal/inert"
)

// The functions that prepare adds to a template.
const (
	escapeFunction = "_escape"
	stepFunction   = "_step"
)

const maxValueLength = 1000 // characters of one printed value

// markdown is text that is already safe, and is printed as it is.
type markdown string

// execution is the state of one run of a template, and the writer it prints to.
type execution struct {
	budget
	isMarkdown bool
	steps      int
	allowance  int // bytes that it may still make, printed or not
	output     strings.Builder
}

func (e *execution) functions() template.FuncMap {
	return template.FuncMap{
		escapeFunction: e.escape,
		stepFunction:   e.step,
		// These serve the built-in sections, and are no promise.
		"_prose": e.prose,
		"_diff":  e.diff,
		"_head":  head,
		"_tail":  tail,

		"code":        e.code,
		"codeBlock":   func(s string) (markdown, error) { return e.safe(inert.Block(s)) },
		"count":       count,
		"few":         e.few,
		"join":        e.join,
		"link":        e.link,
		"more":        e.more,
		"quote":       e.quote,
		"releaseNote": e.releaseNote,
		"short":       model.ShortDigest,

		// Each of these built-in functions could double a variable at every call.
		"print":    e.metered(fmt.Sprint),
		"println":  e.metered(fmt.Sprintln),
		"html":     e.metered(template.HTMLEscaper),
		"js":       e.metered(template.JSEscaper),
		"urlquery": e.metered(template.URLQueryEscaper),
		"printf":   e.printf,
	}
}

func (e *execution) Write(p []byte) (int, error) {
	if err := e.spend(len(p)); err != nil {
		return 0, err
	}
	return e.output.Write(p)
}

func (e *execution) spend(bytes int) error {
	if e.allowance -= bytes; e.allowance < 0 {
		return errTooLong
	}
	return nil
}

func (e *execution) step() (string, error) {
	if e.steps++; e.steps > maxSteps {
		return "", errTooSlow
	}
	return "", nil
}

func (e *execution) safe(s string) (markdown, error) {
	return markdown(s), e.spend(len(s))
}

func (e *execution) metered(format func(...any) string) func(...any) (string, error) {
	return func(args ...any) (string, error) {
		for _, arg := range args {
			if err := e.spend(1 + len(fmt.Sprint(arg))); err != nil {
				return "", err
			}
		}
		return format(args...), nil
	}
}

// padding matches the verbs whose result is not bounded by their arguments.
var padding = regexp.MustCompile(`%[-+# .\d]*(?:\d{3}|[*\[])`)

func (e *execution) printf(format string, args ...any) (string, error) {
	if padding.MatchString(format) {
		return "", errors.New("widths stop at 99, and * and [n] are not available")
	}
	if err := e.spend(len(format)); err != nil {
		return "", err
	}
	return e.metered(func(args ...any) string { return fmt.Sprintf(format, args...) })(args...)
}

func (e *execution) escape(value any) markdown {
	if safe, ok := value.(markdown); ok {
		return safe
	}
	s := printable(fmt.Sprint(value))
	if e.isMarkdown {
		return markdown(inert.Text(s))
	}
	return markdown(inert.Plain(s))
}

func (e *execution) code(s string) (markdown, error) {
	return e.safe(inert.Code(printable(s)))
}

// codeSpan is set apart by spaces, so that the text around it can form nothing with it.
var codeSpan = regexp.MustCompile(" ?`([^`<|&]+)`(?:[,.:;]? |[.]?$)")

// prose shows a sentence literally, but what it has between backticks as code.
func (e *execution) prose(s string) (markdown, error) {
	var words []string
	s, done := printable(s), 0
	for _, span := range codeSpan.FindAllStringSubmatchIndex(s, -1) {
		words = append(words, inert.Text(s[done:span[0]]), inert.Code(s[span[2]:span[3]])+strings.TrimSpace(s[span[3]+1:span[1]]))
		done = span[1]
	}
	words = slices.DeleteFunc(append(words, inert.Text(s[done:])), func(word string) bool { return word == "" })
	return e.safe(strings.Join(words, " "))
}

// diff is a block of as many lines as the budget has room for.
func (e *execution) diff(lines string) (markdown, error) {
	shown := firstLines(lines, e.quoted)
	if left := strings.Count(lines[len(shown):], "\n") - 1; left > 0 {
		shown += fmt.Sprintf("\n  and %d more lines", left)
	}
	return e.safe(strings.Replace(inert.Block(shown), "\n", "diff\n", 1))
}

func (e *execution) link(label, address string) (markdown, error) {
	if len(address) > maxValueLength {
		address = ""
	}
	return e.safe(inert.Link(printable(label), address))
}

func (e *execution) releaseNote(s string) (markdown, error) {
	return e.safe("```release-note\n" + inert.Plain(printable(s)) + "\n```")
}

func (e *execution) quote(document string) (markdown, error) {
	const cut = "> …"
	if e.quoted == 0 {
		return "", nil
	}
	source := firstLines(document, e.quoted)
	if len(source) < min(len(document), e.quoted/2) {
		source = strings.ToValidUTF8(document[:e.quoted/2], "") // within a long line
	}
	if err := e.spend(len(source)); err != nil {
		return "", err
	}
	whole := inert.Quote(source)
	// Escapes and links make the quote longer than its source.
	quoted := firstLines(whole, e.quoted*3/2)
	if len(source) < len(document) || len(quoted) < len(whole) {
		// The blank line ends the quote, and with it any fence that was cut.
		quoted += "\n\n" + cut
	}
	return e.safe(quoted)
}

func (e *execution) few(list reflect.Value) (reflect.Value, error) {
	if list.Kind() != reflect.Slice {
		return list, errors.New("it takes a list")
	}
	return list.Slice(0, min(list.Len(), e.rows)), nil
}

// onFirstScreen is how many items of a list stand unfolded.
const onFirstScreen = 8

func head(list reflect.Value) reflect.Value { return list.Slice(0, min(list.Len(), onFirstScreen)) }

func tail(list reflect.Value) reflect.Value {
	return list.Slice(min(list.Len(), onFirstScreen), list.Len())
}

func (e *execution) more(list reflect.Value) (int, error) {
	shown, err := e.few(list)
	if err != nil {
		return 0, err
	}
	return list.Len() - shown.Len(), nil
}

func (e *execution) join(separator string, list reflect.Value) (markdown, error) {
	shown, err := e.few(list)
	if err != nil {
		return "", err
	}
	var items []string
	for _, item := range shown.Seq2() {
		items = append(items, string(e.escape(item.Interface())))
	}
	if more := list.Len() - shown.Len(); more > 0 {
		items = append(items, fmt.Sprintf("and %d more", more))
	}
	return e.safe(strings.Join(items, model.Clip(separator, 10)))
}
