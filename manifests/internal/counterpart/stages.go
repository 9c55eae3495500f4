package counterpart

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/source"
)

// stage is a stage of a Dockerfile together with those that are built on it, or an image that one copies from.
type stage struct {
	// image is as it is written, at offset.
	image  string
	offset int
	// pins has several where the image depends on a build's arguments.
	pins         []*claim.Claim
	instructions []instruction
	// neighbours are the stages that it copies from, and those that copy from it.
	neighbours []neighbour
}

type neighbour struct {
	*stage
	// source is the one of the two that is copied from.
	source *stage
}

// instruction is one of a stage's, with its continued lines.
type instruction struct {
	source.Line
	// from is the stage that a COPY takes its files from, if it is not the build's context.
	from *stage
}

var (
	fromInstruction = regexp.MustCompile(`(?i)^\s*FROM\s+(?:--\S+[\s\\]+)*(\S+)(?:[\s\\]+AS\s+(\S+))?\s*(?:#.*)?$`)
	fromFlag        = regexp.MustCompile(`--(?:mount=(?:\S*,)?)?from=["']?([^\s,"']+)`)
	// staticBuild makes a program that needs nothing of the system that it is built on.
	staticBuild = regexp.MustCompile(`CGO_ENABLED[= ]["']?0|-static\b|crt-static|-linux-musl\b`)
)

// stagesOf takes the pins that stand in the file.
func stagesOf(file *source.File, pins []*claim.Claim) (stages []*stage) {
	onLine := map[int][]*claim.Claim{}
	for _, pin := range pins {
		onLine[pin.Line().Number] = append(onLine[pin.Line().Number], pin)
	}
	add := func(line source.Line, start, end int) *stage {
		s := &stage{image: line.Text[start:end], offset: line.Start + start}
		for _, pin := range onLine[file.LineAt(s.offset).Number] {
			if s.offset <= pin.Offset && pin.Offset < line.Start+end {
				s.pins = append(s.pins, pin)
			}
		}
		stages = append(stages, s)
		return s
	}
	named, count := map[string]*stage{}, 0
	find := func(line source.Line, start, end int) *stage {
		if known := named[strings.ToLower(line.Text[start:end])]; known != nil {
			return known
		}
		return add(line, start, end)
	}
	var current *stage
	for line := range file.Statements {
		if at := fromInstruction.FindStringSubmatchIndex(line.Text); at != nil {
			current = find(line, at[2], at[3])
			named[strconv.Itoa(count)], count = current, count+1
			if at[4] >= 0 {
				named[strings.ToLower(line.Text[at[4]:at[5]])] = current
			}
			continue
		}
		if current == nil || line.IsComment() || keywordOf(line) == "LABEL" {
			continue
		}
		next := instruction{Line: line}
		for _, at := range fromFlag.FindAllStringSubmatchIndex(line.Text, -1) {
			next.from = find(line, at[2], at[3])
			current.copyFrom(next.from)
		}
		current.instructions = append(current.instructions, next)
	}
	return stages
}

func (s *stage) copyFrom(source *stage) {
	if source != s && !slices.Contains(s.neighbours, neighbour{source, source}) {
		s.neighbours, source.neighbours = append(s.neighbours, neighbour{source, source}), append(source.neighbours, neighbour{s, source})
	}
}

func keywordOf(line source.Line) string {
	for word := range strings.FieldsSeq(line.Text) {
		return strings.ToUpper(word)
	}
	return ""
}

// isSource tells whether a word that ends at an offset of the instruction is what it copies, and not where to.
func (i instruction) isSource(end int) bool {
	keyword := keywordOf(i.Line)
	return (keyword == "COPY" || keyword == "ADD") && strings.Trim(i.Text[end:], " \t\r\n\"']") != ""
}

func (s *stage) isStatic() bool {
	return slices.ContainsFunc(s.instructions, func(i instruction) bool { return staticBuild.MatchString(i.Text) })
}

// reference returns the image with its variables filled in, where that gives one.
func (s *stage) reference() string {
	if len(s.pins) == 1 && !s.pins[0].Unresolved.IsSet() && strings.Contains(s.image, "$") {
		return s.pins[0].Upstream + ":" + s.pins[0].Tag
	}
	name, _, _ := strings.Cut(s.image, "@")
	return name
}
