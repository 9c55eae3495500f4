package config

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bumper/bumper/tracker/internal/suggest"
)

// key is a struct field under its name in the file.
type key struct {
	name string
	reflect.StructField
}

// keysOf lists a struct's keys, with those of inlined structs.
func keysOf(t reflect.Type) []key {
	var keys []key
	for _, field := range reflect.VisibleFields(t) {
		if name := field.Tag.Get("yaml"); name != "" && name != "-" && !field.Anonymous {
			keys = append(keys, key{name, field})
		}
	}
	return keys
}

// check finds the first part of node that does not fit t. The YAML library
// would find most of them too, but names neither the line of a bad value nor
// the key that was meant.
func check(node *yaml.Node, t reflect.Type, name string) *Error {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	value := reflect.New(t).Interface()
	_, isText := value.(encoding.TextUnmarshaler)
	switch {
	case isNull(node):
		return nil
	case isText && node.Kind != yaml.ScalarNode:
		return errorAt(node.Line, "%s takes a single value", name)
	case isText:
	case t.Kind() == reflect.Struct:
		return checkStruct(node, t, name)
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct:
		return checkEntries(node, t.Elem(), name)
	}
	var mismatch *yaml.TypeError
	if err := node.Decode(value); errors.As(err, &mismatch) {
		return errorAt(node.Line, "%s takes %s", name, expected[t.Kind()])
	} else if err != nil {
		return errorAt(node.Line, "%s: %v", name, err)
	}
	if number, ok := value.(*int); ok && (*number < 0 || node.ShortTag() != "!!int") {
		return errorAt(node.Line, "%s takes %s", name, expected[reflect.Int])
	}
	return nil
}

var expected = map[reflect.Kind]string{
	reflect.Bool:   "true or false, without quotes",
	reflect.Uint8:  "true or false, without quotes", // a Switch
	reflect.Int:    "a whole number, 0 or more, without quotes",
	reflect.String: "text: put it in quotes if it begins with { or [",
	reflect.Slice:  "one value, or a list such as [a, b]",
	reflect.Map:    "names with a value each, such as {staging: [deploy/staging]}",
}

func checkEntries(node *yaml.Node, entry reflect.Type, name string) *Error {
	if node.Kind != yaml.SequenceNode {
		return errorAt(node.Line, "%s takes a list: begin each entry with \"- \"", name)
	}
	for _, item := range node.Content {
		if isNull(item) {
			return errorAt(item.Line, "an entry of %s is empty: remove its dash", name)
		}
		if err := check(item, entry, "an entry of "+name); err != nil {
			return err
		}
	}
	return nil
}

func checkStruct(node *yaml.Node, t reflect.Type, name string) *Error {
	keys := keysOf(t)
	var values map[string]yaml.Node // decoding applies merge keys
	if node.Kind != yaml.MappingNode || node.Decode(&values) != nil {
		return errorAt(node.Line, "%s takes keys with values, such as \"%s: …\"", name, keys[0].name)
	}
	if err := checkNames(node, values, keys); err != nil {
		return err
	}
	for _, key := range keys {
		value, given := values[key.name]
		if !given || isNull(&value) {
			if key.Tag.Get("required") != "" {
				return errorAt(node.Line, "%s needs the key %q", name, key.name)
			}
			continue
		}
		if err := check(&value, key.Type, key.name); err != nil {
			return err
		}
		if remedy := checkText(key, &value); remedy != "" {
			return errorAt(value.Line, "%s cannot be %q: %s", key.name, value.Value, remedy)
		}
	}
	if whole, ok := reflect.New(t).Interface().(interface{ remedy() string }); ok && node.Decode(whole) == nil && whole.remedy() != "" {
		return errorAt(node.Line, "%s %s", name, whole.remedy())
	}
	return nil
}

// checkNames reports the first unknown key.
func checkNames(mapping *yaml.Node, values map[string]yaml.Node, keys []key) *Error {
	known := make([]string, len(keys))
	for i, key := range keys {
		known[i] = key.name
	}
	var first *Error
	for name, value := range values {
		if slices.Contains(known, name) {
			continue
		}
		line := value.Line
		if written, _ := entry(mapping, name); written != nil {
			line = written.Line
		}
		err := errorAt(line, "unknown key %q: %s", name, hint(name, known))
		if first == nil || line < first.Line || line == first.Line && err.Message < first.Message {
			first = err
		}
	}
	return first
}

// hint offers a key that is valid at another level, or one of the known that is near.
func hint(name string, known []string) string {
	places := placesOf(name, reflect.TypeFor[Config](), "")
	switch near := suggest.Near(name, known); {
	case len(places) > 0:
		return "it belongs " + strings.Join(places, " or ")
	case near != "":
		return fmt.Sprintf("the nearest valid key is %q", near)
	}
	return "docs/configuration.md lists the keys"
}

// placesOf says where in t, which stands under parent, a key is valid.
func placesOf(name string, t reflect.Type, parent string) (places []string) {
	place := "under " + parent
	if t.Kind() == reflect.Slice {
		t, place = t.Elem(), "in an entry of "+parent
	} else if parent == "" {
		place = "at the top level"
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	for _, key := range keysOf(t) {
		if key.name == name {
			places = append(places, place)
		}
		places = append(places, placesOf(name, key.Type, strings.TrimPrefix(parent+"."+key.name, "."))...)
	}
	return places
}

// entry returns the nodes of a mapping's key and its value, or nils.
func entry(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if mapping.Kind == yaml.MappingNode && pair[0].Value == name {
			return pair[0], pair[1]
		}
	}
	return nil, nil
}

var (
	ownerAndName = regexp.MustCompile(`^[\w-]+/[\w.-]+$`)
	hostAndPath  = regexp.MustCompile(`^[\w-]+[.:][\w.:-]+(/\w[\w.-]*){2,}$`)
	gitIdentity  = regexp.MustCompile(`^[^<>\n]+<[^<>\s]+>$`)
	imageName    = regexp.MustCompile(`^[\w-]+[.:][\w.:-]+(/[a-z0-9][\w.-]*)*/([a-z0-9][\w.-]*|\*)$`)
)

// checkText returns the remedy for a value that has the right type and the wrong form.
func checkText(key key, value *yaml.Node) string {
	text := value.Value
	if text == "" || value.Kind != yaml.ScalarNode {
		return ""
	}
	switch choices := key.Tag.Get("enum"); {
	case key.name == "autoMerge": // its type has read it, in any letter case
	case choices != "" && !slices.Contains(strings.Split(choices, ","), text):
		return "use one of " + strings.ReplaceAll(choices, ",", ", ") + ", in lower case"
	case key.name == "version" && text != "1":
		return "this bumper reads version 1, so upgrade it"
	case key.name == "repository" && !ownerAndName.MatchString(text) && !hostAndPath.MatchString(text):
		return "write OWNER/NAME, or for GitLab HOST/GROUP/NAME"
	case key.name == "movedTo" && imageName.MatchString(strings.TrimPrefix(text, "https://")): // a chart in an index
	case (key.name == "movedTo" || key.name == "archivedAt") && !imageName.MatchString(text):
		return "write a full image name with its host and no tag, such as registry.example.com/team/app"
	case key.name == "author" && !gitIdentity.MatchString(text):
		return "write Name <address>"
	}
	return ""
}
