package settle

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/version"
)

const (
	// maxLiveLines is how many of a table's release lines are taken to be supported. Kubernetes supports three, and one more is on its way out.
	maxLiveLines = 4
	// maxRowLines is how far above a version the key of its row is looked for.
	maxRowLines = 60
)

// lineKey starts a row that is for one release line, in a map or a case.
var lineKey = regexp.MustCompile(`^[\s-]*(?:case\s+)?\[?["']?[<>=~ ]*v?(\d+\.\d+)(?:\.x|\.?\*)?["']?\]?\s*(?:[:=)])`)

// holdToRows lets each row of a table by release line take the patches of its own version. The rows
// of lines that are long past stay unless the maintainers keep them up, as do those of any other table.
func holdToRows(claims []*claim.Claim) {
	type table struct{ file, upstream string }
	tables := map[table][]*claim.Claim{}
	for _, c := range claims {
		if c.Kind != "" && c.Version().File != nil && hasPatch(c) && c.IsDoubted(reason.InTable) {
			key := table{c.Home().Path, c.Upstream}
			tables[key] = append(tables[key], c)
		}
	}
	for _, rows := range tables {
		lines, newest := linesOf(rows), newestByLine(rows)
		for _, c := range rows {
			// Where only the patch tells two rows apart, the older has it on purpose.
			if newest[version.Parse(c.Tag).Line(2)].String() != c.Tag {
				continue
			}
			c.Doubts = slices.DeleteFunc(slices.Clone(c.Doubts), func(doubt claim.Evidence) bool { return doubt.Reason.Is(reason.InTable) })
			if line := rowLine(c); line == "" {
				c.Doubt(claim.Name, reason.InTable)
			} else if holdToOwnLine(c); isPastLine(line, lines) {
				c.Doubt(claim.Name, reason.OlderRow.With(line))
			}
			weigh(c)
		}
	}
}

// linesOf returns each release line that keys one of a table's rows.
func linesOf(rows []*claim.Claim) (lines []string) {
	for _, c := range rows {
		if line := rowLine(c); line != "" {
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// isPastLine tells whether so many lines are newer that one is taken to be out of support.
func isPastLine(line string, lines []string) bool {
	newer := 0
	for i := 0; i < len(lines) && newer < maxLiveLines; i++ {
		if version.Compare(version.Parse(lines[i]), version.Parse(line)) > 0 {
			newer++
		}
	}
	return newer == maxLiveLines
}

func newestByLine(rows []*claim.Claim) map[string]version.Tag {
	newest := map[string]version.Tag{}
	for _, c := range rows {
		tag := version.Parse(c.Tag)
		if known, has := newest[tag.Line(2)]; !has || version.Compare(tag, known) > 0 {
			newest[tag.Line(2)] = tag
		}
	}
	return newest
}

// rowLine returns the release line that keys a version's own line or a block around it, or "".
func rowLine(c *claim.Claim) string {
	for text := range keysAround(c) {
		if key := lineKey.FindStringSubmatch(text); key != nil {
			return key[1]
		}
	}
	return ""
}

// keysAround yields what stands before a version on its line, and then each line above that is less indented.
func keysAround(c *claim.Claim) iter.Seq[string] {
	written := c.Version()
	line := written.File.LineAt(written.Offset)
	return func(yield func(string) bool) {
		goesOn, indent := yield(line.Text[:written.Offset-line.Start]), line.Indent()
		for number := line.Number - 1; goesOn && number > max(0, line.Number-maxRowLines); number-- {
			if above := written.File.Line(number); above.Indent() < min(indent, len(above.Text)) && !above.IsComment() {
				goesOn, indent = yield(above.Text), above.Indent()
			}
		}
	}
}

// holdToOwnLine keeps a claim to the patches of its version, unless its file says something else.
func holdToOwnLine(c *claim.Claim) {
	if numbers := ownNumbers.FindStringSubmatch(c.Tag); numbers != nil && c.Constraint == "" {
		c.Constraint = strings.TrimSuffix(numbers[1]+"."+numbers[2], ".") + ".x"
	}
}

// hasPatch is false of a version with two numbers or one, which has no patches to take.
func hasPatch(c *claim.Claim) bool { return strings.Count(version.FirstDotted(c.Tag), ".") >= 2 }
