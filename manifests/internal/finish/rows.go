package finish

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
)

// renewRows writes the renewed sums, and returns those that stay. A table by version keeps its
// rows and gains one; a sum that is not in one is replaced.
func (j *Job) renewRows(sums []*sum, renewals map[string]renewal) (left []*sum) {
	for len(sums) > 0 {
		size := 1
		for size < len(sums) && sums[0].row != 0 && sums[size].file == sums[0].file && sums[size].row == sums[0].row {
			size++
		}
		together, file := sums[:size], sums[0].file
		sums = sums[size:]
		var table []source.Line
		if together[0].row != 0 {
			table = tableAround(file, file.Line(together[0].row))
		}
		unproved := slices.DeleteFunc(slices.Clone(together), func(s *sum) bool { return renewals[s.value].value != "" })
		switch {
		case slices.ContainsFunc(table, func(row source.Line) bool { return IsSameVersion(row.Text, j.To) }):
		case len(unproved) > 0:
			left = append(left, unproved...)
		case len(table) > 1 || len(table) == 1 && startsWithVersion.MatchString(table[0].Text):
			j.addRow(together, table, renewals)
		default:
			j.replace(together, renewals)
		}
	}
	return left
}

var startsWithVersion = regexp.MustCompile(`^\s*\[?["']?v?\d+\.\d`)

func (j *Job) replace(sums []*sum, renewals map[string]renewal) {
	file := sums[0].file
	for _, s := range sums {
		j.edit(file, s.offset, s.written, s.spell(renewals[s.value].value), reason.Derived.With(renewals[s.value].source))
		if above := file.Line(s.line().Number - 1); above.IsComment() {
			j.renewIn(file, above, reason.SumMarker)
		}
	}
	if sums[0].row != 0 {
		j.renewIn(file, file.Line(sums[0].row), reason.SumMarker)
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

var versionedWord = regexp.MustCompile(`\d+\.\d[\w.+-]*`)

// tableAround returns the first lines of the rows that have a row's shape, in its block.
func tableAround(file *source.File, row source.Line) (rows []source.Line) {
	shape := func(line source.Line) string { return strings.TrimSuffix(skeleton(line.Text), ",") }
	for number := headerOf(file, row).Number + 1; number <= file.LineCount(); number++ {
		switch line := file.Line(number); {
		case strings.TrimSpace(line.Text) == "" || line.IsComment():
		case line.Indent() < row.Indent() && number > row.Number:
			return rows
		case line.Indent() == row.Indent() && len(line.Text) <= source.MaxLineLength && shape(line) == shape(row):
			rows = append(rows, line)
		}
	}
	return rows
}

// lastLineOf returns where a row ends: with what is indented below it, and its closing bracket.
func lastLineOf(file *source.File, row source.Line) source.Line {
	for last := row; ; {
		next := file.Line(last.Number + 1)
		text := strings.TrimSpace(next.Text)
		switch {
		case text != "" && next.Indent() > row.Indent():
			last = next
		case last != row && next.Indent() == row.Indent() && text != "" && strings.ContainsAny(text[:1], "}]);"):
			return next
		default:
			return last
		}
	}
}

func (j *Job) addRow(sums []*sum, table []source.Line, renewals map[string]renewal) {
	file := sums[0].file
	row := file.Line(sums[0].row)
	last := lastLineOf(file, row)
	text := j.renewed(file.Text[row.Start : last.Start+len(last.Text)])
	var sources []string
	for _, s := range sums {
		text, sources = strings.Replace(text, s.written, s.spell(renewals[s.value].value), 1), append(sources, renewals[s.value].source)
	}
	// The new row goes beside the newest of the older ones, on the side to which the table grows.
	beside := row
	for _, other := range table {
		if compareVersions(other.Text, beside.Text) > 0 && compareVersions(other.Text, j.To) < 0 {
			beside = other
		}
	}
	end := lastLineOf(file, beside)
	text, comma, why := strings.TrimSuffix(text, ","), "", reason.NewRow.With(strings.Join(sources, "; "))
	if strings.HasSuffix(lastLineOf(file, table[0]).Text, ",") {
		comma = ","
	}
	switch isNewestFirst := compareVersions(table[0].Text, table[len(table)-1].Text) > 0; {
	case isNewestFirst == (compareVersions(j.To, beside.Text) > 0):
		j.edit(file, beside.Start, "", text+comma+lineEnding(file), why)
	case strings.HasSuffix(end.Text, ","):
		j.edit(file, end.Start+len(end.Text), "", lineEnding(file)+text+comma, why)
	default:
		j.edit(file, end.Start+len(end.Text), "", comma+lineEnding(file)+text, why)
	}
}

// compareVersions orders two texts by the first dotted number in each.
func compareVersions(a, b string) int {
	return slices.CompareFunc(strings.Split(firstVersion.FindString(a), "."), strings.Split(firstVersion.FindString(b), "."), func(x, y string) int {
		return cmp.Or(len(x)-len(y), cmp.Compare(x, y))
	})
}

// IsSameVersion tells whether two texts have the same dotted number first.
func IsSameVersion(a, b string) bool { return compareVersions(a, b) == 0 }
