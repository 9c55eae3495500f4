package finish

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
)

var (
	// versionText takes the suffixes that make another release, and leaves a platform.
	versionText = regexp.MustCompile(`\d+(?:\.\d+)+(?:[-.]?(?:alpha|beta|rc|pre)\.?\d*)?(?:-[a-z]?\d\d?\b)?(?:(?:\+|%2[Bb])[a-zA-Z0-9]+(?:\.\d+)*)?`)
	// versionKey starts a row that is about one version.
	versionKey = regexp.MustCompile(`^[\s-]*(?:case\s+)?\[?["']?v?(\d+\.\d[\w.+-]*)["']?\]?\s*(?:[:=)]|$)`)
	// versionField states the version of the record that it is in.
	versionField    = regexp.MustCompile(`(?i)^[\s-]*"?(?:version|tag)"?\s*[:=]\s*["']?v?(\d+\.\d[\w.+-]*)`)
	trailingComment = regexp.MustCompile(`\s+(?:#|//).*`)
	versionedWord   = regexp.MustCompile(`\d+\.\d[\w.+-]*`)
	buildSigns      = strings.NewReplacer("+", "-", "%2B", "-", "%2b", "-", "_", "-")
)

// row is a line or a block that holds sums and states their version.
type row struct {
	header source.Line
	// stated is the line that has the version.
	stated  source.Line
	version string
	// isKeyed is set when the version is the row's key, so that even one row is a table.
	isKeyed            bool
	isOfAnotherVersion bool
}

func (r row) exists() bool { return r.header.Number > 0 }

// rowAt reads the row that a line starts. Only a sum's own line may have the version anywhere.
func rowAt(file *source.File, header source.Line, isSumsLine bool) row {
	if len(header.Text) > source.MaxLineLength {
		return row{}
	}
	if key := versionKey.FindStringSubmatch(header.Text); key != nil {
		return row{header: header, stated: header, version: key[1], isKeyed: true}
	}
	if stated := versionText.FindString(trailingComment.ReplaceAllString(header.Text, "")); isSumsLine && stated != "" {
		return row{header: header, stated: header, version: stated}
	}
	for number := header.Number; number <= header.Number+largestRecord; number++ {
		line := file.Line(number)
		if number > header.Number && line.Indent() <= header.Indent() {
			break
		}
		if field := versionField.FindStringSubmatch(line.Text); field != nil && (line == header || headerOf(file, line) == header) {
			return row{header: header, stated: line, version: field[1]}
		}
	}
	return row{}
}

// rowOf returns the row of the old version that a sum is in, or says that it is in another's.
func (j *Job) rowOf(s *sum) (found row) {
	for depth, header := range append([]source.Line{s.line()}, headersOf(s.file, s.line())...) {
		r := rowAt(s.file, header, depth == 0)
		if !r.exists() {
			continue
		}
		if j.isOldVersion(r.version) {
			return r
		}
		// A number of another form is a platform's, as 22.04. One beside a sum proves nothing unless a table has it.
		isAlike := strings.Count(version.FirstDotted(r.version), ".") == strings.Count(version.FirstDotted(j.from()), ".")
		if isAlike && (r.isKeyed || depth > 0 || hasSeveralVersions(tableAround(s.file, r, true))) {
			found.isOfAnotherVersion = true
		}
	}
	return found
}

// isOldVersion also takes the old tag without its suffix, unless that is the new version.
func (j *Job) isOldVersion(stated string) bool {
	if isTag(stated, j.from()) {
		return true
	}
	return !isTag(stated, j.To) && (stated == version.FirstDotted(j.from()) || stated == versionText.FindString(j.from()))
}

func isTag(stated, tag string) bool {
	return buildSigns.Replace(stated) == buildSigns.Replace(version.Bare(tag))
}

// tableAround returns the rows that have a row's shape, in its block.
func tableAround(file *source.File, r row, isSumsLine bool) (rows []row) {
	shape := func(r row) string {
		text := r.header.Text
		if r.isKeyed {
			return ""
		} else if !isSumsLine {
			text = block{r.header.Number, lastLineOf(file, r.header).Number}.text(file)
		}
		text = sumText.ReplaceAllString(trailingComment.ReplaceAllString(text, ""), " ")
		return "record " + strings.TrimSuffix(strings.TrimSpace(strings.ReplaceAll(text, r.version, "")), ",")
	}
	wanted := shape(r)
	for number := headerOf(file, r.header).Number + 1; number <= file.LineCount(); number++ {
		switch line := file.Line(number); {
		case isBlank(line) || line.IsComment():
		case line.Indent() < r.header.Indent() && number > r.header.Number:
			return rows
		case line.Indent() == r.header.Indent():
			if other := rowAt(file, line, isSumsLine); other.exists() && shape(other) == wanted {
				rows = append(rows, other)
			}
		}
	}
	return rows
}

func hasSeveralVersions(table []row) bool {
	return slices.ContainsFunc(table, func(r row) bool { return r.version != table[0].version })
}

// tableOf returns the table by version that a sum's row is in, if there is one.
func tableOf(s *sum, r row) []row {
	if table := tableAround(s.file, r, r.header == s.line()); r.isKeyed || hasSeveralVersions(table) {
		return table
	}
	return nil
}

// keepRow takes back the edits of a row, which a pin may point at, and reports whether it had any.
func (j *Job) keepRow(file *source.File, r row) bool {
	lines, count := block{r.header.Number, lastLineOf(file, r.header).Number}, len(j.Edits)
	j.Edits = slices.DeleteFunc(j.Edits, func(e manifests.Edit) bool { return e.File == file.Path && e.Old != "" && lines.has(e.Line) })
	return len(j.Edits) < count
}

// addRow writes a copy of a row for the new version, with the renewed sums.
func (j *Job) addRow(sums []*candidate, r row, table []row, renewals map[string]renewal) {
	file := sums[0].file
	text := j.renewed(block{r.header.Number, lastLineOf(file, r.header).Number}.text(file))
	var sources []string
	for _, s := range sums {
		text, sources = strings.Replace(text, s.written, s.spell(renewals[s.value].value), 1), append(sources, renewals[s.value].source)
	}
	// The new row goes beside the newest of the older ones, on the side to which the table grows.
	beside := r
	for _, other := range table {
		if compareVersions(other.version, beside.version) > 0 && compareVersions(other.version, j.To) < 0 {
			beside = other
		}
	}
	isNewestFirst := compareVersions(table[0].version, table[len(table)-1].version) > 0
	goesBefore := isNewestFirst == (compareVersions(j.To, beside.version) > 0)
	// A pin that reads the first row must read the new one afterwards.
	if j.keepRow(file, r) && r == table[0] {
		beside, goesBefore = r, true
	}
	end := lastLineOf(file, beside.header)
	text, comma, why := strings.TrimSuffix(text, ","), "", reason.NewRow.With(strings.Join(sources, "; "))
	if needsCommas(file, table) && !strings.HasSuffix(trailingComment.ReplaceAllString(text, ""), ",") {
		comma = ","
	}
	switch {
	case goesBefore:
		j.edit(file, beside.header.Start, "", text+comma+lineEnding(file), why)
	case endsInComma(end):
		j.edit(file, end.Start+len(end.Text), "", lineEnding(file)+text+comma, why)
	default:
		j.edit(file, end.Start+len(end.Text), "", comma+lineEnding(file)+text, why)
	}
}

func endsInComma(line source.Line) bool {
	return strings.HasSuffix(trailingComment.ReplaceAllString(line.Text, ""), ",")
}

// needsCommas is true of JSON even while its table has one row, and so no comma to go by.
func needsCommas(file *source.File, table []row) bool {
	return endsInComma(lastLineOf(file, table[0].header)) || strings.HasSuffix(file.Path, ".json")
}

// replace writes a sum in place, and the new version where its row or the comment above names the old.
func (j *Job) replace(s *sum, r row, renewed renewal) {
	j.edit(s.file, s.offset, s.written, s.spell(renewed.value), reason.Derived.With(renewed.source))
	if above := s.file.Line(s.line().Number - 1); above.IsComment() {
		j.renewIn(s.file, above, reason.SumMarker)
	}
	j.renewIn(s.file, s.line(), reason.SumMarker)
	if r.exists() {
		j.renewIn(s.file, r.stated, reason.SumMarker)
	}
}

// renewIn replaces each statement of the old version in a line that is not edited yet.
func (j *Job) renewIn(file *source.File, line source.Line, why reason.Reason) {
	for _, word := range versionedWord.FindAllStringIndex(line.Text, -1) {
		if old := line.Text[word[0]:word[1]]; j.editAt(file.Path, line.Start+word[0], line.Start+word[1]) < 0 {
			j.edit(file, line.Start+word[0], old, j.renewed(old), why)
		}
	}
}

func compareVersions(a, b string) int {
	return version.Compare(version.Parse(version.Bare(a)), version.Parse(version.Bare(b)))
}
