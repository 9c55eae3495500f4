package formats

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/expand"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/source"
)

var (
	fromInstruction = regexp.MustCompile(`(?i)^\s*FROM[\s\\]+(?:--\S+[\s\\]+)*"?((?:\{\{.*?\}\}|[^\s"\\])+)"?(?:[\s\\]+AS[\s\\]+(\S+))?`)
	copyFrom        = regexp.MustCompile(`(?i)^\s*COPY\s.*--from=(\S+[:@]\S+)()`)
)

// findDockerfile reads FROM and COPY --from, with the ARGs that they use.
func findDockerfile(f *fileScan) {
	if f.file.Role != naming.Dockerfile {
		return
	}
	stages := map[string]bool{"scratch": true}
	for line := range f.file.Lines {
		line = continued(f.file, line)
		match := fromInstruction.FindStringSubmatchIndex(line.Text)
		if match == nil {
			match = copyFrom.FindStringSubmatchIndex(line.Text)
		}
		if match == nil || strings.Contains(line.Text, " import ") { // Python in a heredoc
			continue
		}
		written := expand.Written(f.file, line.Start+match[2], line.Start+match[3])[0]
		for _, value := range expand.Expand(written, f.globalArguments) {
			if pin, ok := referencePin(value); ok && !stages[strings.ToLower(value.String())] {
				f.add(pin, written.Offset)
			}
		}
		if match[4] >= 0 {
			stages[strings.ToLower(line.Text[match[4]:match[5]])] = true
		}
	}
}

// continued extends a line over the few that a backslash joins to it.
func continued(file *source.File, line source.Line) source.Line {
	const maxLines = 4
	for number := line.Number + 1; number < line.Number+maxLines && number <= file.LineCount() &&
		strings.HasSuffix(strings.TrimRight(line.Text, " \t"), `\`); number++ {
		next := file.Line(number)
		line.Text = file.Text[line.Start : next.Start+len(next.Text)]
	}
	return line
}

// globalArguments is the scope of a FROM: an ARG inside a stage is another variable.
func (f *fileScan) globalArguments(variable string, hasDefault bool) []expand.Text {
	firstStage := len(f.file.Text)
	for line := range f.file.Lines {
		if fromInstruction.MatchString(continued(f.file, line).Text) {
			firstStage = line.Start
			break
		}
	}
	return slices.DeleteFunc(f.lookUp(variable, hasDefault), func(value expand.Text) bool {
		return slices.ContainsFunc(value, func(part expand.Part) bool { return part.File == f.file && part.Offset > firstStage })
	})
}
