package gitlab

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/proposal/notes"
)

var (
	_ model.Source = (*Releases)(nil)
	_ notes.Lister = (*Releases)(nil)
)

// internet answers by the end of the path and the page, and records each request with its token.
type internet struct {
	replies map[string]string // a body, a status, or "> " and where to redirect to
	asked   []string
}

func (i *internet) RoundTrip(r *http.Request) (*http.Response, error) {
	i.asked = append(i.asked, strings.TrimSpace(r.URL.Host+r.URL.EscapedPath()+" "+r.Header.Get("Authorization")+r.Header.Get("Private-Token")))
	list := r.URL.Path[strings.LastIndex(r.URL.Path, "/")+1:]
	w, reply, status := httptest.NewRecorder(), i.replies[list+r.FormValue("page")], 0
	if r.FormValue("page") == "1" && i.replies[list+"2"] != "" {
		w.Header().Set("X-Next-Page", "2")
	}
	if target, moved := strings.CutPrefix(reply, "> "); moved {
		http.Redirect(w, r, target, http.StatusFound)
	} else if _, err := fmt.Sscan(reply, &status); err == nil {
		w.WriteHeader(status)
	} else {
		_, _ = io.WriteString(w, reply)
	}
	return w.Result(), nil
}

func (i *internet) releases(own string) *Releases {
	return NewReleases(&http.Client{Transport: i}, own, "secret")
}

func TestReleasesAreReadOnce(t *testing.T) {
	network := &internet{replies: map[string]string{
		"releases1": `[{"tag_name":"v3","upcoming_release":true},{"tag_name":"v2","description":"New.","released_at":"2026-01-02T03:04:05Z"}]`,
		"releases2": `[{"tag_name":"v1"}]`,
	}}
	r, name := network.releases(""), "gitlab.com/a/b/c"
	tags, tagsErr := r.Tags(t.Context(), name)
	image, imageErr := r.Inspect(t.Context(), "GitLab.com/A/b/c", "v2")
	quoted, notesErr := r.Releases(t.Context(), name, nil)
	got := fmt.Sprint(tags, image.Uploaded.Format(time.DateOnly), quoted, len(network.asked), errors.Join(tagsErr, imageErr, notesErr))
	if want := "[v2 v1]2026-01-02[{v2 New.} {v1 }] 2 <nil>"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if _, err := r.Digest(t.Context(), name, "v3"); !errors.Is(err, registry.ErrNotFound) {
		t.Errorf("a release that is not out gives %v", err)
	}
}

func TestAProjectWithoutReleasesHasItsTags(t *testing.T) {
	for _, none := range []string{"[]", "403"} {
		network := &internet{replies: map[string]string{"releases1": none, "tags1": `[{"name":"v1"}]`}}
		if tags, err := network.releases("").Tags(t.Context(), "gitlab.com/a/b"); fmt.Sprint(tags, err) != "[v1] <nil>" {
			t.Errorf("%s: %v, %v", none, tags, err)
		}
	}
}

func TestAFailedPageIsNoShortList(t *testing.T) {
	for status, want := range map[string]error{
		"401": registry.ErrDenied, "404": registry.ErrNotFound, "429": registry.ErrRateLimited, "502": registry.ErrUnreachable,
	} {
		network := &internet{replies: map[string]string{"releases1": `[{"tag_name":"v2"}]`, "releases2": status}}
		r, name, now := network.releases("gitlab.com"), "gitlab.com/a/b", time.Now()
		r.Now = func() time.Time { return now }
		if tags, err := r.Tags(t.Context(), name); tags != nil || !errors.Is(err, want) {
			t.Errorf("%s: %v, %v", status, tags, err)
		}
		network.replies["releases2"], now = `[{"tag_name":"v1"}]`, now.Add(time.Hour)
		quoted, err := r.Releases(t.Context(), name, nil)
		if passes := status >= "429"; (err == nil) != passes || len(quoted) != len(network.asked)-1 {
			t.Errorf("later, after %s: %v, %v, by %q", status, quoted, err, network.asked)
		}
	}
}

func TestTheTokenStaysOnItsServer(t *testing.T) {
	const own = "https://code.example.com:8443/lab"
	for repository, want := range map[string]string{
		"code.example.com:8443/lab/a/b/c": "code.example.com:8443/lab/api/v4/projects/a%2Fb%2Fc/releases Bearer secret, cdn.example.com/moved",
		"gitlab.com/a/b":                  "gitlab.com/api/v4/projects/a%2Fb/releases, cdn.example.com/moved",
		"code.example.com/lab/a/b":        "",
		"code.example.com:8443/other/a/b": "",
		"gitlab.com.example.com/a/b":      "",
		"gitlab.com/a/../../user":         "",
	} {
		network := &internet{replies: map[string]string{"releases1": "> https://cdn.example.com/moved", "moved": `[{"tag_name":"v1"}]`}}
		_, err := network.releases(own).Tags(t.Context(), repository)
		if got := strings.Join(network.asked, ", "); got != want || (err != nil) != (want == "") {
			t.Errorf("%s: asked %q, %v", repository, got, err)
		}
	}
}

func TestProject(t *testing.T) {
	r := new(internet).releases("http://lab.example.com:8080")
	for address, want := range map[string]string{
		"https://gitlab.com/a/b/c":                  "https://gitlab.com/a/b/c",
		"git+https://www.gitlab.com/a/b.git#main:x": "https://gitlab.com/a/b",
		"https://gitlab.com/a/b/-/tree/main/app":    "https://gitlab.com/a/b",
		"git@gitlab.com:a/b/c.git":                  "https://gitlab.com/a/b/c",
		"https://ci:secret@gitlab.com/a/b.git":      "https://gitlab.com/a/b",
		"ssh://git@lab.example.com:2222/a/b":        "http://lab.example.com:8080/a/b",
		"lab.example.com:8080/a/b":                  "http://lab.example.com:8080/a/b",
		"https://gitlab.com/a":                      "",
		"https://github.com/a/b":                    "",
		"a/b":                                       "",
		"":                                          "",
	} {
		name, page := r.Project(address)
		if _, rest, _ := strings.Cut(want, "://"); page != want || name != rest {
			t.Errorf("%q gives %q, %q", address, name, page)
		}
	}
}
