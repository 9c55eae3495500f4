package report

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/bumper/bumper/tracker/model"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker"
)

// foreign would act in a terminal, a CI log or Markdown if it were passed on as it is.
const foreign = "a\x1b[2J\r\n::error::b ##[error]c | `<img src=d> [e](https://example.com) 100%0A"

// results has every kind of result, with text in each field. Where n is 0
// rather than 1, their lists are nil.
func results(text string, n int) map[string]Result {
	pins := first(3*n, []manifests.Pin{
		{Upstream: text, Tag: text, File: text, Line: 1},
		{Upstream: text, File: text, Line: 2, Unresolved: text},
		{Upstream: text, File: text, Line: 3, Skip: text},
	})
	bump := model.Bump{Name: text, From: text, To: text + "2", Level: version.Patch, Cautions: first(n, []string{text})}
	component := model.Component{
		Name: text, Current: text, Status: model.Outdated, Upstreams: first(n, []string{text}), Pins: pins,
		Updates:    first(n, []model.Update{{Tag: text + "3", Level: version.Major}}),
		PassedOver: first(n, []model.PassedOver{{Tag: text, Reason: text}}),
		Stranded:   &model.Stranded{Homes: map[string]string{text: text}, Newest: text},
		Bumps:      []model.Bump{bump},
	}
	failed := first(n, []model.Component{{Name: text, Status: model.Failed, Reason: text, Failure: &model.Failure{Cause: text}, Pins: pins}})
	plan := &tracker.Plan{
		Components: append(failed, component), Pins: pins,
		Problems: first(n, []manifests.Problem{{File: text, Err: errors.New(text)}}),
	}
	change := manifests.Change{
		Edits:    first(n, []manifests.Edit{{File: text, Line: 1, Reason: text}}),
		Mentions: first(n, []manifests.Mention{{File: text, Line: 1, Text: text, Reason: text}}),
		Notes:    first(n, []string{text}),
	}
	disagreements := first(n, []manifests.Disagreement{{File: text, Name: text, Message: text}})
	return map[string]Result{
		"scan":    Scan{Plan: plan},
		"check":   Check{Plan: plan},
		"edits":   Edits{Bumps: []model.Bump{bump}, Changes: []manifests.Change{change}, Failed: failed},
		"verify":  Verification{Faults: disagreements, Warnings: disagreements},
		"explain": Explanations{{Component: component, Rules: first(n, []string{text}), Change: change}},
		"changes": Changes{text, text, []model.Difference{{Name: text, From: text, To: text + "2"}}},
	}
}

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func printed(t *testing.T, format string, r Result) string {
	t.Helper()
	return written(t, func(w io.Writer) error {
		return Write(term.NewScreen(w, func(string) string { return "40" }), format, r)
	})
}

func TestForeignTextStaysText(t *testing.T) {
	renderer := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithRendererOptions(html.WithUnsafe()))
	for name, r := range results(foreign, 1) {
		text := printed(t, Table, r)
		if !strings.Contains(text, `a\x1b`) || strings.ContainsAny(text, "\x1b\r") || strings.Contains(text, "##[") {
			t.Errorf("%s as text:\n%s", name, text)
		}
		for line := range strings.Lines(text) {
			if strings.HasPrefix(strings.TrimSpace(line), "::") {
				t.Errorf("%s gives a workflow command: %s", name, line)
			}
		}
		page := written(t, func(w io.Writer) error { return renderer.Convert([]byte(printed(t, Markdown, r)), w) })
		if !strings.Contains(page, "&lt;img") || strings.Contains(page, "<img") || strings.Contains(page, "<a ") || strings.Contains(page, "\x1b") {
			t.Errorf("%s as Markdown:\n%s", name, page)
		}
	}
}

func TestJSONHasNoNull(t *testing.T) {
	for name, r := range results("x", 0) {
		if document := printed(t, JSON, r); strings.Contains(document, "null") || !strings.Contains(document, `"version": 1`) {
			t.Errorf("%s:\n%s", name, document)
		}
	}
}

func failedCheck(folder, file, reason string) Check {
	pins := []manifests.Pin{{File: file, Line: 7}}
	return Check{Plan: &tracker.Plan{Components: []model.Component{{Name: "web", Status: model.Failed, Reason: reason, Failure: &model.Failure{Cause: reason}, Pins: pins}}}, Folder: folder}
}

func TestAnnotationsEscapeWhatRunnersRead(t *testing.T) {
	got := written(t, func(w io.Writer) error { return Annotate(w, failedCheck("sub", "a,b: 5%.yaml", "100%0A\n::stop")) })
	want := `::error file=sub/a%2Cb%3A 5%25.yaml,line=7,title=The lookup failed::web: 100%250A\n::stop` + "\n"
	if got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestSARIFEscapesPathsAndMessages(t *testing.T) {
	var log sarifLog
	document := written(t, func(w io.Writer) error { return failedCheck(".", "a:b/ö #1.yaml", "[x](1) {0}").SARIF(w, "1.0.0") })
	if err := json.Unmarshal([]byte(document), &log); err != nil {
		t.Fatal(err)
	}
	finding := log.Runs[0].Results[0]
	if got, want := finding.Locations[0].PhysicalLocation.ArtifactLocation.URI, "./a:b/%C3%B6%20%231.yaml"; got != want {
		t.Errorf("URI = %s, want %s", got, want)
	}
	if got, want := finding.Message.Text, `web: \[x\](1) {{0}}`; got != want {
		t.Errorf("message = %s, want %s", got, want)
	}
}

func first[T any](n int, list []T) []T { return append([]T(nil), list[:n]...) }
