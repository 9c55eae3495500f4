package proposal

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/evidence"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/proposal/internal/live"
	"github.com/bumper/bumper/tracker/proposal/notes"
)

func TestTitles(t *testing.T) {
	pinned := digestBump()
	pinned.Bumps[0].Pins[0].Digest = ""
	for want, req := range map[string]Request{
		"Pin nginx 1.25 to its digest":                             pinned,
		"Bump 4 components in the all group":                       together("all", etcdBump(), dnsBump(), chartBump(), releaseBump()),
		"Bump a and b in the pair group from 1.0.0 to 1.1.0":       together("pair", single("a", "1.0.0", "1.1.0", "x/a"), single("b", "v1.0.0", "v1.1.0", "x/b")),
		"Bump a and b in the pair group to 17":                     together("pair", single("a", "15", "17", "x/a"), single("b", "16", "17", "x/b")),
		"Bump a and b in the pair group":                           together("pair", single("a", "1.0.0", "1.1.0", "x/a"), single("b", "1.0.0", "1.1.1", "x/b")),
		"Move pause to registry.k8s.io/pause":                      move("pause", "3.1", "3.1", "k8s.gcr.io/pause", "registry.k8s.io/pause"),
		"Move dns to registry.k8s.io/dns and from 1.7.0 to v1.7.1": move("dns", "1.7.0", "v1.7.1", "k8s.gcr.io/dns", "registry.k8s.io/dns"),
		"Bump " + strings.Repeat("é", 244) + "…":                   single(strings.Repeat("é", 300), "1", "2", "a/b"),
	} {
		if got := write(t, nil, req).Title; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestReviewersAndLabelsComeFromOwnersAndTheConfiguration(t *testing.T) {
	req := single("app", "1", "2", "a/app")
	req.Generated = []string{"rendered/all.yaml"}
	req.Bumps[0].Rule.Labels, req.Bumps[0].Rule.Reviewers = []string{"area/app"}, []string{"org/app-team"}
	p := write(t, files{
		".bumper.yaml":     "pullRequests: {labels: [deps, area/app], reviewers: ['@Carol', 'no one']}",
		"addons/OWNERS":    "reviewers: [alice]\nlabels: [sig/apps]",
		"OWNERS":           "reviewers: [",
		"CODEOWNERS":       "/rendered/ @dave",
		"unrelated/OWNERS": "reviewers: [eve]",
	}, req)
	if want := []string{"alice", "carol", "dave", "org/app-team"}; !slices.Equal(p.Reviewers, want) {
		t.Errorf("reviewers are %q, want %q", p.Reviewers, want)
	}
	if want := []string{"area/app", "deps", "sig/apps"}; !slices.Equal(p.Labels, want) {
		t.Errorf("labels are %q, want %q", p.Labels, want)
	}
	if warnings := fmt.Sprint(p.Warnings); len(p.Warnings) != 2 || !strings.Contains(warnings, "OWNERS") || !strings.Contains(warnings, `"no one"`) {
		t.Errorf("warnings are %s", warnings)
	}
}

func TestAFolderKeepsTheRepositorysConventions(t *testing.T) {
	root := fstest.MapFS{
		".github/CODEOWNERS":               {Data: []byte("/addons/ @wrong\n/clusters/prod/addons/ @right")},
		".github/pull_request_template.md": {Data: []byte("```release-note\n```")},
	}
	w, err := New(config.Default(), Tree{Files: fstest.MapFS{}, Root: root, Folder: "clusters/prod/"})
	if err != nil {
		t.Fatal(err)
	}
	p, err := w.Write(single("app", "1", "2", "a/app"))
	if err != nil || !strings.Contains(p.Body, "\n/cc @right\n") || lastCodeBlock(p.Body) != "bumper -C clusters/prod rollback app --to 1" {
		t.Errorf("error %v, body:\n%s", err, p.Body)
	}
	if !strings.Contains(p.Body, "| `clusters/prod/addons/") {
		t.Errorf("files are not named as in the diff:\n%s", p.Body)
	}
}

func TestTheCauseOfMissingEvidenceStaysOutOfTheBody(t *testing.T) {
	p := write(t, nil, researched(t, &evidence.Collector{Releases: upstream()}, dnsBump()))
	if strings.Contains(p.Body, "12:34") || !strings.Contains(p.Body, "could not be fetched") || !strings.Contains(fmt.Sprint(p.Warnings), "12:34") {
		t.Errorf("warnings %v, body:\n%s", p.Warnings, p.Body)
	}
}

var ourElements = regexp.MustCompile(`^(?:details|summary|b|h4)$`)

// checkBody takes out the live parts that the template itself writes.
func checkBody(t *testing.T, body string) {
	t.Helper()
	body = strings.Replace(body, "\n/kind dependency\n", "\n", 1)
	body = regexp.MustCompile("\n```release-note\n.*\n```\n$").ReplaceAllString(body, "")
	if fault := live.InMarkdown(body, ourElements); fault != "" {
		t.Fatalf("the body has %s:\n%s", fault, body)
	}
	if page := live.HTML(body); strings.Count(page, "<details>") != strings.Count(page, "</details>") {
		t.Fatalf("a fold is left open:\n%s", body)
	}
}

// poisoned has foreign text wherever foreign text can stand.
func poisoned(text func() string) Request {
	req := single(text(), text(), text(), text(), text())
	req.Base, req.Group, req.Generated = text(), text(), []string{text()}
	bump := &req.Bumps[0]
	bump.Cautions, bump.PassedOver = []string{text()}, []model.PassedOver{{Tag: text(), Reason: text()}}
	bump.Cautions = append(bump.Cautions, text()+" `"+text()+"` "+text(), text()+"`"+text()+"`. "+text())
	bump.Chart = &model.ChartComparison{
		Defaults: []model.ChangedDefault{{Key: text(), Before: text(), After: text()}}, CRDs: []model.ChangedCRD{{Name: text(), Change: text()}},
		Notes: []model.ChartNote{{Version: text(), Kind: text(), Text: text()}}, Diff: text() + "\n" + text(),
	}
	bump.Upstreams[0].From.Chart.AppVersion, bump.Upstreams[0].To.Chart.AppVersion = text(), text()
	to := &bump.Upstreams[0].To
	to.User, to.Entrypoint, to.Platforms, to.Digest = text(), []string{text()}, []string{text()}, text()
	req.Changes[0] = manifests.Change{
		Edits:    []manifests.Edit{{File: text(), Line: 1, Reason: text()}},
		Mentions: []manifests.Mention{{File: text(), Line: 1, Text: text(), Reason: text()}},
		Notes:    []string{text()},
	}
	found := []evidence.Vulnerability{{ID: text(), Severity: text(), Packages: []string{text()}}}
	req.Evidence = []evidence.Evidence{{
		Notes: evidence.Notes{
			SourceURL: "https://example.com/" + text(), CompareURL: "https://example.com/" + text(),
			Releases: []evidence.Release{{Tag: text(), URL: text(), Body: text()}}, Alerts: []evidence.Alert{{Tag: text(), Text: text()}},
		},
		Scan: &evidence.Scan{Scanner: "trivy", Removed: found, Added: found}, Missing: []string{text()},
	}}
	return req
}

func TestForeignTextIsInertEverywhere(t *testing.T) {
	random, fragments := rand.New(rand.NewPCG(3, 4)), live.Fragments()
	text := func() (s string) {
		for range 1 + random.IntN(4) {
			s += fragments[random.IntN(len(fragments))]
		}
		return s
	}
	writers := []*Writer{
		newWriter(t, nil),
		newWriter(t, files{".bumper.yaml": "pullRequests: {template: kubernetes}"}),
		newWriter(t, files{".bumper.yaml": `pullRequests: {body: "{{.Name}}\n\n{{printf \"%s %s\" .From .Alerts}}{{range .Bumps}} {{.Releases}}{{end}}"}`}),
	}
	for i := range 24 {
		req := poisoned(text)
		if i%2 == 0 {
			other := poisoned(text)
			req.Bumps, req.Changes, req.Evidence = append(req.Bumps, other.Bumps...), append(req.Changes, other.Changes...), append(req.Evidence, other.Evidence...)
		}
		p, err := writers[i%len(writers)].Write(req)
		if err != nil {
			t.Fatal(err)
		}
		if fault := live.InText(p.Title) + live.InText(p.CommitMessage); fault != "" || strings.Contains(p.Title, "\n") {
			t.Fatalf("%s in\n%s\n%s", fault, p.Title, p.CommitMessage)
		}
		checkBody(t, p.Body)
	}
}

func huge(t *testing.T, components, versions int) Request {
	t.Helper()
	var list []notes.Release
	for patch := range versions + 1 {
		body := strings.Repeat("- A change by @someone in #1, with `code`.\n\n```\nan example\n```\n", 40)
		list = append(list, notes.Release{Tag: fmt.Sprintf("v1.0.%d", patch), Body: body})
	}
	var requests []Request
	for i := range components {
		req := single(fmt.Sprintf("app%d", i), "1.0.0", fmt.Sprintf("1.0.%d", versions), "ghcr.io/example/app")
		for line := range 20 {
			req.Changes[0].Edits = append(req.Changes[0].Edits, manifests.Edit{File: fmt.Sprintf("dir/%d.yaml", line), Line: 1, Reason: "the pin"})
		}
		requests = append(requests, req)
	}
	return researched(t, &evidence.Collector{Releases: releases{"example/app": list}}, together("all", requests...))
}

func TestLongBodiesFitAndKeepWhatMatters(t *testing.T) {
	w := newWriter(t, files{".bumper.yaml": "pullRequests: {template: kubernetes}"})
	for name, test := range map[string]struct {
		req   Request
		limit int
		kept  string
	}{
		"many versions":   {huge(t, 1, 8), 12_000, "releases/tag/v1.0.1)"},
		"many components": {huge(t, 20, 1), 5000, "**app19**"},
		"a large group":   {huge(t, 35, 0), 45_000, "**app34**"},
		"a small limit":   {huge(t, 1, 3), 1500, "bumper rollback app0"},
	} {
		test.req.Limit = test.limit
		p, err := w.Write(test.req)
		if err != nil {
			t.Fatal(err)
		}
		if len(p.Body) > test.limit || !strings.Contains(p.Body, test.kept) || !strings.Contains(p.Body, "```release-note\n") {
			t.Errorf("%s: %d bytes:\n%s", name, len(p.Body), p.Body)
		}
		checkBody(t, p.Body)
	}
}

func TestABodyIsWellFormedWhereverItIsCut(t *testing.T) {
	const body = "<details><summary>a</summary>\n\n<details>\n\n````\n```\n</details>\n````\n\n<!--\nnote\n-->\n\n</details>\n\n</details>\n\nA long line at the end, which never fits here, whatever the limit is.\n"
	for limit := range len(body) {
		got := cut(body, limit)
		page := live.HTML(got + "\nafter")
		if len(got) > limit || !strings.HasSuffix(page, "after</p>\n") ||
			strings.Count(page, "<details>") != strings.Count(page, "</details>") || strings.Count(page, "<!--") != strings.Count(page, "-->") {
			t.Fatalf("cut at %d:\n%s", limit, got)
		}
	}
}

func shell(t *testing.T, dir, script string) string {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("no sh on the PATH")
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true",
		"GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@example.com"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func lastCodeBlock(body string) string {
	blocks := regexp.MustCompile("(?s)\n~~~\n(.*?)\n~~~").FindAllStringSubmatch(body, -1)
	return blocks[len(blocks)-1][1]
}

func TestTheShellReadsTheRollbackCommandAsMeant(t *testing.T) {
	for name, want := range map[string]string{
		"it's $(echo odd) (staging)": "rollback|it's $(echo odd) (staging)|--to|1.0|",
		"-rf":                        "rollback|--to|1.0|--|-rf|",
	} {
		command := lastCodeBlock(write(t, nil, single(name, "1.0", "1.1", "a/b")).Body)
		if got := shell(t, t.TempDir(), `bumper() { printf '%s|' "$@"; }; `+command); got != want {
			t.Errorf("%s gives the arguments %s", command, got)
		}
	}
}

func TestTheRollbackCommandOfAMoveUndoesItsMerge(t *testing.T) {
	dir := t.TempDir()
	p := write(t, nil, together("", move("it's [a]", "1", "1", "old/a", "new/a"), move("b", "1", "1", "old/b", "new/b")))
	if err := os.WriteFile(filepath.Join(dir, "message"), []byte(p.CommitMessage), 0o644); err != nil {
		t.Fatal(err)
	}
	shell(t, dir, `git init -q -b main; echo old >pin; git add pin; git commit -qm First
		git switch -qc bump; echo new >pin; git commit -qaF message
		git switch -q main; git merge -q --no-ff -F message bump
		echo later >other; git add other; git commit -qm "$(head -1 message)"`)
	shell(t, dir, lastCodeBlock(p.Body))
	if got := shell(t, dir, "cat pin other"); got != "old\nlater\n" {
		t.Errorf("after the rollback the files hold %q", got)
	}
}
