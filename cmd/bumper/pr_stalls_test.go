//go:build unix

package main

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bumper/bumper/tracker/forge/forgetest"
)

func TestPRKeepsUpToDateWhatIsSetToMerge(t *testing.T) {
	for name, start := range map[string]func(testing.TB) *forgetest.Forge{"github": forgetest.GitHub, "gitlab": forgetest.GitLab, "gitea": forgetest.Gitea} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t, start(t), cluster(mergesPatches, "db", "web"))
			s.RequireChecks()
			s.publish("db:1.0.1", "web:1.1.0")
			s.sync("opened db:1.0.1, opened web:1.1.0")
			s.Commit("main", "Move on", map[string]string{"a": "1"})
			s.idle("unchanged db:1.0.1, unchanged web:1.1.0")

			s.RequireUpToDate()
			s.Commit("main", "Move on", map[string]string{"a": "2"})
			s.idle("updated db:1.0.1, unchanged web:1.1.0", "--dry-run")
			s.contains(s.sync("updated db:1.0.1, unchanged web:1.1.0").Results[0].Reason, "must be up to date")
			s.equal("auto-merge", fmt.Sprint(s.AutoMerge(1)), "true")
			s.idle("unchanged db:1.0.1, unchanged web:1.1.0")

			if name == "gitea" {
				return // it does not tell that someone has cancelled
			}
			repo := s.forge.Host().Repo(s.Name)
			listed, err := repo.Pull(t.Context(), 1)
			s.equal("a person cancels it", fmt.Sprint(err, repo.SetAutoMerge(t.Context(), listed, false)), "<nil> <nil>")
			s.Commit("main", "Move on", map[string]string{"a": "3"})
			s.idle("unchanged db:1.0.1, unchanged web:1.1.0")
		})
	}
}

func TestPRWaitsForAMergeQueueAndObeysARuleset(t *testing.T) {
	t.Parallel()
	s := newScene(t, forgetest.GitHub(t), cluster(mergesPatches, "db"))
	s.RequireChecks()
	s.forge.StandIn.AllowMergeMethods(s.Repo, "rebase")
	s.publish("db:1.0.1")
	s.sync("opened db:1.0.1")
	s.equal("method", s.forge.StandIn.MergeMethod(s.Repo, 1), "REBASE")
	s.forge.StandIn.Enqueue(s.Repo, 1)
	s.publish("db:1.0.2")
	s.contains(s.sync("left db:1.0.2").Results[0].Reason, "merge queue")
	s.contains(s.pull(1).Title, "1.0.1")
}

func TestPROnGitLabJoinsTheTrainOnceThereIsAPipeline(t *testing.T) {
	s := onGitLab(t, cluster(mergesPatches, "db"))
	s.env = append(s.env, skipPauses+"=1")
	s.forge.StandIn.AddMergeTrain(s.Repo)
	s.publish("db:1.0.1")
	s.contains(strings.Join(s.sync("opened db:1.0.1").Warnings, ""), "no pipeline runs for it")
	s.idle("unchanged db:1.0.1")
	s.RequireChecks()
	s.sync("updated db:1.0.1")
	s.equal("method", s.forge.StandIn.MergeMethod(s.Repo, 1), "train")
	s.idle("unchanged db:1.0.1")
}

func TestPROnGitLabTrustsTheRunnersCertificates(t *testing.T) {
	s := onGitLab(t, cluster("", "db"))
	server := httptest.NewTLSServer(http.HandlerFunc(s.serveForge))
	t.Cleanup(server.Close)
	file := filepath.Join(s.home, "ca.pem")
	if err := os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	s.proxyURL, s.env = server.URL, append(s.env, "CI_SERVER_URL="+server.URL, "CI_SERVER_TLS_CA_FILE="+file)
	s.publish("db:1.0.1")
	s.sync("opened db:1.0.1")
}
