package records_test

import (
	"errors"
	"testing"

	"github.com/bumper/bumper/manifests/internal/languages/records"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
)

func read(name, text string) (*outline.Program, error) {
	file, _ := source.Decode(name, []byte(text))
	if file == nil {
		return &outline.Program{}, nil
	}
	program := &outline.Program{File: file}
	return program, records.Read(program)
}

func TestAnOpenBracketIsNamedWithItsLine(t *testing.T) {
	_, err := read("a.ts", "const a = 1;\nconst b = {\n\tversion: '1.2.3',\n")
	if fault, ok := errors.AsType[*source.LineError](err); !ok || fault.Line != 2 {
		t.Errorf("got %v, want an error at line 2", err)
	}
}

// An edit trusts that a node's value stands at its offset.
func FuzzValuesStandAtTheirOffsets(f *testing.F) {
	for _, seed := range []string{
		"const a: T = {b: 'x' + c, d: e ?? `f${g}`, h: /['(]/}", "a do\n  b 'c'\nend\nd e: 'f', g: \"#{h}\"\n", "[a.'b']\nc = {d = \"e\"}\n",
		"a: b: *\"c\" | string", "a.b(\"c\").d(\"e\")", "a = `\nb: c\n`", "\ufeffa =\r\n\t'b'", "a = '''", "]}) a = (",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"a.ts", "a.rb", "a.toml", "a.nix"} {
			program, _ := read(name, text)
			for _, node := range program.Nodes {
				if node.Value != "" && program.File.Text[node.Offset:node.Offset+len(node.Value)] != node.Value {
					t.Fatalf("%s: %q is not at offset %d", name, node.Value, node.Offset)
				}
			}
		}
	})
}
