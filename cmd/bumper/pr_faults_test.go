//go:build unix

package main

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bumper/bumper/registry/registrytest"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/forgetest"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

// signalAfter runs bumper, and signals it once the forge has acted on a call that
// matches, before bumper has the answer. It reports whether that came to pass.
func (s *scene) signalAfter(signal os.Signal, matches func(call) bool) (*process, bool) {
	s.t.Helper()
	p := s.command()
	started, sent, ended := make(chan struct{}), make(chan struct{}, 1), make(chan struct{})
	defer close(ended)
	s.disturb(func(c call, _ http.ResponseWriter, pass func()) {
		pass()
		if <-started; matches(c) {
			s.disturb(nil)
			sent <- struct{}{}
			_ = p.Process.Signal(signal)
			<-ended
		}
	})
	defer s.disturb(nil)
	err := p.Start()
	if close(started); err == nil {
		err = p.Wait()
	}
	if err != nil && len(sent) == 0 {
		s.t.Fatalf("%v\n%s%s", err, &p.stdout, &p.stderr)
	}
	return p, len(sent) > 0
}

// killUntilDone kills each run at the first write that none before it has made,
// and returns the number of runs that died.
func (s *scene) killUntilDone() int {
	s.t.Helper()
	seen := map[call]bool{}
	isNew := func(c call) bool {
		fresh := c.isWrite() && !seen[c]
		seen[c] = true
		return fresh
	}
	for kills := range 20 {
		if _, killed := s.signalAfter(os.Kill, isNew); !killed {
			return kills
		}
	}
	s.t.Fatal("the runs make no progress")
	return 0
}

func TestPRIsCompletedAfterAKillAtEveryWrite(t *testing.T) {
	onBoth(t, cluster("pullRequests: {dashboard: true, labels: [deps], reviewers: [reviewer], autoMerge: patch}", "db"), func(s *scene) {
		s.RequireChecks()
		phase := func(name string, writes int) {
			if kills := s.killUntilDone(); kills < writes {
				s.t.Errorf("%s: killed %d times, but there are %d writes", name, kills, writes)
			}
		}
		s.publish("db:1.0.1")
		phase("open", 7)
		s.idle("unchanged db:1.0.1")
		p := s.pull(1)
		s.equal("labels, reviewers, auto-merge", fmt.Sprint(slices.Sorted(slices.Values(p.Labels)), p.Reviewers, s.AutoMerge(1)), "[bumper deps] [reviewer] true")

		s.publish("db:1.1.0")
		phase("update", 4)
		s.idle("unchanged db:1.1.0")
		s.contains(s.pull(1).Title+s.File(p.Head, "db.yaml"), "to 1.1.0", "db:1.1.0")

		s.registry.Push("example.com/db", registrytest.Tag{Name: "1.0.1", Missing: true}, registrytest.Tag{Name: "1.1.0", Missing: true})
		phase("close", 4)
		s.idle("")
		s.states(forge.Closed)
		s.equal("comments, issues, branch", fmt.Sprint(len(s.Comments(1)), len(s.Issues()), s.Branches()[p.Head] != ""), "1 1 false")
	})
}

func TestPRStopsOnInterrupt(t *testing.T) {
	onBoth(t, cluster("", "api", "db", "web"), func(s *scene) {
		s.publish("api:1.0.1", "db:1.0.1", "web:1.0.1")
		p, _ := s.signalAfter(os.Interrupt, func(c call) bool { return c.isAPI() && c.isWrite() })
		s.equal("the end", fmt.Sprint(p.ProcessState.ExitCode(), " ", &p.stderr), "1 bumper: interrupted\n")
		s.absent(filepath.Join(s.home, "bumper-*"))
		s.sync("updated api:1.0.1, opened db:1.0.1, opened web:1.0.1")
	})
}

func TestPRTwoRunsAtOnce(t *testing.T) {
	onBoth(t, cluster("pullRequests: {dashboard: true}", "api", "db", "web"), func(s *scene) {
		s.publish("api:1.0.1", "db:1.0.1", "web:1.0.1")
		first, second := s.command(), s.command()
		if err := first.Start(); err != nil {
			s.t.Fatal(err)
		}
		_, _ = second.Run(), first.Wait() // the loser of a race on the forge may fail
		s.run()
		s.idle("unchanged api:1.0.1, unchanged db:1.0.1, unchanged web:1.0.1")
		open := slices.DeleteFunc(s.Pulls(), func(p forgetest.Pull) bool { return p.State != forge.Open })
		boards := slices.DeleteFunc(s.Issues(), func(i forge.Issue) bool { return !i.Open })
		s.equal("open pull requests, dashboards, branches", fmt.Sprint(len(open), len(boards), len(s.Branches())), "3 1 4")
	})
}

func TestPRProtectedBranchFailsAlone(t *testing.T) {
	onBoth(t, cluster("", "db", "web"), func(s *scene) {
		s.publish("db:1.0.1", "web:1.0.1")
		s.Protect("bumper/main/db-*")
		s.contains(s.sync("error db:1.0.1, opened web:1.0.1").Results[0].Reason, "protected")
		s.states(forge.Open)
	})
}

func TestPRWhilePeopleWork(t *testing.T) {
	onBoth(t, cluster("", "db", "web"), func(s *scene) {
		s.publish("db:1.0.1", "web:1.0.1")
		s.before(call.listsPulls, func() { s.Commit("main", "During the lookups", map[string]string{"web.yaml": pod("web:1.0.1")}) })
		s.sync("opened db:1.0.1")

		s.publish("db:1.0.2")
		s.before(call.isPush, func() {
			s.Commit("main", "During the push", map[string]string{"db.yaml": strings.Replace(pod("db:1.0.0"), "false", "true", 1)})
			s.Edit(1, "", s.pull(1).Body+"\n\nWritten during the run.")
		})
		s.sync("updated db:1.0.2")
		s.contains(s.sync("updated db:1.0.2").Results[0].Reason, "conflict")
		s.contains(s.pull(1).Body, "Written during the run.")

		s.Commit("main", "Drop db", map[string]string{"db.yaml": ""})
		s.before(call.isWrite, func() { s.Commit(s.pull(1).Head, "Take over", map[string]string{"fix": "x"}) })
		s.sync("left db:1.0.2")
		s.states(forge.Open)
	})
}

func TestPRRecoversFromForgeFaults(t *testing.T) {
	onBoth(t, cluster("", "db", "web"), func(s *scene) {
		s.publish("db:1.0.1", "web:1.0.1")
		s.disturb(func(c call, w http.ResponseWriter, pass func()) {
			if c.isAPI() && c.isWrite() && strings.Contains(c.body, "/db-") {
				http.Error(w, "<html>Bad gateway</html>", http.StatusBadGateway)
				return
			}
			pass()
		})
		s.env = append(s.env, skipPauses+"=1")
		s.sync("error db:1.0.1, opened web:1.0.1")

		expired := false
		s.disturb(func(c call, w http.ResponseWriter, pass func()) {
			if expired {
				http.Error(w, `{"message":"Bad credentials"}`, http.StatusUnauthorized)
				return
			}
			expired = c.isAPI() && c.isWrite()
			pass()
		})
		p := s.command()
		s.contains(fmt.Sprint(p.Run(), &p.stderr), "exit status 1", "has expired")

		s.disturb(nil)
		s.sync("updated db:1.0.1, unchanged web:1.0.1")
		s.states(forge.Open, forge.Open)
		s.equal("labels", fmt.Sprint(s.pull(2).Labels), "[bumper]")
	})
}

// cost runs bumper, and counts the git processes that it starts and its API calls.
func (s *scene) cost(outcome reconcile.Outcome, want int) (processes, calls int) {
	s.t.Helper()
	git, err := exec.LookPath("git")
	if err != nil {
		s.t.Fatal(err)
	}
	log := s.program("git", `echo >>"$0.log"; exec '`+git+`' "$@"`) + ".log"
	s.env = append(s.env, "PATH="+s.home+":"+os.Getenv("PATH"))
	s.takeCalls(call.isAPI)
	s.equal(string(outcome), fmt.Sprint(s.run("--limit", "0").Count(outcome)), fmt.Sprint(want))
	lines, err := os.ReadFile(log)
	if err != nil || os.Remove(log) != nil {
		s.t.Fatal(err)
	}
	return len(lines), len(s.takeCalls(call.isAPI))
}

func TestPRCostGrowsWithThePullRequests(t *testing.T) {
	count := 100
	if testing.Short() {
		count = 10
	}
	var names []string
	for i := range count {
		names = append(names, fmt.Sprint("app", i))
	}
	s := onStandIn(t, cluster("", names...))
	for i, name := range names {
		s.publish(fmt.Sprint(name, ":1.0.", i+1))
	}
	processes, calls := s.cost(reconcile.Opened, count)
	t.Logf("opening %d: %d git processes, %d API calls", count, processes, calls)
	if processes > 3*count+15 || calls > 4*count+5 {
		t.Error("that is more than three processes and four calls each")
	}
	s.Commit("main", "Move on", map[string]string{"README": "Hello.\n"})
	processes, calls = s.cost(reconcile.Unchanged, count)
	t.Logf("nothing to do: %d git processes, %d API calls", processes, calls)
	if processes > 20 || calls > 5 {
		t.Error("that is more than a few")
	}
}
