package main

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bumper/bumper/tracker/forge/forgetest"
)

// upstreamTags reads tags, newest first. "?" marks a pre-release, "!" a tag with no release, and "-"
// one that lacks the download. "v1.0.9..0" stands for all patches between.
func upstreamTags(text string) (tags []forgetest.UpstreamTag) {
	for word := range strings.FieldsSeq(text) {
		var newest, oldest int
		if n, _ := fmt.Sscanf(word, "v1.0.%d..%d", &newest, &oldest); n == 2 {
			for patch := newest; patch >= oldest; patch-- {
				tags = append(tags, upstreamTags(fmt.Sprint("v1.0.", patch, word[len(strings.TrimRight(word, "?!-")):]))...)
			}
			continue
		}
		tag := forgetest.UpstreamTag{Name: strings.TrimRight(word, "?!-"), Prerelease: strings.HasSuffix(word, "?"), Unreleased: strings.HasSuffix(word, "!")}
		if !strings.HasSuffix(word, "-") {
			tag.Assets = []string{"tool.tgz"}
		}
		tags = append(tags, tag)
	}
	return tags
}

func TestGitHubAsASource(t *testing.T) {
	for name, test := range map[string]struct {
		pin, tags, configuration string
		largestPage              int
		private                  bool
		want                     string
		requests                 int
	}{
		"a quiet night":                  {pin: "v1.0.250", tags: "v1.0.250..0"},
		"a major that is not wanted":     {pin: "v1.0.0", tags: "v2.0.0 v1.0.0"},
		"a version that a rule forbids":  {pin: "v1.0.0", tags: "v1.1.0 v1.0.0", configuration: "constraint: <1.1"},
		"one page of four":               {pin: "v1.0.349", tags: "v1.0.350..0", want: "v1.0.350", requests: 1},
		"an old pin":                     {pin: "v1.0.0", tags: "v1.0.350..0", want: "v1.0.350", requests: 2},
		"a heavy page":                   {pin: "v1.0.49", tags: "v1.0.50..0", largestPage: 30, want: "v1.0.50", requests: 2},
		"a very heavy page":              {pin: "v1.0.49", tags: "v1.0.50..0", largestPage: 10, want: "v1.0.50", requests: 3},
		"a pre-release":                  {pin: "v1.0.0", tags: "v1.0.2? v1.0.1 v1.0.0", want: "v1.0.1", requests: 1},
		"a pin at a pre-release":         {pin: "v1.0.1", tags: "v1.0.3! v1.0.2? v1.0.1? v1.0.0", requests: 1},
		"many tags with no release":      {pin: "v1.0.0", tags: "v1.0.30..2! v1.0.1 v1.0.0", want: "v1.0.1", requests: 1},
		"those in a long list":           {pin: "v1.0.249", tags: "v1.0.290..251! v1.0.250..0", want: "v1.0.250", requests: 9},
		"a project that stopped":         {pin: "v1.0.1", tags: "v1.0.3? v1.0.2! v1.0.1! v1.0.0", want: "v1.0.2", requests: 1},
		"a pre-release is no stop":       {pin: "v1.0.0", tags: "v1.2.0 v1.1.0 v1.0.1? v1.0.0", configuration: "step: minor", want: "v1.1.0", requests: 1},
		"a pre-release below a refusal":  {pin: "v1.0.0", tags: "v1.0.3- v1.0.2? v1.0.1 v1.0.0", want: "v1.0.1", requests: 1},
		"assets beyond the newest 1,000": {pin: "v1.0.0", tags: "v1.0.1200..3 v1.0.2- v1.0.1 v1.0.0", configuration: "constraint: <1.0.3", want: "v1.0.1", requests: 4},
		"two numbers":                    {pin: "v1.7", tags: "v1.8.2 v1.8.0 v1.7.1 v1.7 v1.6", want: "v1.8.2", requests: 1},
		"two numbers after three":        {pin: "v1.7.1", tags: "v1.8 v1.7.1 v1.7", want: "v1.8", requests: 1},
		"two numbers that float":         {pin: "v1.7", tags: "v1.7! v1.7.1 v1.7.0"},
		"a private project":              {pin: "v1.0.0", tags: "v1.0.2? v1.0.1 v1.0.0", private: true, want: "v1.0.1", requests: 1},
		"a private pin at a pre-release": {pin: "v1.0.1", tags: "v1.0.3! v1.0.2? v1.0.1? v1.0.0", private: true, requests: 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			upstream := &forgetest.Upstream{Tags: upstreamTags(test.tags), LargestPage: test.largestPage, Private: test.private}
			server, dir := httptest.NewServer(upstream), t.TempDir()
			defer server.Close()
			for file, text := range map[string]string{
				"get.sh":       "curl -LO https://github.com/acme/tool/releases/download/" + test.pin + "/tool.tgz\n",
				".bumper.yaml": "components:\n  - match: tool\n    " + test.configuration + "\n",
			} {
				if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			env := map[string]string{"BUMPER_MIRROR": "*=" + server.URL, "BUMPER_ADVISORIES": advisoriesOff, "BUMPER_CACHE_DIR": t.TempDir()}
			var stdout, stderr strings.Builder
			a := &app{stdout: &stdout, stderr: &stderr, getenv: func(name string) string { return env[name] }, now: time.Now}
			code := a.run(t.Context(), []string{"-C", dir, "check", "-o", "json"})
			var report struct {
				Components []struct {
					Status   string
					Proposed struct{ To string }
				}
			}
			if err := json.Unmarshal([]byte(stdout.String()), &report); err != nil || code != exitDone || len(report.Components) != 1 {
				t.Fatalf("exit code %d\n%s%s", code, &stdout, &stderr)
			}
			got, asked := report.Components[0], upstream.APIRequests()
			if got.Proposed.To != test.want || !slices.Contains([]string{"current", "outdated"}, got.Status) || len(asked) != test.requests {
				t.Errorf("got %+v after %q, want %q after %d requests", got, asked, test.want, test.requests)
			}
		})
	}
}
