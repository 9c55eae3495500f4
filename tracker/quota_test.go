package tracker

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/registry/registrytest"
)

func TestEachNightSpendsDockerHubsQuotaOnWholeAnswers(t *testing.T) {
	const quota = 20
	hub, cache := registrytest.New(nil), t.TempDir()
	var images []string
	for i, newer := range []string{"1.1.0", "1.1.0", "1.1.0", "1.0.1", "1.0.1", "1.0.1", "1.0.1"} {
		name := fmt.Sprintf("docker.io/team%d/app%[1]d", i)
		hub.Push(name, registrytest.Tags("1.0.0", newer)...)
		images = append(images, name+":1.0.0")
	}
	night := func() (decided []string, pulls int64) {
		var used atomic.Int64
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.URL.Path, "/manifests/") {
				if r.Method == http.MethodGet {
					used.Add(1)
				}
				w.Header().Set("RateLimit-Limit", fmt.Sprint(quota, ";w=21600"))
				w.Header().Set("RateLimit-Remaining", fmt.Sprint(quota-used.Load(), ";w=21600"))
			}
			hub.ServeHTTP(w, r)
		}))
		defer server.Close()
		client, err := registry.New(registry.Options{Mirrors: map[string]string{"*": server.URL}, CacheDir: cache})
		if err != nil {
			t.Fatal(err)
		}
		plan := mustCheck(t, files{"pod.yaml": pod(images...)}, Options{Sources: map[manifests.Kind]model.Source{manifests.Image: client}})
		for _, c := range plan.Components {
			if c.Status == model.Failed {
				expectText(t, c.Reason, "is left for your own")
			} else {
				decided = append(decided, c.Name)
			}
		}
		return decided, used.Load()
	}
	decided, pulls := night()
	expect(t, decided, []string{"app3", "app4", "app5", "app6"})
	expect(t, pulls, 18)
	decided, pulls = night()
	expect(t, len(decided), len(images))
	expect(t, pulls, 10)
}
