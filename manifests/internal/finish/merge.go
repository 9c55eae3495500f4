package finish

import (
	"context"
	"errors"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
)

// Merger merges a copy, and judges the pins that upstream brings in.
type Merger interface {
	// Merge makes the changes from base to theirs in ours. A result that is not clean has git's conflict markers.
	Merge(ctx context.Context, ours, base, theirs string) (merged string, isClean bool, err error)
	// Refusal says why the rules forbid a pin that a merge writes, or returns "".
	Refusal(pin manifests.Pin) string
}

// threeWay is a merge of a copy that has no conflict of lines. It can still be wrong as a manifest.
type threeWay struct {
	path                       string
	ours, base, theirs, merged string
}

// fault says what a clean merge would break, or returns "".
func (m threeWay) fault(tree *source.Tree, url string) string {
	for _, opener := range m.placeholderOpeners(tree, url) {
		if strings.Contains(strings.Join(linesLacking(m.merged, m.ours), ""), opener) {
			return "they have a " + opener + ", which this template would run"
		}
	}
	if isYAML(m.ours) && !isYAML(m.merged) {
		return "with the local changes they are no longer YAML"
	}
	merged, ours, theirs := m.repeats(m.merged), m.repeats(m.ours), m.repeats(m.theirs)
	for _, key := range slices.Sorted(maps.Keys(merged)) {
		if merged[key] > max(1, ours[key], theirs[key]) {
			return "they and a local change both add " + key[strings.LastIndexByte(key, '\n')+1:]
		}
	}
	return ""
}

// placeholderOpeners returns what starts a placeholder in the copy, and is plain text to upstream.
func (m threeWay) placeholderOpeners(tree *source.Tree, url string) []string {
	chart, inChart := tree.ChartFolder(m.path)
	isChartTemplate := inChart && strings.HasPrefix(m.path, path.Join(chart, "templates")+"/")
	switch ending := path.Ext(m.path); {
	case isChartTemplate && strings.Contains(url, "/templates/") && strings.Contains(m.base, "{{"):
		return nil // upstream's file is a chart's template too
	case isChartTemplate:
		return []string{"{{"}
	case ending != ".yaml" && ending != ".yml":
		return []string{"{{", "{%", "{#", "${", "%{"}
	}
	added := strings.Join(linesLacking(m.ours, m.base), "")
	return slices.DeleteFunc([]string{"{{", "${"}, func(opener string) bool { return !strings.Contains(added, opener) })
}

// linesLacking returns the lines of a text that another lacks, or has less often.
func linesLacking(text, other string) (lacking []string) {
	counts := map[string]int{}
	for line := range strings.Lines(other) {
		counts[strings.TrimSpace(line)]++
	}
	for line := range strings.Lines(text) {
		if counts[strings.TrimSpace(line)]--; counts[strings.TrimSpace(line)] < 0 {
			lacking = append(lacking, line)
		}
	}
	return lacking
}

func isYAML(text string) bool {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		if err := decoder.Decode(&yaml.Node{}); err != nil {
			return errors.Is(err, io.EOF)
		}
	}
}

// repeats returns, by its path, how often one parent has a key, a named list item or an object. The
// parts of a path stand on lines of their own.
func (m threeWay) repeats(text string) map[string]int {
	file, _ := source.Decode(m.path, []byte(text))
	if file == nil {
		return nil
	}
	parsed, _ := outline.Parse(file) // one past a limit has no keys
	most := map[string]int{}
	var visit func(nodes []*outline.Node, above string)
	visit = func(nodes []*outline.Node, above string) {
		counts := map[string]int{}
		for _, node := range nodes {
			name := identityOf(node)
			at := above + "\n" + name
			if name != "" {
				counts[at]++
				most[at] = max(most[at], counts[at])
			}
			visit(node.Children, at)
		}
	}
	visit(parsed.Documents, "")
	return most
}

// identityOf returns what no sibling of a node should have too, or "".
func identityOf(node *outline.Node) string {
	switch {
	case node.Key != "":
		return node.Key
	case node.Name() != "":
		return node.Get("kind").Text() + " " + path.Join(node.Get("metadata", "namespace").Text(), node.Name())
	}
	return node.Get("name").Text()
}
