package template_test

import (
	"strings"
	"testing"

	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/template"
	"github.com/bumper/bumper/manifests/internal/values"
)

// ownDefinitions is the scope of one text's {% set %} and {{ $x := }}.
type ownDefinitions map[string][]values.Binding

func (d ownDefinitions) LookUp(v values.Var) []values.Binding { return d[v.Name()] }

// FuzzParse holds for any template that each part of a value stands at its offset, and
// that the texts which Fit returns spell what was asked for.
func FuzzParse(f *testing.F) {
	for _, text := range []string{
		`a:${TAG:-"3"}-r$(REV)@${SUM:?}${X%.*}`,
		`{{- if .a }}b{{ else }}{{ .Values.tag | default "2" }}{{ end -}}`,
		`{% set v = "1" %}{% set w = v ~ w %}{{ pillar.get('v', '2') }}{{ printf "v%s" .w }}{{ include "x" . }}`,
		`__V__@V@%V%<v>%s`,
	} {
		f.Add(text, "v2.0-r1")
	}
	f.Fuzz(func(t *testing.T, text, want string) {
		file, _ := source.Decode("a.yaml", []byte(text))
		if file == nil {
			t.Skip("not text")
		}
		whole, scope := values.Span(file, 0, len(file.Text)), ownDefinitions{}
		template.Assignments(whole, func(name string, text values.Part, value values.Expr) {
			scope[name] = append(scope[name], values.Binding{Name: name, Value: value, Place: text.Place(), Scope: scope})
		})
		texts := values.Evaluate(template.Parse(whole), scope)
		if len(texts) == 0 || len(texts) > values.MaxAlternatives {
			t.Fatalf("it has %d values", len(texts))
		}
		for _, value := range texts {
			checkValue(t, value, want)
		}
	})
}

func checkValue(t *testing.T, value values.Text, want string) {
	t.Helper()
	texts, fits := value.Fit(want)
	if fits && strings.Join(texts, "") != want {
		t.Fatalf("%q is fitted to %q as %q", value.Pattern(), want, texts)
	}
	signless := strings.NewReplacer("+", "", "-", "", "_", "").Replace
	for i, part := range value {
		if part.File != nil && signless(part.File.Text[part.Offset:part.Offset+len(part.Text)]) != signless(part.Text) {
			t.Fatalf("%q is not at offset %d", part.Text, part.Offset)
		}
		if fits && part.File == nil && texts[i] != part.Text {
			t.Fatalf("%q is written nowhere, but becomes %q", part.Text, texts[i])
		}
	}
}
