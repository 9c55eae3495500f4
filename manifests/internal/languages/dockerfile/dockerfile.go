// Package dockerfile reads the stages, arguments and scripts of a Dockerfile.
package dockerfile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/languages/shell"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/template"
	"github.com/bumper/bumper/manifests/internal/values"
)

// The keys of the nodes for an image or a stage that is used, and for a stage's name.
const (
	From = "FROM"
	As   = "AS"
)

var (
	word         = regexp.MustCompile(`(?:\$\{[^}]*\}|"[^"]*"|'[^']*'|[^\s\\]|\\\S)+`)
	commentLine  = regexp.MustCompile(`(?m)^[ \t]*#.*\n*`)
	hereDocument = regexp.MustCompile(`^\d?<<-?["']?(\w+)["']?$`)
	fromFlag     = regexp.MustCompile(`^--(?:mount=(?:\S*,)?)?from=([^,]+)`)
)

type reader struct {
	*outline.Program
	root *outline.Node
	text []byte
	// global has the arguments above the first FROM, and stages what each passes on.
	global, current []outline.Definition
	stages          map[string][]outline.Definition
	stage           string
	stageStart      int // 0 before the first
}

// Read adds the file to the program.
func Read(p *outline.Program) error {
	r := &reader{Program: p, root: p.NewRoot(), text: p.File.Unix(), stages: map[string][]outline.Definition{}}
	template.Mask(r.text)
	done := 0
	for line := range p.File.Statements {
		if line.Start >= done && !line.IsComment() {
			done = r.instruction(line)
		}
	}
	r.endStage(len(r.text))
	return nil
}

// instruction returns where its last here-document ends.
func (r *reader) instruction(line source.Line) (end int) {
	end = line.Start + len(line.Text)
	// A comment between continued lines is dropped, and the instruction goes on.
	for _, at := range commentLine.FindAllIndex(r.text[line.Start:end], -1) {
		copy(r.text[line.Start+at[0]:], strings.Repeat(" ", at[1]-at[0]))
	}
	var words []values.Part
	for _, at := range word.FindAllIndex(r.text[line.Start:end], -1) {
		words = append(words, values.Span(r.File, line.Start+at[0], line.Start+at[1]))
		if here := hereDocument.FindStringSubmatch(words[len(words)-1].Text); here != nil {
			end = max(end, r.endOfHereDocument(max(end, line.Start+len(line.Text)), here[1]))
		}
	}
	if len(words) < 2 {
		return end
	}
	keyword, args := strings.ToUpper(words[0].Text), words[1:]
	for ; len(args) > 1 && strings.HasPrefix(args[0].Text, "--"); args = args[1:] {
		if from := fromFlag.FindStringSubmatchIndex(args[0].Text); from != nil && strings.ContainsAny(args[0].Text[from[2]:from[3]], ":@$") {
			r.add(From, args[0].Slice(from[2], from[3]))
		}
	}
	switch keyword {
	case From:
		r.startStage(line, args)
	case "ARG", "ENV":
		r.define(args, keyword == "ENV")
	case "ADD":
		r.add("", args[0])
	case "RUN":
		start := args[0].Offset
		if hereDocument.MatchString(args[0].Text) && len(args) == 1 {
			start = line.Start + len(line.Text) // the document is the script
		}
		shell.ReadPart(r.Program, start, r.text[start:end])
	}
	return end
}

func (r *reader) endOfHereDocument(from int, terminator string) int {
	for number := r.File.LineAt(from).Number + 1; number <= r.File.LineCount(); number++ {
		if line := r.File.Line(number); strings.TrimSpace(line.Text) == terminator {
			return line.Start + len(line.Text)
		}
	}
	return from
}

func (r *reader) add(key string, part values.Part) *outline.Node {
	if n := len(part.Text); n > 1 && (part.Text[0] == '"' || part.Text[0] == '\'') && part.Text[n-1] == part.Text[0] {
		part = part.Slice(1, n-1)
	}
	return r.Value(r.root, key, part.Offset, part.Offset+len(part.Text), template.Parse(part))
}

func (r *reader) define(args []values.Part, isEnv bool) {
	for i, arg := range args {
		name, _, hasValue := strings.Cut(arg.Text, "=")
		switch {
		case hasValue:
			arg = arg.Slice(len(name)+1, len(arg.Text))
		case isEnv && i == 0 && len(args) == 2:
			arg = args[1]
		default: // the global argument comes into scope
			r.current = append(r.current, slices.DeleteFunc(slices.Clone(r.global), func(d outline.Definition) bool { return d.Name != name })...)
			continue
		}
		r.current = append(r.current, outline.Definition{Name: name, Node: r.add(name, arg), IsOrdered: true, IsShared: true})
	}
}

func (r *reader) startStage(line source.Line, args []values.Part) {
	r.endStage(line.Start)
	r.stageStart = line.Start + len(line.Text)
	r.inScope(r.global, line.Start, r.stageStart)
	r.add(From, args[0])
	r.stage, r.current = "", slices.Clone(r.stages[strings.ToLower(args[0].Text)])
	if len(args) == 3 && strings.EqualFold(args[1].Text, As) {
		r.stage = strings.ToLower(r.add(As, args[2]).Value)
	}
}

func (r *reader) endStage(end int) {
	if r.stageStart == 0 {
		r.global = r.current
	}
	r.inScope(r.current, r.stageStart, end)
	r.stages[r.stage] = r.current
}

func (r *reader) inScope(definitions []outline.Definition, from, to int) {
	for _, d := range definitions {
		d.From, d.To = from, to
		r.Define(d)
	}
}
