package writer

import (
	"path"
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
)

// maxLines bounds the search for the ends of a statement or of a target's recipe.
const maxLines = 200

var (
	makeTarget = regexp.MustCompile(`^([^\s#:=][^:=]*?)\s*::?(?:[^=]|$)`)
	// fetching has the ways to fetch, each by a word that spares most scripts its pattern.
	fetching = []struct {
		word    string
		pattern *regexp.Regexp
	}{
		{"curl", regexp.MustCompile(`\bcurl[ )}"]`)},
		{"wget", regexp.MustCompile(`\bwget[ )}"]`)},
		{"clone", regexp.MustCompile(`git\W.*\bclone\b`)},
		{"://", regexp.MustCompile(`\b(?:https|oci)://`)},
		{"?ref=", regexp.MustCompile(`\?ref=`)},
		{"helm", regexp.MustCompile(`helm\W.*\b(?:pull|fetch)\b`)},
		{"release download", regexp.MustCompile(`release download`)},
	}
	// chartFlag may stand on a later line than helm does.
	helmCommand, chartFlag = regexp.MustCompile(`helm(?:\W|$)`), regexp.MustCompile(`--(?:version|repo)\b`)
)

// span is a part of a script.
type span struct {
	from, to int
	fetches  bool
}

// recipe is commands that run together: those of one target of Make, or of one script.
type recipe struct {
	file *extract.File
	// target is Make's.
	target string
	root   *outline.Node
	// statement is the pipeline that is being read.
	whole, statement span
	// folder is where a cd has led. Outside the tree it is elsewhere, and where nothing is known it is empty.
	folder  string
	removed map[string]place
	// isRead has the operands of earlier statements as they are written, and pending those of this one.
	isRead  map[string]bool
	pending []*outline.Node
}

func spanOf(file *source.File, first, last int) span {
	from, end := file.Line(first).Start, file.Line(last)
	fetches, runsHelm := false, false
	for number := first; number <= last && !fetches; number++ {
		line := file.Line(number)
		if line.IsComment() {
			continue
		}
		text := strings.ToLower(line.Text)
		for _, way := range fetching {
			fetches = fetches || strings.Contains(text, way.word) && way.pattern.MatchString(text)
		}
		if !runsHelm && strings.Contains(text, "helm") {
			if at := helmCommand.FindStringIndex(text); at != nil {
				runsHelm, text = true, text[at[1]:]
			}
		}
		fetches = fetches || runsHelm && chartFlag.MatchString(text)
	}
	return span{from, end.Start + len(end.Text), fetches}
}

func recipeAt(f *extract.File, node *outline.Node) *recipe {
	r := &recipe{file: f, root: node.Document(), removed: map[string]place{}, isRead: map[string]bool{}}
	file := f.Source
	if f.Document.Language != naming.Make {
		last := r.root.Children[len(r.root.Children)-1]
		_, end := statementAround(file, file.LineAt(last.Offset).Number)
		r.whole = spanOf(file, file.LineAt(r.root.Children[0].Offset).Number, end)
		return r
	}
	first := file.LineAt(node.Offset).Number
	last := first
	startsRule := func(number int) bool {
		line := file.Line(number)
		return line.Indent() == 0 && makeTarget.MatchString(line.Text)
	}
	for limit := first - maxLines; first > max(1, limit) && !startsRule(first); {
		first--
	}
	for limit := last + maxLines; last < min(file.LineCount(), limit) && !startsRule(last+1); {
		last++
	}
	if match := makeTarget.FindStringSubmatch(file.Line(first).Text); match != nil {
		r.target, _, _ = strings.Cut(match[1], " ")
	}
	r.whole = spanOf(file, first, last)
	return r
}

// statementAround returns the first and last of the lines that a backslash or a pipe joins to one.
func statementAround(file *source.File, number int) (first, last int) {
	goesOn := func(number int) bool {
		text := strings.TrimSpace(file.Line(number).Text)
		return strings.HasSuffix(text, `\`) || strings.HasSuffix(text, "|") && !strings.HasSuffix(text, ": |")
	}
	for first = number; first > number-maxLines && goesOn(first-1); {
		first--
	}
	for last = number; last < min(file.LineCount(), number+maxLines) && goesOn(last); {
		last++
	}
	return first, last
}

func (r *recipe) has(node *outline.Node) bool {
	if r.file.Document.Language == naming.Make {
		return r.whole.from <= node.Offset && node.Offset <= r.whole.to
	}
	return node.Document() == r.root
}

// enter starts the node's statement, unless it is being read.
func (r *recipe) enter(node *outline.Node) {
	if r.statement.from <= node.Offset && node.Offset < r.statement.to {
		return
	}
	first, last := statementAround(r.file.Source, r.file.Source.LineAt(node.Offset).Number)
	r.statement = spanOf(r.file.Source, first, last)
	for _, read := range r.pending {
		r.isRead[spelling(read)] = true
	}
	r.pending = nil
	if r.file.Document.Language == naming.Make {
		r.folder = "" // each line has a shell of its own
	}
}

func (r *recipe) wasRead(word *outline.Node) bool { return r.isRead[spelling(word)] }

var decoration = strings.NewReplacer(`"`, "", "{", "", "}", "")

// spelling is the same for "${DIR}/apps/" and $DIR/apps/*.
func spelling(word *outline.Node) string {
	return strings.TrimPrefix(strings.TrimRight(decoration.Replace(word.Value), "/*"), "./")
}

// command is what a person types to run the recipe.
func (r *recipe) command() string {
	script := r.file.Source.Path
	switch folder := path.Dir(script); {
	case r.file.Document.Language == naming.YAML:
		return "the script at " + r.file.Source.Position(r.whole.from)
	case r.target == "" || strings.ContainsAny(r.target, "$%"):
		return script
	case folder == "." || path.Ext(script) == ".mk":
		return "make " + r.target
	default:
		return "make -C " + folder + " " + r.target
	}
}

func (r *recipe) mark(written place, by span) {
	// No script replaces itself.
	if script := r.file.Source.Path; script == written.path || strings.HasPrefix(script, written.path+"/") {
		return
	}
	// A script that writes a file of any name may as well start a new app for a person to fill in.
	if written.isOneOfMany && !by.fetches {
		return
	}
	role, strength := claim.Generated, claim.Name
	if by.fetches {
		role = claim.Copied
	}
	if written.isSure {
		strength = claim.Tree
	}
	mark := claim.NewMark(written.path, role, strength, r.file.Source.Position(r.statement.from))
	mark.Command, mark.From, mark.To = r.command(), by.from, by.to
	r.file.Found().Marks = append(r.file.Found().Marks, mark)
}
