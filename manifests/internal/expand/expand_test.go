package expand_test

import (
	"strings"
	"testing"

	"github.com/bumper/bumper/manifests/internal/expand"
	"github.com/bumper/bumper/manifests/internal/source"
)

// FuzzExpand holds for any template that each part of a value is the bytes at its
// offset, and that the texts which Fit returns spell what was asked for.
func FuzzExpand(f *testing.F) {
	for _, text := range []string{
		`TAG=1.2` + "\n" + `a:${TAG:-"3"}-r$(REV)@${SUM:?}${X%.*}`,
		`tag: '1'` + "\n" + `{{- if .a }}b{{ else }}{{ .Values.tag | default "2" }}{{ end -}}`,
		`{% set v = "1" %}{{ pillar.get('v', '2') }}{{ printf "v%s" .v }}{{ include "x" . }}`,
		`ENV V 1` + "\n" + `__V__@V@%V%<v>%s`,
	} {
		f.Add(text, "v2.0-r1")
	}
	f.Fuzz(func(t *testing.T, text, want string) {
		file, _ := source.Decode("a.yaml", []byte(text))
		if file == nil {
			t.Skip("not text")
		}
		defined := map[string][]expand.Text{}
		for _, definition := range expand.Definitions(file, func(string) bool { return true }) {
			checkValue(t, expand.Text{definition.Value}, want)
			defined[expand.Key(definition.Name)] = append(defined[expand.Key(definition.Name)], expand.Text{definition.Value})
		}
		scope := func(variable string, _ bool) []expand.Text { return defined[expand.Key(variable)] }
		for line := range file.Lines {
			values := expand.Expand(expand.Written(file, line.Start, line.Start+len(line.Text))[0], scope)
			if len(values) == 0 || len(values) > expand.MaxAlternatives {
				t.Fatalf("%q has %d values", line.Text, len(values))
			}
			for _, value := range values {
				checkValue(t, value, want)
			}
		}
	})
}

func checkValue(t *testing.T, value expand.Text, want string) {
	t.Helper()
	texts, fits := value.Fit(want)
	if fits && strings.Join(texts, "") != want {
		t.Fatalf("%q is fitted to %q as %q", value.Pattern(), want, texts)
	}
	for i, part := range value {
		if part.File != nil && !strings.HasPrefix(part.File.Text[part.Offset:], part.Text) {
			t.Fatalf("%q is not at offset %d", part.Text, part.Offset)
		}
		if fits && part.File == nil && texts[i] != part.Text {
			t.Fatalf("%q is written nowhere, but becomes %q", part.Text, texts[i])
		}
	}
}
