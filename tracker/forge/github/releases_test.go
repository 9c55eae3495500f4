package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/proposal/notes"
)

// upstream answers for github.com, and records each request's host and token.
type upstream struct{ requests []string }

func (u *upstream) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	u.requests = append(u.requests, r.URL.Host+" "+r.Header.Get("Authorization"))
	w := httptest.NewRecorder()
	switch page := r.URL.Query().Get("page"); r.URL.Path {
	case "/repos/a/b/releases":
		if page == "1" {
			w.Header().Set("Link", `<?page=2>; rel="next"`)
			fmt.Fprint(w, `[{"tag_name":"v4","draft":true},{"tag_name":"v3","prerelease":true},{"tag_name":"v2","published_at":"2024-05-06T00:00:00Z"}]`)
		} else {
			fmt.Fprint(w, `[{"tag_name":"v1","body":"First."}]`)
		}
	case "/repos/a/endless/releases":
		w.Header().Set("Link", `<?page=`+page+`0>; rel="next"`)
		fmt.Fprintf(w, `[{"tag_name":"v%s"}]`, page)
	case "/repos/a/tagged/releases":
		fmt.Fprint(w, `[]`)
	case "/repos/a/tagged/tags":
		fmt.Fprint(w, `[{"name":"v7"}]`)
	case "/repos/a/fenced/releases":
		if r.Header.Get("Authorization") != "" {
			http.Error(w, `{"message":"the a organization has an IP allow list enabled"}`, http.StatusForbidden)
		} else {
			fmt.Fprint(w, `[{"tag_name":"v1"}]`)
		}
	case "/repos/a/moved/releases":
		http.Redirect(w, r, "https://elsewhere.example.com/", http.StatusFound)
	case "/repos/a/limited/releases":
		w.Header().Set("X-RateLimit-Remaining", "0")
		w.WriteHeader(http.StatusForbidden)
	case "/repos/a/denied/releases":
		w.WriteHeader(http.StatusUnauthorized)
	default:
		w.WriteHeader(http.StatusNotFound)
	}
	return w.Result(), nil
}

func TestReleases(t *testing.T) {
	var u upstream
	releases, ctx := NewReleases(&http.Client{Transport: &u}, "secret"), t.Context()
	if tags, err := releases.Tags(ctx, "github.com/A/b"); err != nil || !slices.Equal(tags, []string{"v2", "v1"}) {
		t.Errorf("tags: %v, %v", tags, err)
	}
	if image, err := releases.Inspect(ctx, "github.com/a/b", "v2"); err != nil || image.Uploaded.YearDay() != 127 {
		t.Errorf("v2: %+v, %v", image, err)
	}
	if _, err := releases.Digest(ctx, "github.com/a/b", "v4"); !errors.Is(err, registry.ErrNotFound) {
		t.Errorf("a draft: %v", err)
	}
	if got, err := releases.Releases(ctx, "a/b"); err != nil || !slices.Equal(got, []notes.Release{{Tag: "v3"}, {Tag: "v2"}, {Tag: "v1", Body: "First."}}) {
		t.Errorf("notes: %v, %v", got, err)
	}
	if want := "api.github.com Bearer secret"; !slices.Equal(u.requests, []string{want, want}) {
		t.Errorf("requests: %q", u.requests)
	}
	for project, want := range map[string]int{"a/tagged": 1, "a/fenced": 1, "a/endless": cutOffPages} {
		if tags, err := releases.Tags(ctx, "github.com/"+project); err != nil || len(tags) != want {
			t.Errorf("%s: %v, %v", project, tags, err)
		}
	}
}

func TestReleaseFailures(t *testing.T) {
	var u upstream
	releases := NewReleases(&http.Client{Transport: &u}, "secret")
	for project, want := range map[string]error{
		"a/absent": registry.ErrNotFound, "a/limited": registry.ErrRateLimited, "a/denied": registry.ErrDenied, "a/moved": registry.ErrNotFound,
	} {
		for range 3 {
			if _, err := releases.Tags(t.Context(), "github.com/"+project); !errors.Is(err, want) {
				t.Errorf("%s: got %v, want %v", project, err, want)
			}
		}
	}
	if len(u.requests) != 5 {
		t.Errorf("want one request for each project, and a redirect: %q", u.requests)
	}
	if !slices.Contains(u.requests, "elsewhere.example.com ") {
		t.Errorf("the token followed a redirect: %q", u.requests)
	}
	before := len(u.requests)
	if _, err := releases.Releases(t.Context(), "a/b/../../user"); err == nil || len(u.requests) != before {
		t.Errorf("a path was taken for a name: %v", err)
	}
}

func TestACallerWhoGivesUpFailsNoOther(t *testing.T) {
	releases := NewReleases(&http.Client{Transport: new(upstream)}, "")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := releases.Tags(ctx, "a/b"); !errors.Is(err, context.Canceled) {
		t.Errorf("the first got %v", err)
	}
	if tags, err := releases.Tags(t.Context(), "a/b"); err != nil || len(tags) != 2 {
		t.Errorf("the second got %v, %v", tags, err)
	}
}
