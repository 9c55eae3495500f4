package inventory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"

	"github.com/bumper/bumper/manifests/internal/companion"
	"github.com/bumper/bumper/manifests/internal/finish"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
)

const (
	// mentionsPerFile keeps a table of test cases from filling the list.
	mentionsPerFile = 3
	excerptLength   = 160
)

// mention is a Mention whose reason can still be compared.
type mention struct {
	manifests.Mention
	why reason.Reason
}

// mentionsOf lists the findings that have a reason, and whose lines neither an edit nor a task covers.
func mentionsOf(job *finish.Job, findings []companion.Finding, change *manifests.Change) []manifests.Mention {
	type line struct {
		file   string
		number int
	}
	covered := map[line]bool{}
	for _, task := range change.Unfinished {
		covered[line{task.File, task.Line}] = true
	}
	isEdited := map[source.Place]bool{}
	for _, edit := range change.Edits {
		isEdited[source.Place{Path: edit.File, Offset: edit.Offset + firstDigit(edit.Old)}] = true
		covered[line{edit.File, edit.Line}] = covered[line{edit.File, edit.Line}] || edit.Derived
	}
	var mentions []mention
	for _, finding := range findings {
		if !finding.Reason.IsSet() || isEdited[finding.File.At(finding.Offset+firstDigit(finding.Old))] {
			continue
		}
		if m := mentionOf(finding); !covered[line{m.File, m.Line}] && !covered[line{m.File, 0}] {
			m.MayChange = job.MayHaveToChange(finding)
			mentions = append(mentions, mention{m, finding.Reason})
		}
	}
	slices.SortStableFunc(mentions, func(a, b mention) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	return shortened(slices.CompactFunc(mentions, func(a, b mention) bool { return a.File == b.File && a.Line == b.Line && a.why == b.why }))
}

// shortened replaces many mentions of one file and reason with the first, and says
// how many follow. It keeps every checksum.
func shortened(mentions []mention) (kept []manifests.Mention) {
	type kind struct {
		file      string
		why       reason.Reason
		mayChange bool
	}
	counts := map[kind]int{}
	for _, m := range mentions {
		counts[kind{m.File, m.why, m.MayChange}]++
	}
	for _, m := range mentions {
		count := counts[kind{m.File, m.why, m.MayChange}]
		if count > mentionsPerFile && !m.why.Is(reason.Checksum) {
			m.Reason += fmt.Sprintf(", as on %d more lines of the file", count-1)
			delete(counts, kind{m.File, m.why, m.MayChange})
		}
		if count > 0 {
			kept = append(kept, m.Mention)
		}
	}
	return kept
}

func mentionOf(finding companion.Finding) manifests.Mention {
	line := finding.File.LineAt(finding.Offset)
	text := line.Text
	if len(text) > excerptLength {
		start := max(0, min(finding.Offset-line.Start-excerptLength/2, len(text)-excerptLength))
		text = text[start : start+excerptLength]
	}
	return manifests.Mention{File: finding.File.Path, Line: line.Number, Text: strings.ToValidUTF8(strings.TrimSpace(text), ""), Reason: finding.Reason.String()}
}
