package config

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/invopop/jsonschema"

	"github.com/bumper/bumper/manifests/version"
)

var update = flag.Bool("update", false, "write the generated files")

func checkGenerated(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(readText(t, path), want); diff != "" {
		t.Errorf("%s is out of date: run go test ./tracker/config -update\n%s", path, diff)
	}
}

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func TestSchemaIsCurrent(t *testing.T) {
	schema := schemaOf(reflect.TypeFor[Config]())
	schema.Version, schema.Title = "http://json-schema.org/draft-07/schema#", FileName
	text, err := json.MarshalIndent(schema, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	checkGenerated(t, "../../bumper.schema.json", string(text)+"\n")
}

func schemaOf(t reflect.Type) *jsonschema.Schema {
	text := &jsonschema.Schema{Type: "string"}
	textOrNumber := &jsonschema.Schema{AnyOf: []*jsonschema.Schema{text, {Type: "number"}}}
	switch reflect.Zero(t).Interface().(type) {
	case version.Level:
		return &jsonschema.Schema{Enum: []any{"digest", "patch", "minor", "major"}}
	case List, Globs:
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{text, {Type: "array", Items: text}}}
	case Age:
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{text, {Enum: []any{0}}}}
	case MinorNumber, Constraint:
		return textOrNumber
	case Pattern, Date, Schedule, AutoMerge:
		return text
	case bool, Switch:
		return &jsonschema.Schema{Type: "boolean"}
	case int:
		return &jsonschema.Schema{Type: "integer", Minimum: "0"}
	}
	switch t.Kind() {
	case reflect.Slice:
		return &jsonschema.Schema{Type: "array", Items: schemaOf(t.Elem())}
	case reflect.Map:
		return &jsonschema.Schema{Type: "object", AdditionalProperties: schemaOf(t.Elem())}
	case reflect.Struct:
		return objectSchema(t)
	default:
		return text
	}
}

func objectSchema(t reflect.Type) *jsonschema.Schema {
	object := &jsonschema.Schema{Type: "object", Properties: jsonschema.NewProperties(), AdditionalProperties: jsonschema.FalseSchema}
	for _, key := range keysOf(t) {
		property := schemaOf(key.Type)
		if choices := key.Tag.Get("enum"); choices != "" {
			property = &jsonschema.Schema{}
			for choice := range strings.SplitSeq(choices+",", ",") { // the empty value undoes an earlier rule
				property.Enum = append(property.Enum, choice)
			}
		}
		property.Description = key.Tag.Get("doc")
		object.Properties.Set(key.name, property)
		if key.Tag.Get("required") != "" {
			object.Required = append(object.Required, key.name)
		}
	}
	return object
}

func TestReferenceIsCurrent(t *testing.T) {
	const path, marker = "../../docs/configuration.md", "<!-- The rest is written by `go test ./tracker/config -update`. -->\n"
	manual, _, found := strings.Cut(readText(t, path), marker)
	if !found {
		t.Fatalf("%s lacks the line %s", path, marker)
	}
	checkGenerated(t, path, manual+marker+
		table("Top level", reflect.TypeFor[Config]())+
		table("Policy, at the top level or in an entry of `components`", reflect.TypeFor[Policy]())+
		table("`components`", reflect.TypeFor[Component]())+
		table("`pins`", reflect.TypeFor[Pin]())+
		table("`holds`", reflect.TypeFor[Hold]())+
		table("`pullRequests`", reflect.TypeFor[PullRequests]()))
}

func table(title string, t reflect.Type) string {
	return "\n### " + title + "\n\n| Key | Value | Meaning |\n|---|---|---|\n" + rows("", t)
}

func rows(prefix string, t reflect.Type) string {
	var text strings.Builder
	escape := strings.NewReplacer("*", `\*`, "<", `\<`)
	for _, key := range keysOf(t) {
		if _, isPolicy := reflect.TypeFor[Policy]().FieldByName(key.Name); isPolicy && len(key.Index) > 1 {
			continue
		}
		fmt.Fprintf(&text, "| `%s%s` | %s | %s |\n", prefix, key.name, valueOf(key), escape.Replace(key.Tag.Get("doc")))
		switch reflect.Zero(key.Type).Interface().(type) {
		case ReleaseNotes, Promote:
			text.WriteString(rows(key.name+".", key.Type))
		case []Lines, []Support:
			text.WriteString(rows(key.name+"[].", key.Type.Elem()))
		}
	}
	return text.String()
}

func valueOf(key key) string {
	if choices := key.Tag.Get("enum"); choices != "" {
		return strings.ReplaceAll(choices, ",", ", ")
	}
	words := map[string]string{
		"string": "text", "bool": "true, false", "Switch": "true, false", "int": "number", "Level": "digest, patch, minor, major",
		"List": "one or a list", "Globs": "globs", "Age": "age", "Date": "date", "Pattern": "regular expression",
		"Schedule": "cron", "Constraint": "range", "MinorNumber": "version", "slice": "list", "map": "map", "struct": "map",
	}
	if word, ok := words[key.Type.Name()]; ok {
		return word
	}
	return words[key.Type.Kind().String()]
}
