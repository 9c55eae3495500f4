//go:build unix

package main

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/bumper/bumper/tracker/forge"
)

func TestPRKeepsTheProgramsOfOneRepositoryApart(t *testing.T) {
	const download = "curl -LO https://github.com/example/tools/releases/download/"
	s := onStandIn(t, map[string]string{
		".bumper.yaml": "pullRequests: {dashboard: true}\n",
		"install.sh":   download + "stitch/v1.0.0/stitch\n\n\n\n" + download + "lint/v1.0.0/lint\nWIDGET_VERSION=4.1.7\n",
		"pod.yaml":     pod("web:${WEB_TAG}"),
	})
	s.serveNotes(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `[{"tag_name": "stitch/v1.1.0", "body": "Stitches faster."}, {"tag_name": "lint/v1.1.0", "body": "Lints harder."},
			{"tag_name": "stitch/v1.0.0"}, {"tag_name": "lint/v1.0.0"}]`)
	})
	s.sync("opened lint:v1.1.0, opened stitch:v1.1.0")
	s.equal("title", s.pull(2).Title, "Bump stitch from v1.0.0 to v1.1.0")
	if body := s.pull(2).Body; !strings.Contains(body, "Stitches faster.") || strings.Contains(body, "Lints harder.") {
		t.Errorf("the notes are not stitch's:\n%s", body)
	}
	s.contains(s.Issues()[0].Body, "### Unresolved (1)", "`example.com/web` in `pod.yaml`", "### Untracked", "`4.1.7` in `install.sh`")
	s.Close(1)
	s.sync("unchanged stitch:v1.1.0, declined lint:v1.1.0")
}

func TestPRStaysOpenWhileItsGuessIsUnanswered(t *testing.T) {
	s := onStandIn(t, map[string]string{"versions.env": "METER_VERSION=v1.2.0\n", "README.md": "https://github.com/example/meter\n"})
	s.serveNotes(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/info/refs") {
			_, _ = io.WriteString(w, strings.Repeat("a", 40)+"\trefs/tags/v1.2.0\n"+strings.Repeat("b", 40)+"\trefs/tags/v1.3.0\n")
		} else {
			_, _ = io.WriteString(w, `[{"tag_name": "v1.3.0"}, {"tag_name": "v1.2.0"}]`)
		}
	})
	s.sync("opened meter:v1.3.0")
	s.serveNotes(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "", http.StatusBadGateway) })
	s.run()
	s.states(forge.Open)
}
