package inventory_test

import (
	"bytes"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bumper/bumper/manifests/inventory"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

// savedForms are the ways in which editors and Windows save the same text.
func savedForms() map[string]func(string) string {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		}
	}
	return map[string]func(string) string{
		"CRLF":             strings.NewReplacer("\n", "\r\n").Replace,
		"CR":               strings.NewReplacer("\n", "\r").Replace,
		"trailing spaces":  strings.NewReplacer("\n", "  \n").Replace,
		"BOM":              func(text string) string { return "\ufeff" + text },
		"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
		"UTF-16LE":         utf16(unicode.LittleEndian),
		"UTF-16BE":         utf16(unicode.BigEndian),
	}
}

func TestScenariosHoldInEachSavedForm(t *testing.T) {
	for name, save := range savedForms() {
		for _, s := range scenarios(t) {
			if diff := cmp.Diff(string(s.want().Data), s.run(t, s.tree(save))); diff != "" {
				t.Errorf("%s as %s (-want +got):\n%s", s.path, name, diff)
			}
		}
	}
}

func TestProgramsHoldWithTabs(t *testing.T) {
	indentation := regexp.MustCompile(`(?m)^ +`)
	for _, s := range scenarios(t) {
		tree := s.tree(asIs)
		for name, file := range tree {
			if !strings.Contains(name, "ml") && !strings.Contains(string(file.Data), "apiVersion") && strings.Contains(name, ".") {
				file.Data = indentation.ReplaceAllFunc(file.Data, func(spaces []byte) []byte { return bytes.Repeat([]byte("\t"), (len(spaces)+1)/2) })
			}
		}
		if diff := cmp.Diff(string(s.want().Data), s.run(t, tree)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", s.path, diff)
		}
	}
}

func TestAnEditKeepsTheSavedForm(t *testing.T) {
	const text = "# größe\nspec:\n\tcontainers:\n\t- image: 'example/app:VERSION'   # kept\n\n"
	forms := savedForms()
	forms["Latin-1"] = strings.NewReplacer("ö", "\xf6", "ß", "\xdf").Replace
	for name, save := range forms {
		inv := scan(t, fstest.MapFS{"pod.yaml": {Data: []byte(save(strings.Replace(text, "VERSION", "1.9.0", 1)))}})
		files, err := inv.Rewrite(trace(t, inv, inventory.Move{Pins: inv.Pins, Tag: "1.10.0"})...)
		if err != nil || len(files) != 1 {
			t.Fatalf("%s: got %d files, %v", name, len(files), err)
		}
		if want := []byte(save(strings.Replace(text, "VERSION", "1.10.0", 1))); !bytes.Equal(files[0].New, want) {
			t.Errorf("%s: got %q, want %q", name, files[0].New, want)
		}
	}
}
