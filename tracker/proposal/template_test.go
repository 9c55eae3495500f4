package proposal

import (
	"errors"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bumper/bumper/tracker/config"
)

func bodyFile(text string) files {
	return files{".bumper.yaml": "pullRequests:\n  bodyFile: ./ci/body.md\n", "ci/body.md": text}
}

func TestFaultyTemplatesAreRefusedAtStartUp(t *testing.T) {
	inline := func(text string) files { return files{".bumper.yaml": "level: minor\npullRequests:\n  " + text} }
	for want, repo := range map[string]files{
		".bumper.yaml:3: pullRequests.title: there is no field .Naem; did you mean .Name?": inline(`title: "a\n{{.Naem}}"`),
		".bumper.yaml:5: pullRequests.body: there is no field .releases; did you mean .Releases?": inline(
			"body: |\n    text\n    {{if eq .Name \"never\"}}{{range .Bumps}}{{.releases}}{{end}}{{end}}"),
		".bumper.yaml:3: pullRequests.title: it gives an empty title":           inline(`title: "{{.Group}}"`),
		".bumper.yaml:3: pullRequests.commitMessage: it gives an empty message": inline(`commitMessage: "{{.Base}}"`),
		".bumper.yaml:3: pullRequests.bodyFile: lstat missing.md":               inline("bodyFile: missing.md"),
		"pullRequests.bodyFile": inline("bodyFile: ../outside.md"),
		"ci/body.md:2: there is no .Scanner here; write .Scanner inside {{range .Bumps}}": bodyFile("\n{{.Scanner}}"),
		"ci/body.md:1: there is no .Base here; write $.Base":                              bodyFile("{{range .Bumps}}{{.Base}}{{end}}"),
		`ci/body.md:3: function "uppr" not defined; see docs/templates.md`:                bodyFile("\r\n\r\n{{uppr .Name}}"),
		"ci/body.md:1: unexpected EOF":                                                    bodyFile("{{if .Name}}"),
		`template "intro" not defined`:                                                    bodyFile(`{{template "intro" .}}`),
		`call it as {{template "NAME" $}}`:                                                bodyFile(`{{range .Bumps}}{{template "summary" .}}{{end}}`),
		"index out of range":                                                              bodyFile("{{range .Bumps}}{{(index .Releases 0).Tag}}{{end}}"),
		"it takes a list":                                                                 bodyFile("{{few .Name}}"),
		"larger than 256 KiB":                                                             bodyFile(strings.Repeat("x", 300<<10)),
		"steps; look for a loop":                                                          bodyFile("{{range 1000000000000}}{{end}}"),
		"a template that calls itself":                                                    bodyFile(`{{define "a"}}{{template "a"}}{{template "a"}}{{end}}{{template "a"}}`),
		"more than 4 MiB of text":                                                         bodyFile(`{{$s := "x"}}{{range 60}}{{$s = print $s $s}}{{end}}`),
		"shorten its lists":                                                               bodyFile("{{range 10000}}" + strings.Repeat("x", 1000) + "{{end}}"),
		"widths stop at 99":                                                               bodyFile(`{{printf "%999999d" 1}}`),
	} {
		_, err := tryWriter(repo)
		if _, ok := errors.AsType[*config.Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v\nwant a configuration error with %s", err, want)
		}
	}
}

func TestABodyFileIsOneOfTheRepositorysOwn(t *testing.T) {
	repo := fstest.MapFS{".git/config": {Data: []byte("token")}, "link": {Data: []byte(".git"), Mode: fs.ModeSymlink}}
	for _, name := range []string{".git/config", "link/config"} {
		cfg := config.Default()
		cfg.PullRequests.BodyFile = name
		if _, err := New(cfg, Tree{Files: repo}); err == nil || !strings.Contains(err.Error(), "is a link, or belongs to git") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestABodyFileMayBeSavedAnyWay(t *testing.T) {
	for _, text := range []string{"{{.Name}}\n\nb\n", "\ufeff{{.Name}}\r\n\r\nb", "\xff\xfe" + strings.Join(strings.Split("{{.Name}}\r\n\r\nb", ""), "\x00") + "\x00"} {
		if got := write(t, bodyFile(text), etcdBump()).Body; got != "etcd\n\nb\n" {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestASectionCanBeReplaced(t *testing.T) {
	body := write(t, bodyFile(`{{define "rollback"}}Ask {{.Name}}'s on-call.{{end}}{{template "summary" .}}{{template "rollback" .}}`), etcdBump()).Body
	if !strings.HasPrefix(body, "Bumps **etcd**") || !strings.HasSuffix(body, "Ask etcd's on-call.\n") {
		t.Errorf("the body is:\n%s", body)
	}
}

func TestTheRepositorysOwnTemplateChoosesTheStyle(t *testing.T) {
	const note = "```release-note\n```"
	for _, test := range []struct {
		repo       files
		kubernetes bool
	}{
		{files{"docs/pull_request_template.md": note}, true},
		{files{".gitea/Pull_Request_Template.md": note}, true},
		{files{".github/PULL_REQUEST_TEMPLATE.md": "Describe it."}, false},
		{files{"README.md": note}, false},
		{files{"PULL_REQUEST_TEMPLATE.md": note, ".bumper.yaml": "pullRequests: {template: default}"}, false},
	} {
		if got := strings.Contains(write(t, test.repo, etcdBump()).Body, "/kind"); got != test.kubernetes {
			t.Errorf("%v: kubernetes style is %v", test.repo, got)
		}
	}
}
