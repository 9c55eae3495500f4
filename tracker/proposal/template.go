package proposal

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"text/template"

	"github.com/bumper/bumper/tracker/config"
)

// A template comes from the repository, and in a fleet it must not be able to
// stall the others or fill the memory.
const (
	maxOutput = 4 << 20
	maxSteps  = 20_000
)

var (
	errTooLong = fmt.Errorf("it makes more than %d MiB of text; shorten its lists with few", maxOutput>>20)
	errTooSlow = fmt.Errorf("it takes more than %d steps; look for a loop or a template that calls itself", maxSteps)
)

// source is a template's text and the place where a user would fix it.
type source struct {
	text       string
	file       string
	line       int    // of the text's first line; 0 when unknown
	oneLine    bool   // the text's lines are not the file's, as in a quoted YAML value
	key        string // in the configuration
	isMarkdown bool
}

type textTemplate struct {
	source
	parsed *template.Template
}

const mainTemplate = "main"

func compile(src source) (*textTemplate, error) {
	src.text = strings.ReplaceAll(src.text, "\r\n", "\n")
	t := &textTemplate{source: src, parsed: template.New(mainTemplate).Funcs(new(execution).functions())}
	if src.isMarkdown {
		template.Must(t.parsed.New("sections").Parse(builtInSource("sections").text))
	}
	if _, err := t.parsed.Parse(src.text); err != nil {
		return nil, t.explain(err)
	}
	for _, defined := range t.parsed.Templates() {
		if err := t.prepare(defined.Tree); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// execute returns errors as text/template gives them, for explain.
func (t *textTemplate) execute(fields pullRequest, r budget, allowance int) (string, error) {
	run := &execution{budget: r, allowance: allowance, isMarkdown: t.isMarkdown}
	fields.Abbreviated = r.abbreviated
	private, err := t.parsed.Clone()
	if err == nil {
		err = private.Funcs(run.functions()).Execute(run, fields)
	}
	return run.output.String(), err
}

var (
	templateError = regexp.MustCompile(`(?s)^template: (\w+):(\d+)(?::\d+)?: (?:executing "[^"]*" )?(.*)`)
	misplaced     = regexp.MustCompile(`can't evaluate field (\w+) in type (.*)`)
)

// explain turns an error of text/template into one that points at the user's line.
func (t *textTemplate) explain(err error) error {
	const remedy = "; see docs/templates.md for the fields and functions"
	for _, limit := range []error{errTooLong, errTooSlow} {
		if errors.Is(err, limit) {
			return t.fault(1, limit.Error())
		}
	}
	match := templateError.FindStringSubmatch(err.Error())
	if match == nil {
		return t.fault(1, err.Error()+remedy)
	}
	if match[1] != mainTemplate {
		return t.fault(1, `a built-in section got the wrong value; call it as {{template "NAME" $}}`)
	}
	line, _ := strconv.Atoi(match[2])
	if field := misplaced.FindStringSubmatch(match[3]); field != nil {
		return t.fault(line, fmt.Sprintf("there is no .%s here; write %s", field[1], strings.Join(fieldPaths()[field[1]], " or ")))
	}
	return t.fault(line, match[3]+remedy)
}

func (s source) fault(line int, message string) error {
	if s.key != "" {
		message = s.key + ": " + message
	}
	if s.oneLine {
		line = 1
	}
	return &config.Error{File: s.file, Line: s.line + line - 1, Message: message}
}
