package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"testing"
	"time"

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
	case "/repos/a/busy/releases":
		w.Header().Set("Link", `<?page=`+page+`0>; rel="next"`)
		for i := range pageSize {
			fmt.Fprintf(w, `%s{"tag_name":"v%s.%d"}`, []string{"[", ","}[min(i, 1)], page, i)
		}
		fmt.Fprint(w, `]`)
	case "/repos/a/busy/releases/tags/v0":
		fmt.Fprint(w, `{"tag_name":"v0","published_at":"2015-01-02T00:00:00Z","assets":[{"name":"tool.tgz"}]}`)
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
	if got, err := releases.Releases(ctx, "a/b", nil); err != nil || !slices.Equal(got, []notes.Release{{Tag: "v3"}, {Tag: "v2"}, {Tag: "v1", Body: "First."}}) {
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
	if _, err := releases.Releases(t.Context(), "a/b/../../user", nil); err == nil || len(u.requests) != before {
		t.Errorf("a path was taken for a name: %v", err)
	}
}

// flaky has one list with an item on each page, and answers a request for the second with fault, if that is set.
type flaky struct {
	list, key string
	last      int
	fault     func(http.ResponseWriter) error
	asked     []int
}

func (f *flaky) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	if r.URL.Path != "/repos/a/b/"+f.list {
		fmt.Fprint(w, `[]`)
		return w.Result(), nil
	}
	page, _ := strconv.Atoi(r.FormValue("page"))
	if f.asked = append(f.asked, page); page == 2 && f.fault != nil {
		if err := f.fault(w); err != nil {
			return nil, err
		}
		return w.Result(), nil
	}
	if page < f.last {
		w.Header().Set("Link", fmt.Sprintf(`<?page=%d>; rel="next"`, page+1))
	}
	fmt.Fprintf(w, `[{%q:"v%d"}]`, f.key, page)
	return w.Result(), nil
}

func status(code int, header ...string) func(http.ResponseWriter) error {
	return func(w http.ResponseWriter) error {
		if header != nil {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(code)
		return nil
	}
}

func TestAPageThatFails(t *testing.T) {
	for name, test := range map[string]struct {
		fault func(http.ResponseWriter) error
		kind  error
		// asked is the pages asked for by three calls at once, one after 90 seconds, and one after an hour.
		asked string
	}{
		"5xx":        {status(502), registry.ErrUnreachable, "[1 2 2 2 2 3]"},
		"network":    {func(http.ResponseWriter) error { return errors.New("reset") }, registry.ErrUnreachable, "[1 2 2 2 2 3]"},
		"limit":      {status(429), registry.ErrRateLimited, "[1 2 2 2 3]"},
		"long limit": {status(403, "Retry-After", "600"), registry.ErrRateLimited, "[1 2 2 3]"},
		"refusal":    {status(401), registry.ErrDenied, "[1 2]"},
	} {
		for list, key := range map[string]string{"releases": "tag_name", "tags": "name"} {
			t.Run(name+"/"+list, func(t *testing.T) {
				server, now, ctx := &flaky{list: list, key: key, last: 3, fault: test.fault}, time.Now(), t.Context()
				releases := NewReleases(&http.Client{Transport: server}, "")
				releases.Now = func() time.Time { return now }
				if got, err := releases.Releases(ctx, "a/b", nil); !errors.Is(err, test.kind) || !slices.Equal(got, []notes.Release{{Tag: "v1"}}) {
					t.Errorf("notes: %v, %v", got, err)
				}
				if tags, err := releases.Tags(ctx, "a/b"); tags != nil || !errors.Is(err, test.kind) {
					t.Errorf("a part of the tags: %v, %v", tags, err)
				}
				if _, err := releases.Inspect(ctx, "a/b", "v3"); !errors.Is(err, test.kind) {
					t.Errorf("a release on a later page: %v", err)
				}
				now = now.Add(90 * time.Second)
				_, _ = releases.Tags(ctx, "a/b")
				if _, err := releases.Inspect(ctx, "a/b", "v1"); err != nil {
					t.Errorf("a release on the first page: %v", err)
				}
				now, server.fault = now.Add(time.Hour), nil
				tags, err := releases.Tags(ctx, "a/b")
				if passed := err == nil && len(tags) == 3; passed == errors.Is(test.kind, registry.ErrDenied) || fmt.Sprint(server.asked) != test.asked {
					t.Errorf("later: %v, %v, after asking for %v", tags, err, server.asked)
				}
			})
		}
	}
}

func TestAReleaseBeyondTheCutOffIsNotGone(t *testing.T) {
	releases := NewReleases(&http.Client{Transport: new(upstream)}, "")
	if image, err := releases.Inspect(t.Context(), "a/busy", "v0"); err != nil || image.Uploaded.Year() != 2015 || len(image.Release.Assets) != 1 {
		t.Errorf("an old release: %+v, %v", image, err)
	}
	if _, err := releases.Inspect(t.Context(), "a/busy", "absent"); !errors.Is(err, registry.ErrNotFound) {
		t.Errorf("no release: %v", err)
	}
}

func TestGitTagsAreNotCutOff(t *testing.T) {
	server := &flaky{list: "tags", key: "name", last: cutOffPages + 2}
	if tags, err := NewReleases(&http.Client{Transport: server}, "").Tags(t.Context(), "a/b"); err != nil || len(tags) != server.last {
		t.Errorf("got %v, %v", tags, err)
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
