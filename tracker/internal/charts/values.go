package charts

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// mapping holds what JSON can, since a chart's values and its objects have no fixed type.
type mapping = map[string]any

// maxNodes and maxDepth bound one text once its aliases are expanded.
const (
	maxNodes = 2_000_000
	maxDepth = 200
)

// decoder reads YAML as Helm does: yes is true, and of two equal keys the last wins.
type decoder struct {
	count    int
	comments map[string]string // nil unless they are wanted
}

func (d *decoder) documents(text []byte, key []string) (all []mapping, _ error) {
	for stream := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := stream.Decode(&document); errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return all, err
		}
		if value, ok := d.value(document.Content[0], key).(mapping); d.count > maxNodes {
			return all, errors.New("it is too large or too deep")
		} else if ok {
			all = append(all, value)
		}
	}
}

func decodeValues(text []byte, key []string, comments map[string]string) (values mapping, _ error) {
	documents, err := (&decoder{comments: comments}).documents(text, key)
	for _, document := range documents {
		values = merge(values, document)
	}
	return values, err
}

func (d *decoder) value(node *yaml.Node, key []string) (value any) {
	if d.count++; len(key) > maxDepth {
		d.count += maxNodes
	}
	var isOn bool
	switch node = cmp.Or(node.Alias, node); {
	case d.count > maxNodes:
		return nil
	case node.Kind == yaml.MappingNode:
		return d.mapping(node, key)
	case node.Kind == yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			list[i] = d.value(item, append(key, "[]"))
		}
		return list
	case node.Tag == "!!str" && node.Style == 0 && len(node.Value) <= len("yes") && node.Decode(&isOn) == nil:
		return isOn
	case !slices.Contains([]string{"!!null", "!!bool", "!!int", "!!float"}, node.Tag) || node.Decode(&value) != nil:
		return node.Value
	}
	if number, ok := value.(float64); ok && (math.IsNaN(number) || math.IsInf(number, 0)) {
		return node.Value
	}
	return value
}

func (d *decoder) mapping(node *yaml.Node, key []string) mapping {
	own := mapping{}
	for pair := range slices.Chunk(node.Content, 2) {
		name := pair[0].Value
		value := d.value(pair[1], append(key, name))
		if pair[0].Tag != "!!merge" {
			own[name] = value
			if comment := pair[0].HeadComment + pair[0].LineComment + pair[1].LineComment; comment != "" && d.comments != nil {
				d.comments[dotted(append(key, name))] = comment
			}
			continue
		}
		for _, merged := range append(listOf(value), value) {
			for name, inner := range mappingOf(merged) {
				if _, isSet := own[name]; !isSet {
					own[name] = inner
				}
			}
		}
	}
	return own
}

func mappingOf(value any) mapping { m, _ := value.(mapping); return m }
func listOf(value any) []any      { list, _ := value.([]any); return list }
func textOf(value any) string     { text, _ := value.(string); return text }

func lookUp(value any, key ...string) (_ any, found bool) {
	for _, name := range key {
		if value, found = mappingOf(value)[name]; !found {
			return nil, false
		}
	}
	return value, true
}

func at(value any, key ...string) any {
	value, _ = lookUp(value, key...)
	return value
}

func child(key []string, names ...string) []string { return slices.Concat(key, names) }
func dotted(key []string) string                   { return strings.Join(key, ".") }

func keysOf[V any](all ...map[string]V) (keys []string) {
	for _, m := range all {
		keys = slices.AppendSeq(keys, maps.Keys(m))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// merge changes neither side. As in Helm, mappings are joined and all else is replaced.
func merge(under, over mapping) mapping {
	joined := make(mapping, len(under)+len(over))
	maps.Copy(joined, under)
	for name, value := range over {
		if inner := mappingOf(value); inner != nil && mappingOf(under[name]) != nil {
			value = merge(mappingOf(under[name]), inner)
		}
		joined[name] = value
	}
	return joined
}

// visit calls do for each value below one, with its key. A list's items have the list's.
func visit(value any, key []string, do func(key []string, value any)) {
	do(key, value)
	for _, name := range keysOf(mappingOf(value)) {
		visit(mappingOf(value)[name], child(key, name), do)
	}
	for _, item := range listOf(value) {
		visit(item, key, do)
	}
}

// transform returns a copy, in which change has replaced or dropped each value, outermost first.
func transform(value any, key []string, change func(key []string, value any) (_ any, keep bool)) (_ any, keep bool) {
	if value, keep = change(key, value); !keep {
		return nil, false
	}
	switch value := value.(type) {
	case mapping:
		copied := mapping{}
		for name, inner := range value {
			if inner, keep := transform(inner, child(key, name), change); keep {
				copied[name] = inner
			}
		}
		return copied, true
	case []any:
		copied := []any{}
		for _, item := range value {
			if item, keep := transform(item, key, change); keep {
				copied = append(copied, item)
			}
		}
		return copied, true
	}
	return value, true
}

// without returns a copy that lacks the values which are unwanted.
func without(value any, isUnwanted func(key []string, value any) bool) any {
	value, _ = transform(value, nil, func(key []string, value any) (any, bool) { return value, !isUnwanted(key, value) })
	return value
}

func last(key []string) string {
	if len(key) == 0 {
		return ""
	}
	return key[len(key)-1]
}

// isEmpty is true of null, "", {} and [].
func isEmpty(value any) bool {
	switch value := value.(type) {
	case mapping:
		return len(value) == 0
	case []any:
		return len(value) == 0
	}
	return value == nil || value == ""
}

// spell writes a value on one line.
func spell(value any) string {
	if text := textOf(value); text != "" && !strings.Contains(text, "\n") {
		return text
	}
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return fmt.Sprint(value)
	}
	return strings.TrimSpace(line.String())
}

func same(a, b any) bool { return isEmpty(a) && isEmpty(b) || spell(a) == spell(b) }

// isPlaceholder is true of a value that something else fills in before Helm sees it.
func isPlaceholder(value any) bool {
	return slices.ContainsFunc([]string{"${", "{{", "$(unknown)", "ENC["}, func(mark string) bool { return strings.Contains(textOf(value), mark) })
}
