package forge

import (
	"net/url"
	"strings"
	"testing"
)

func TestParseRemote(t *testing.T) {
	for remote, want := range map[string]Location{
		"https://github.com/a/b":                     {"https://github.com", "a/b"},
		"https://x:secret@GitHub.com/A/b.c.git/":     {"https://github.com", "A/b.c"},
		"git@github.com:a/.github.git":               {"https://github.com", "a/.github"},
		"ssh://git@ssh.github.com:443/a/b.git":       {"https://github.com", "a/b"},
		"ssh://git@git.example.com:2222/a/b":         {"https://git.example.com", "a/b"},
		"git.example.com:/a/b":                       {"https://git.example.com", "a/b"},
		"http://127.0.0.1:3000/code/gitea/a/b.git\n": {"http://127.0.0.1:3000/code/gitea", "a/b"},
		"git@gitlab.com:a/b/c.git":                   {"https://gitlab.com", "a/b/c"},
		"ssh://git@altssh.gitlab.com:443/a/b/c":      {"https://gitlab.com", "a/b/c"},
		"https://gitlab.com/a/b/-/tree/main":         {},
		"":                                           {},
		"../a/b":                                     {},
		"C:/a/b":                                     {},
		"file:///a/b":                                {},
		"https://x:secret@github.com/a":              {},
		"https://github.com/a/..":                    {},
	} {
		got, err := ParseRemote(remote)
		if got != want || (err != nil) != (want == Location{}) || err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v, %v; want %v", remote, got, err, want)
		}
	}
}

func TestParseNested(t *testing.T) {
	for _, test := range []struct {
		remote, forge string
		want          Location
	}{
		{"https://x:secret@lab.example/a/b/c.git", "", Location{"https://lab.example", "a/b/c"}},
		{"https://lab.example/lab/a/b.git", "https://lab.example/lab", Location{"https://lab.example/lab", "a/b"}},
		{"https://lab.example/labs/a/b.git", "https://lab.example/lab", Location{"https://lab.example", "labs/a/b"}},
		{"git@lab.example:lab/a/b.git", "https://lab.example/lab", Location{"https://lab.example/lab", "lab/a/b"}},
		{"https://lab.example/lab/a", "https://lab.example/lab", Location{}},
		{"https://lab.example/a/../b", "", Location{}},
	} {
		if got, err := ParseNested(test.remote, test.forge); got != test.want || (err != nil) != (got == Location{}) {
			t.Errorf("%+v: got %v, %v", test, got, err)
		}
	}
}

func FuzzParseRemote(f *testing.F) {
	f.Add("git@github.com:a/b.git")
	f.Add("https://me:secret@example.com:3000/gitea/a/b")
	f.Fuzz(func(t *testing.T, remote string) {
		location, err := ParseRemote(remote)
		if err != nil {
			return
		}
		if u, _ := url.Parse(location.URL); u != nil && u.User != nil || CheckNestedName(location.Name) != nil {
			t.Errorf("%q gives %+v", remote, location)
		}
	})
}
