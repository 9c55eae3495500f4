package charts

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/model"
)

type objectID struct{ kind, name, namespace string }

// objects is what helm rendered.
type objects map[objectID]mapping

// parseObjects leaves out the release's namespace, which a chart may or may not state.
func parseObjects(rendered []byte, namespace string) (objects, error) {
	documents, err := new(decoder).documents(rendered, nil)
	all := objects{}
	for _, document := range documents {
		for _, item := range append(listOf(document["items"]), document) {
			id := objectID{textOf(at(item, "kind")), textOf(at(item, "metadata", "name")), textOf(at(item, "metadata", "namespace"))}
			if id.namespace == namespace || id.namespace == "default" {
				id.namespace = ""
			}
			if id.kind != "" && id.kind != crdKind && id.name != "" {
				all[id] = mappingOf(item)
			}
		}
	}
	return all, err
}

func idsOf(before, after objects) []objectID {
	ids := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.SortFunc(ids, func(a, b objectID) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.name, b.name), cmp.Compare(a.namespace, b.namespace))
	})
	return slices.Compact(ids)
}

func (id objectID) String() string {
	return id.kind + " " + strings.TrimPrefix(id.namespace+"/"+id.name, "/")
}

// volatileKey matches the labels and annotations that change with each version of a chart.
var volatileKey = regexp.MustCompile(`(?i)^(?:helm\.sh/chart|chart|(?:app\.kubernetes\.io/|app[-_]?)?version|rollme)$|checksum|[-./]hash$`)

func isVolatile(key []string, value any) bool {
	return value == nil || len(key) > 1 && isMetadata(key[len(key)-2]) && volatileKey.MatchString(last(key))
}

// line is one field of an object, one item of a list, or one line of a text.
type line struct{ path, value string }

// diff has a line for each field that differs, with its path. So it needs no
// context, and shows none of the values that stay. New objects come last.
func diff(before, after objects, conceal concealer) string {
	const maxLines = 40 // of one object
	linesOf := func(object mapping) []line {
		if object == nil {
			return nil
		}
		lines := flatten("", without(conceal.object(object), isVolatile))
		for i := range lines {
			lines[i].path = conceal.key(lines[i].path)
		}
		return lines
	}
	var changed, added strings.Builder
	for _, id := range idsOf(before, after) {
		name, out, old, next := conceal.text(id.String()), &changed, linesOf(before[id]), linesOf(after[id])
		if id.kind == "Secret" {
			markChanged(next, before[id], after[id])
		}
		lines := changedLines(old, next)
		switch {
		case after[id] == nil:
			lines = []string{"- the whole object"}
		case before[id] == nil:
			name, out = name+" (new)", &added
		case slices.Equal(old, next):
			continue
		case len(lines) == 0:
			lines = []string{"  only the order differs"}
		}
		if len(lines) > maxLines {
			lines = append(lines[:maxLines], fmt.Sprintf("  and %d more lines", len(lines)-maxLines))
		}
		fmt.Fprintln(out, strings.Join(append([]string{"# " + name}, lines...), "\n"))
	}
	return changed.String() + added.String()
}

// changedLines returns those that only one side has, by path.
func changedLines(before, after []line) (lines []string) {
	const maxLength = 120
	only := func(own, other []line) map[string][]string {
		count, values := map[line]int{}, map[string][]string{}
		for _, l := range other {
			count[l]++
		}
		for _, l := range own {
			if count[l]--; count[l] < 0 {
				values[l.path] = append(values[l.path], l.value)
			}
		}
		return values
	}
	removed, added := only(before, after), only(after, before)
	for _, path := range keysOf(removed, added) {
		old, next := removed[path], added[path]
		for i := range min(len(old), len(next)) {
			old[i], next[i] = fromDifference(old[i], next[i], maxLength)
		}
		for i, value := range slices.Concat(old, next) {
			sign := "+"
			if i < len(old) {
				sign = "-"
			}
			lines = append(lines, fmt.Sprintf("%s %s: %s", sign, model.Clip(strings.TrimPrefix(path, "spec.template.spec."), maxLength), model.Clip(value, maxLength)))
		}
	}
	return lines
}

// flatten names a list's items by their names, so that a new one shifts no other.
func flatten(path string, value any) (lines []line) {
	switch {
	case slices.Contains([]string{"kind", "metadata.name", "metadata.namespace"}, path), isEmpty(value) && isMetadata(path):
		return nil
	case isEmpty(value), strings.HasSuffix(path, ".valueFrom"):
		return []line{{path, spell(value)}}
	}
	switch value := value.(type) {
	case mapping:
		for _, name := range keysOf(value) {
			lines = append(lines, flatten(strings.TrimPrefix(path+"."+name, "."), value[name])...)
		}
	case []any:
		for _, item := range value {
			if name := textOf(at(item, "name")); name != "" && len(mappingOf(item)) > 1 {
				rest := maps.Clone(mappingOf(item))
				delete(rest, "name")
				lines = append(lines, flatten(path+"["+name+"]", rest)...)
			} else {
				lines = append(lines, line{path + "[]", spell(item)})
			}
		}
	default:
		for text := range strings.Lines(plainText(value)) {
			lines = append(lines, line{path, strings.TrimRight(text, "\r\n")})
		}
	}
	return lines
}

func isMetadata(path string) bool {
	return strings.HasSuffix(path, "labels") || strings.HasSuffix(path, "annotations")
}
