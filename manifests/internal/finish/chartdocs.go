package finish

import (
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
)

// editedValue is a scalar of a chart's file that the move changes.
type editedValue struct {
	*outline.Node
	file string
	to   string
}

// FollowChartDocs renews what helm-docs and its like repeat of a chart: its badges, its tables, and its
// schema's defaults. Each is known by the field that it repeats, and moves only if it has the old value.
func (j *Job) FollowChartDocs() {
	for _, name := range j.editedFiles() {
		folder, base := path.Split(name)
		if base != "values.yaml" && LockOf(name) == "" || !j.tree.Has(folder+"Chart.yaml") {
			continue
		}
		readme, schema := j.file(folder+"README.md"), j.file(folder+"values.schema.json")
		for _, value := range j.editedValues(j.file(name)) {
			if readme != nil && j.Within(readme.Path) {
				j.followReadme(readme, value)
			}
			if schema != nil && j.Within(schema.Path) && base == "values.yaml" {
				j.followSchema(schema, value)
			}
		}
	}
}

func (j *Job) editedValues(file *source.File) (values []editedValue) {
	parsed, _ := outline.Parse(file) // one past a limit has no values
	for _, node := range parsed.Nodes {
		if node.Value == "" || j.editAt(file.Path, node.Offset, node.Offset+len(node.Value)) < 0 {
			continue
		}
		if to, isWithin := j.editedSpan(file, node.Offset, node.Offset+len(node.Value)); isWithin {
			values = append(values, editedValue{node, path.Base(file.Path), strings.Trim(to, `"`)})
		}
	}
	return values
}

// editedSpan returns some bytes after the edits, unless one of those reaches past them.
func (j *Job) editedSpan(file *source.File, start, end int) (text string, isWithin bool) {
	var edited strings.Builder
	for done := start; done < end; {
		i := j.editAt(file.Path, done, done+1)
		if i < 0 {
			edited.WriteByte(file.Text[done])
			done++
			continue
		}
		edit := j.Edits[i]
		if edit.Offset != done || edit.Offset+len(edit.Old) > end {
			return "", false
		}
		edited.WriteString(edit.New)
		done += len(edit.Old)
	}
	return edited.String(), true
}

// keys leads to the value, as far as no list is in the way. isWhole is false where one is.
func (v editedValue) keys() (keys []string, isWhole bool) {
	isWhole = true
	for node := v.Node; node.Parent != nil; node = node.Parent {
		if keys = append(keys, node.Key); node.Key == "" {
			keys, isWhole = nil, false
		}
	}
	slices.Reverse(keys)
	return keys, isWhole
}

// shieldsText escapes a badge's text in its URL.
var shieldsText = strings.NewReplacer("-", "--", "_", "__")

func (j *Job) followReadme(readme *source.File, value editedValue) {
	keys, isWhole := value.keys()
	why := reason.GeneratedFrom.With(strings.Join(keys, "."), value.file)
	renew := func(line source.Line, before, old, after, replacement string) {
		if at := strings.Index(line.Text, before+old+after); at >= 0 && !j.isKeptOut(readme, line) {
			j.derive(readme, line.Start+at+len(before), old, replacement, why)
		}
	}
	for line := range readme.LinesWith(value.Value) {
		cells := cellsOf(line.Text)
		switch {
		case value.file == "values.yaml" && len(cells) > 1 && isWhole && cells[0] == strings.Join(keys, "."):
			renew(line, "`\"", value.Value, "\"`", value.to)
			renew(line, "`", value.Value, "`", value.to)
			renew(line, "| ", value.Value, " ", value.to)
		case value.file == "values.yaml" && len(cells) > 1 && strings.HasPrefix(strings.Join(keys, ".")+".", cells[0]+"."):
			// A mapping or a list is shown whole, as JSON.
			if field := `"` + value.Key + `":"`; strings.Count(line.Text, field+value.Value+`"`) == 1 {
				renew(line, field, value.Value, `"`, value.to)
			}
		case value.file == "values.yaml":
		case isWhole && len(keys) == 1:
			badge := strings.ToUpper(value.Key[:1]) + value.Key[1:]
			renew(line, "!["+badge+": ", value.Value, "]", value.to)
			renew(line, "/badge/"+badge+"-", shieldsText.Replace(value.Value), "-", shieldsText.Replace(value.to))
		case value.Is("version") && len(cells) == 3 && isDependencyRow(cells, value.Parent):
			renew(line, "| ", value.Value, " |", value.to)
		}
	}
}

// isDependencyRow takes the repository, the name and the version. helm-docs writes an alias as alias(name).
func isDependencyRow(cells []string, dependency *outline.Node) bool {
	name := dependency.Get("name").Text()
	if alias := dependency.Get("alias").Text(); alias != "" && cells[1] != name {
		name = alias + "(" + name + ")"
	}
	return cells[1] == name && cells[2] == dependency.Get("version").Text()
}

// cellsOf returns those of a row of a Markdown table, without the marks of code.
func cellsOf(line string) (cells []string) {
	row, isRow := strings.CutPrefix(strings.TrimSpace(line), "|")
	if !isRow {
		return nil
	}
	for cell := range strings.SplitSeq(strings.TrimSuffix(row, "|"), "|") {
		cells = append(cells, strings.Trim(cell, " `"))
	}
	return cells
}

func (j *Job) followSchema(schema *source.File, value editedValue) {
	keys, isWhole := value.keys()
	if !isWhole || !schema.HasAny(value.Value) {
		return
	}
	parsed, _ := outline.Parse(schema) // one past a limit has no defaults
	node := parsed.First()
	for _, key := range keys {
		node = node.Get("properties", key)
	}
	if stated := node.Get("default").Scalar(); stated.Text() == value.Value && !j.isKeptOut(schema, schema.LineAt(stated.Offset)) {
		j.derive(schema, stated.Offset, value.Value, value.to, reason.GeneratedFrom.With(strings.Join(keys, "."), value.file))
	}
}
