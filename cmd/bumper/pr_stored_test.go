//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/bumper/bumper/tracker/forge"
)

// storedByFirstRelease is a repository as the program of commit 0ac8391 left it. The
// files in testdata/stored are that program's output: never edit or regenerate them.
//
//	#1 db is open, #2 log is declined, #3 is the group of api and web, and #5 is mesh's major.
//	#4 is the dashboard, on which a person has since ticked shop's major.
//	cache was rolled back from 1.0.1, so .bumper.yaml has a hold.
func storedByFirstRelease(t *testing.T) *scene {
	s := onStandIn(t, cluster(""))
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	// The import gives each commit its old ID, which markers and seals refer to.
	history := exec.CommandContext(t.Context(), "sh", "-c", "git init --quiet --bare && git fast-import --quiet")
	history.Dir, history.Env, history.Stdin = t.TempDir(), s.env, strings.NewReader(readText(t, "testdata/stored/history.txt"))
	must(history.Run())
	s.Git("fetch", "--quiet", history.Dir, "refs/heads/*:refs/stored/*")
	s.Git("push", "--quiet", "--force", "origin", "refs/stored/*:refs/heads/*")
	s.clone = s.Clone()

	var items []struct {
		Number            int
		Title, Head, Body string
		Labels            []string
		Closed            bool
	}
	must(json.Unmarshal([]byte(readText(t, "testdata/stored/forge.json")), &items))
	bot := s.forge.Host().Repo(s.Name)
	for _, item := range items {
		if item.Head == "" {
			_, err := bot.CreateIssue(t.Context(), item.Title, item.Body, item.Labels)
			must(err)
			continue
		}
		_, err := bot.CreatePull(t.Context(), forge.NewPullRequest{Title: item.Title, Body: item.Body, Base: "main", Head: item.Head})
		must(err)
		must(bot.AddLabels(t.Context(), item.Number, item.Labels))
		if item.Closed {
			s.Close(item.Number)
		}
	}
	s.publish("api:1.0.1", "cache:1.0.1", "db:1.0.1", "log:1.0.1", "mesh:2.0.0", "shop:2.0.0", "web:1.1.0")
	return s
}

func TestPROpensWhatTheFirstReleaseStored(t *testing.T) {
	s := storedByFirstRelease(t)
	const kept = "unchanged api:1.0.1 web:1.1.0, unchanged db:1.0.1, unchanged mesh:2.0.0"
	before := s.Pulls()
	s.sync(kept + ", declined log:1.0.1, opened shop:2.0.0")
	s.equal("the stored pull requests", fmt.Sprint(s.Pulls()[:len(before)]), fmt.Sprint(before))
	s.equal("the branch that the tick names", s.pull(6).Head, "bumper/main/shop-major-f8aac92b")
	s.equal("dashboards", fmt.Sprint(len(s.Issues())), "1")
	s.contains(s.Issues()[0].Body, "### Open (4)", "### Declined (1)", "**cache** `1.0.0`: evicts too early")
	s.idle(kept + ", unchanged shop:2.0.0, declined log:1.0.1")
}

func TestPRUpdatesWhatTheFirstReleaseStored(t *testing.T) {
	s := storedByFirstRelease(t)
	s.Edit(1, "", "Mind the freeze.\n"+s.pull(1).Body)
	s.publish("cache:1.0.2", "db:1.0.2", "log:1.0.2", "mesh:2.1.0", "web:1.2.0")
	s.run()
	s.states(forge.Open, forge.Closed, forge.Open, forge.Open, forge.Open, forge.Open, forge.Open)
	for number, image := range map[int]string{1: "db:1.0.2", 3: "web:1.2.0", 5: "mesh:2.1.0"} {
		name, tag, _ := strings.Cut(image, ":")
		s.equal("the edit", s.File(s.pull(number).Head, name+".yaml"), pod(image))
		s.contains(s.pull(number).Body, "`"+tag+"`")
	}
	s.contains(s.pull(1).Body, "Mind the freeze.")
	s.contains(s.pull(6).Title+s.pull(7).Title+s.pull(8).Title, "cache from 1.0.0 to 1.0.2", "log from 1.0.0 to 1.0.2", "shop from 1.0.0 to 2.0.0")
}
