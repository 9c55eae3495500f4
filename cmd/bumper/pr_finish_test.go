//go:build unix

package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/bumper/bumper/registry/registrytest"
)

// shimProject has the releases v1.0.0 and v1.0.1 of github.com/example/shim. An asset holds its own path.
type shimProject struct {
	downloads atomic.Int32
	isDown    atomic.Bool
}

func (s *scene) serveShim() *shimProject {
	project := &shimProject{}
	s.env = append(s.env, skipPauses+"=1")
	s.serveNotes(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.HasPrefix(r.URL.Path, "/api."):
			_, _ = io.WriteString(w, `[{"tag_name": "v1.0.1", "published_at": "2024-02-01T00:00:00Z", "assets": [{"name": "shim"}]},
				{"tag_name": "v1.0.0", "published_at": "2024-01-01T00:00:00Z", "assets": [{"name": "shim"}]}]`)
		case strings.HasSuffix(r.URL.Path, "/info/refs"):
			_, _ = fmt.Fprintf(w, "%040d\trefs/tags/v1.0.0\n%040d\trefs/tags/v1.0.1\n", 1, 2)
		case project.isDown.Load():
			w.WriteHeader(http.StatusBadGateway)
		default:
			project.downloads.Add(1)
			_, _ = io.WriteString(w, r.URL.Path)
		}
	})
	return project
}

func shimInstaller(version, sumOf string) string {
	const asset = "github.com/example/shim/releases/download/%s/shim"
	return fmt.Sprintf("SHIM_SHA256=%x\ncurl -LO https://"+asset+"\n", sha256.Sum256(fmt.Appendf(nil, "/"+asset, sumOf)), version)
}

func TestPRDownloadsOnlyForWhatItWritesAndTriesAgain(t *testing.T) {
	files := cluster("pullRequests: {autoMerge: patch}", "db")
	files["install.sh"] = shimInstaller("v1.0.0", "v1.0.0")
	s := onStandIn(t, files)
	s.RequireChecks()
	s.publish("db:1.0.1")
	shim := s.serveShim()
	s.sync("opened db:1.0.1, waiting shim:v1.0.1", "--limit", "1")
	s.equal("downloads", fmt.Sprint(shim.downloads.Load()), "0")

	shim.isDown.Store(true)
	s.contains(s.idle("unchanged db:1.0.1, error shim:v1.0.1").Results[1].Reason, "a download failed")

	shim.isDown.Store(false)
	branch := s.sync("unchanged db:1.0.1, opened shim:v1.0.1").Results[1].Branch
	s.equal("installer", s.File(branch, "install.sh"), shimInstaller("v1.0.1", "v1.0.1"))
	s.contains(s.pull(2).Body, "the SHA-256 of shim, computed from the download")
	s.equal("downloads", fmt.Sprint(shim.downloads.Load()), "2")

	// While a pull request is set to merge by itself, its sums are checked again.
	s.idle("unchanged db:1.0.1, unchanged shim:v1.0.1")
	s.equal("auto-merge and downloads", fmt.Sprint(s.AutoMerge(2), shim.downloads.Load()), "true 4")
}

func TestPRSaysWhatIsUnfinishedAndWaitsForAPerson(t *testing.T) {
	files := cluster("pullRequests: {autoMerge: patch}")
	files["install.sh"] = shimInstaller("v1.0.0", "something else")
	s := onStandIn(t, files)
	s.RequireChecks()
	shim := s.serveShim()
	result := s.sync("opened shim:v1.0.1").Results[0]
	s.contains(fmt.Sprint(result.Unfinished), "install.sh 1 Renew this checksum for v1.0.1")
	s.equal("installer", s.File(result.Branch, "install.sh"), shimInstaller("v1.0.1", "something else"))
	s.contains(s.pull(1).Body, "**This commit is unfinished**", "- `install.sh:1`: Renew", "**Not merged automatically:** the commit is unfinished")
	s.equal("auto-merge", fmt.Sprint(s.AutoMerge(1)), "false")
	shim.isDown.Store(true)
	s.idle("unchanged shim:v1.0.1", "--cache-dir", t.TempDir())
}

func TestPRFetchesTheHistoryThatADepthOneCloneLacks(t *testing.T) {
	at := func(tag string) map[string]string {
		return map[string]string{"db.yaml": pod("db:" + tag), "README.md": "| db | " + tag + " |\n\nThe db has had backups since 1.0.0.\n"}
	}
	onBoth(t, at("0.9.0"), func(s *scene) {
		bump := s.Commit("main", "Bump db", at("1.0.0"))
		for _, name := range []string{"a", "b", "c"} {
			s.Commit("main", "Add "+name, map[string]string{name: name})
		}
		s.clone = s.Clone()
		s.publish("db:1.0.1")
		branch := s.sync("opened db:1.0.1").Results[0].Branch
		s.equal("README", s.File(branch, "README.md"), at("1.0.1")["README.md"])
		s.contains(s.pull(1).Body, bump[:8])
		s.idle("unchanged db:1.0.1")
	})
}

func TestPRTellsThePostEditCommandWhatMoved(t *testing.T) {
	files := cluster("", "db")
	files["all.yaml"] = "# Code generated from db.yaml. DO NOT EDIT.\n"
	s := onStandIn(t, files)
	s.publish("db:1.0.1")
	s.contains(s.sync("opened db:1.0.1").Results[0].Body, "`all.yaml`: Generate this file again: it is made from db.yaml.")
	result := s.sync("updated db:1.0.1", "--post-edit", `echo "$BUMPER_COMPONENT $BUMPER_FROM $BUMPER_TO $BUMPER_FILES" >all.yaml`).Results[0]
	s.equal("generated", s.File(result.Branch, "all.yaml"), "db 1.0.0 1.0.1 db.yaml\n")
	s.equal("unfinished", fmt.Sprint(result.Unfinished), "[]")
}

func TestPRKeepsASumUnfinishedThatThePostEditCommandLeaves(t *testing.T) {
	files := cluster("")
	files["install.sh"] = "curl -LO https://github.com/example/shim/releases/download/v1.0.0/shim\n"
	files["sums.env"] = "SHIM_MD5=" + strings.Repeat("1", 32) + "\n"
	for command, want := range map[string]string{"echo >>sums.env": "1", "echo SHIM_MD5=new >sums.env": "0"} {
		t.Run(command, func(t *testing.T) {
			s := onStandIn(t, files)
			s.serveShim()
			result := s.sync("opened shim:v1.0.1", "--post-edit", command).Results[0]
			s.equal("tasks", fmt.Sprint(len(result.Unfinished)), want)
		})
	}
}

func TestPRReplacesTheCommittedArchiveOfAChart(t *testing.T) {
	chart := func(version string) map[string]string {
		return map[string]string{"Chart.yaml": "apiVersion: v2\nname: store\nversion: " + version + "\n"}
	}
	s := onStandIn(t, map[string]string{
		"Chart.yaml":             "apiVersion: v2\nname: site\nversion: 0.1.0\ndependencies:\n- {name: store, version: 1.0.0, repository: 'https://charts.example'}\n",
		"charts/store-1.0.0.tgz": string(registrytest.Archive(chart("1.0.0"))),
	})
	s.registry.Push("https://charts.example/store", registrytest.Tag{Name: "1.0.0", Files: chart("1.0.0")}, registrytest.Tag{Name: "1.0.1", Files: chart("1.0.1")})
	branch := s.sync("opened store:1.0.1").Results[0].Branch
	s.equal("files", s.Git("ls-tree", "-r", "--name-only", s.Branches()[branch]), "Chart.yaml\ncharts/store-1.0.1.tgz\n")
	s.equal("archive", s.File(branch, "charts/store-1.0.1.tgz"), string(registrytest.Archive(chart("1.0.1"))))
}

func TestPRRenewsADigestThatOnlyHistoryTiesToItsImage(t *testing.T) {
	at := func(tag, digest string) map[string]string {
		far := strings.Repeat("\n", 10)
		return map[string]string{"images.sh": "docker pull example.com/db:" + tag + far + "verify " + digest + far + "verify sha256:" + strings.Repeat("e", 64) + "\n"}
	}
	s := onStandIn(t, at("0.9.0", "sha256:"+strings.Repeat("9", 64)))
	s.publish("db:1.0.1")
	s.Commit("main", "Bump db", at("1.0.0", s.registry.Digest("example.com/db", "1.0.0")))
	result := s.sync("opened db:1.0.1").Results[0]
	s.equal("script", s.File(result.Branch, "images.sh"), at("1.0.1", s.registry.Digest("example.com/db", "1.0.1"))["images.sh"])
	s.equal("unfinished", fmt.Sprint(result.Unfinished), "[]")
}
