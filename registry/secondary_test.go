package registry_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/bumper/bumper/registry"
)

func TestASecondaryLimitPausesTheWholeHost(t *testing.T) {
	for name, test := range map[string]struct {
		retryAfter, body string
		pause            time.Duration
		err              error
	}{
		"a stated wait": {retryAfter: "30", pause: 30 * time.Second},
		"words alone":   {body: "You have exceeded a secondary rate limit.", pause: time.Minute},
		"a long wait":   {retryAfter: "3600", err: registry.ErrRateLimited},
		"a refusal":     {body: "Resource not accessible"},
	} {
		var asked atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if asked.Add(1) == 1 {
				w.Header().Set("Retry-After", test.retryAfter)
				http.Error(w, test.body, http.StatusForbidden)
			}
		}))
		var slept time.Duration
		client, err := registry.New(registry.Options{
			Mirrors: map[string]string{"*": server.URL},
			Sleep:   func(_ context.Context, pause time.Duration) error { slept = pause; return nil },
		})
		if err != nil {
			t.Fatal(err)
		}
		for _, project := range []string{"first", "other"} {
			slept = 0
			req, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://api.github.com/repos/a/"+project, nil)
			resp, err := client.HTTP().Do(req)
			if err == nil {
				_ = resp.Body.Close()
			}
			if !errors.Is(err, test.err) || slept.Round(10*time.Second) != test.pause {
				t.Errorf("%s, %s: %v after a pause of %v", name, project, err, slept)
			}
		}
		server.Close()
	}
}
