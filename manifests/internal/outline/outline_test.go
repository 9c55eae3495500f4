package outline_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
)

// misread are the smallest documents of each kind that the reader once got wrong.
var misread = map[string]string{
	"a comment after a dash":           "- #image: a:1\n  name: b\n",
	"an anchor in a flow sequence":     "a: [&x one, *x, &y {b: c}, !!str 1]\n",
	"a merge in a flow mapping":        "a: &x {b: c}\nd: {<<: *x}\n",
	"a merge of a mapping in place":    "<<: {a: b}\n",
	"an alias on the next line":        "a: &x b\nc:\n  *x\n",
	"an anchor on the next line":       "a:\n  &x [b, c]\nd: *x\n",
	"a directive and a document's end": "%YAML 1.1\n---\n- a\n...\n",
	"a file one space below a dash":    "- |\n ---\n a\n",
	"quotes after a lone dash":         "-\n  &x 'a'\n",
	"a number in a block scalar":       "tag: >-\n  1.9\n",
	"an open comment in a script":      "a: |\n  {#\nb: c\n",
	"an anchor's sign in a script":     "a: &x b\nc: |\n  &x d\ne: *x\n",
}

func TestAgreesWithTheYAMLLibrary(t *testing.T) {
	for name, text := range misread {
		t.Run(name, func(t *testing.T) { compareWithLibrary(t, text) })
	}
	for seed := range uint64(2000) {
		compareWithLibrary(t, generate(seed))
	}
}

func FuzzAgreesWithTheYAMLLibrary(f *testing.F) {
	f.Add(uint64(0))
	f.Fuzz(func(t *testing.T, seed uint64) { compareWithLibrary(t, generate(seed)) })
}

// FuzzParse holds for any text that each value is the bytes at its offset and is
// found there, and that no chain of aliases or merges is endless.
func FuzzParse(f *testing.F) {
	for _, text := range misread {
		f.Add(text)
	}
	f.Add("{{- if .x }}\na: \"{{ b \"c\" }}\" {# d #}\n\t- {% e %}${f}: [g // h\n{{/* i\n*/}}j: &k\n  <<: *k\n")
	f.Fuzz(func(t *testing.T, text string) {
		file, _ := source.Decode("a.yaml", []byte(text))
		if file == nil {
			t.Skip("not text")
		}
		parsed, _ := outline.Parse(file) // past a limit it is empty
		for _, node := range parsed.Nodes {
			if !strings.HasPrefix(file.Text[node.Offset:], node.Value) || strings.ContainsAny(node.Value, "\r\n") {
				t.Fatalf("%q is not a line's text at offset %d", node.Value, node.Offset)
			}
			if node.Value != "" && parsed.At(node.Offset) != node {
				t.Fatalf("%q is not found at its offset %d", node.Value, node.Offset)
			}
			if !slices.Contains(parsed.Documents, node.Document()) {
				t.Fatalf("%q is in no document", node.Value)
			}
			if scalar := node.Scalar(); scalar != nil && scalar.Value == "" {
				t.Fatalf("the scalar of %q is empty", node.Key)
			}
			node.Object()
			node.Entries()
		}
	})
}

func compareWithLibrary(t *testing.T, text string) {
	t.Helper()
	file, err := source.Decode("a.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := outline.Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	// The library has no document before a first "---", and an empty one has no node here.
	documents := slices.DeleteFunc(parsed.Documents, func(n *outline.Node) bool { return len(n.Children) == 0 })
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var want yaml.Node
		if err := decoder.Decode(&want); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		var got *outline.Node
		if root := want.Content[0]; len(root.Content) > 0 && len(documents) > 0 {
			got, documents = documents[0], documents[1:]
		}
		if err := compare(file, want.Content[0], got); err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
	}
	if len(documents) > 0 {
		t.Fatalf("%d documents too many in\n%s", len(documents), text)
	}
}

func compare(file *source.File, want *yaml.Node, got *outline.Node) error {
	switch want.Kind {
	case yaml.AliasNode:
		return compare(file, want.Alias, got)
	case yaml.ScalarNode:
		return compareScalar(file, want, got)
	case yaml.SequenceNode:
		if len(got.Items()) != len(want.Content) {
			return fmt.Errorf("line %d: got %d items, want %d", want.Line, len(got.Items()), len(want.Content))
		}
		for i, item := range got.Items() {
			if err := compare(file, want.Content[i], item); err != nil {
				return err
			}
		}
		return nil
	}
	var entries map[string]yaml.Node // with the merged ones
	if err := want.Decode(&entries); err != nil {
		return err
	}
	if len(got.Entries()) != len(entries) {
		return fmt.Errorf("line %d: got %d keys, want %d", want.Line, len(got.Entries()), len(entries))
	}
	for key, value := range entries {
		if got.Get(key) == nil {
			return fmt.Errorf("line %d: the key %q is missing", want.Line, key)
		}
		if err := compare(file, &value, got.Get(key)); err != nil {
			return err
		}
	}
	return nil
}

// compareScalar holds the value's text, its line and its quoting to the library's.
func compareScalar(file *source.File, want *yaml.Node, got *outline.Node) error {
	text, line := want.Value, want.Line
	isQuoted, isBlock := want.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0, want.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
	switch {
	case want.Tag == "!!null":
		text = ""
	case isBlock && strings.TrimSpace(text) != textLines[0]:
		return nil // other text is read as a file of its own
	case isBlock:
		text, line = strings.TrimSpace(text), line+1
	}
	scalar, read := got.Scalar(), got.Text()
	if isQuoted && scalar != nil {
		if err := yaml.Unmarshal([]byte(file.Text[scalar.Offset-1:scalar.Offset+len(read)+1]), &read); err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
	}
	if read != text {
		return fmt.Errorf("line %d: got %q, want %q", line, read, text)
	}
	if scalar != nil && (file.LineAt(scalar.Offset).Number != line || scalar.Plain != (!isQuoted && !isBlock)) {
		return fmt.Errorf("line %d: %q is on line %d, with Plain %t", line, text, file.LineAt(scalar.Offset).Number, scalar.Plain)
	}
	return nil
}
