//go:build unix

package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/bumper/bumper/tracker/forge"
)

const neverLabel = "Close this pull request, and never"

func (s *scene) tickNever(number int) {
	s.t.Helper()
	s.tick(number, s.pull(number).Body, neverLabel)
}

func (s *scene) clearNever(number int) {
	s.t.Helper()
	s.Edit(number, "", strings.Replace(s.pull(number).Body, "- [x] "+neverLabel, "- [ ] "+neverLabel, 1))
}

// adoptSettings commits what the closing comment suggests, in place of the tick.
func (s *scene) adoptSettings(number int, others string) {
	s.t.Helper()
	_, block, _ := strings.Cut(s.Comments(number)[0], ":\n\n")
	lines := strings.Split(strings.TrimSpace(block), "\n")
	s.Commit("main", "Keep the decision", map[string]string{".bumper.yaml": others + strings.Join(lines[1:len(lines)-1], "\n") + "\n"})
	s.clearNever(number)
}

func TestPRNeverAgain(t *testing.T) {
	onBoth(t, cluster("pullRequests: {autoMerge: patch, body: 'Our own words.'}", "db", "web"), func(s *scene) {
		s.RequireChecks()
		s.publish("db:1.0.1", "web:1.0.0")
		s.sync("opened db:1.0.1")
		s.tickNever(1)
		s.idle("closed db:1.0.1", "--dry-run")
		s.sync("closed db:1.0.1")
		s.equal("auto-merge, branches", fmt.Sprint(s.AutoMerge(1), len(s.Branches())), "false 1")
		s.contains(s.Comments(1)[0], `{match: ["example.com/db"], kind: image, ignore: true}`)

		// A later closed one pushes it off the page of recent pull requests.
		s.publish("db:1.2.0", "db:1.3.0", "web:1.1.0")
		s.sync("declined db:1.0.1, opened web:1.1.0")
		s.Close(2)
		s.Commit("main", "By hand", map[string]string{"db.yaml": pod("db:1.2.0")})
		s.idle("declined db:1.0.1, declined web:1.1.0")
		s.breakRegistry("/db/")
		s.idle("declined db:1.0.1, declined web:1.1.0")
		s.breakRegistry("")

		s.clearNever(1)
		s.sync("declined web:1.1.0, opened db:1.3.0")
	})
}

func TestPRNeverOnOneClosedByHandIsUndoneOnTheDashboard(t *testing.T) {
	onBoth(t, cluster("pullRequests: {dashboard: true}", "db"), func(s *scene) {
		s.publish("db:1.0.1")
		s.sync("opened db:1.0.1")
		s.tickNever(1)
		s.Close(1)
		s.publish("db:2.0.0")
		s.sync("declined db:1.0.1")
		s.idle("declined db:1.0.1")
		s.equal("comments", fmt.Sprint(len(s.Comments(1))), "1")

		board := s.Issues()[0]
		s.contains(board.Body, "### Never again")
		s.equal("boxes", fmt.Sprint(strings.Count(board.Body, "- [ ]")), "1")
		s.tick(board.Number, board.Body, "**db**")
		s.sync("opened db:1.0.1")
		s.idle("unchanged db:1.0.1")
	})
}

func TestPRNeverEndsAGroupsMembersAndTheirOtherPullRequests(t *testing.T) {
	const settings = "level: major\ncomponents: [{match: '*', group: all}]"
	s := onStandIn(t, cluster(settings, "api", "db", "web"))
	s.publish("api:1.0.1", "db:1.0.1", "db:2.0.0", "web:1.0.0")
	s.sync("opened api:1.0.1 db:1.0.1, opened db:2.0.0")
	s.contains(s.pull(1).Body, "any of these 2 components")
	s.tickNever(1)
	s.publish("web:1.0.1")
	s.sync("closed api:1.0.1 db:1.0.1, closed db:2.0.0, opened web:1.0.1")
	s.contains(s.Comments(2)[0], `"never" is ticked`)
	s.idle("declined api:1.0.1 db:1.0.1, unchanged web:1.0.1")
}

func TestPRNeverSparesOtherLinesAndPartsAndSoDoItsSettings(t *testing.T) {
	const split = "components: [{match: db, split: {test: a.yaml, live: b.yaml}}]\n"
	for name, test := range map[string]struct{ settings, other, opened, ended, goesOn string }{
		"a release line": {"", "db:2.0.0", "opened db-1:1.0.1, opened db-2:2.0.1", "db-1:1.0.1", "db-2:2.0.1"},
		"a part":         {split, "db:1.0.0", "opened db-live:1.0.1, opened db-test:1.0.1", "db-live:1.0.1", "db-test:1.0.1"},
	} {
		t.Run(name, func(t *testing.T) {
			s := onStandIn(t, map[string]string{".bumper.yaml": test.settings, "a.yaml": pod("db:1.0.0"), "b.yaml": pod(test.other)})
			s.publish("db:1.0.1", "db:2.0.0", "db:2.0.1")
			s.sync(test.opened)
			s.tickNever(1)
			s.sync("closed " + test.ended + ", unchanged " + test.goesOn)
			s.adoptSettings(1, test.settings)
			s.idle("unchanged " + test.goesOn)
		})
	}
}

func TestPRNeverKeepsAPersonsCommitAndYieldsToReopening(t *testing.T) {
	s := onStandIn(t, cluster("", "db"))
	s.publish("db:1.0.1")
	branch := s.sync("opened db:1.0.1").Results[0].Branch
	s.Commit(branch, "Mine", map[string]string{"note.txt": "mine\n"})
	s.tickNever(1)
	s.sync("closed db:1.0.1")
	s.equal("their file", s.File(branch, "note.txt"), "mine\n")
	s.Reopen(1)
	s.sync("left db:1.0.1")
	s.contains(s.pull(1).Body, "- [ ] "+neverLabel)
	s.tickNever(1)
	s.sync("closed db:1.0.1")
}

func TestPRNeverDuringARunAndAcrossAKill(t *testing.T) {
	s := onStandIn(t, cluster("", "db"))
	s.publish("db:1.0.1")
	s.sync("opened db:1.0.1")
	s.publish("db:1.0.2")
	s.before(call.isPush, func() { s.tickNever(1) })
	s.sync("left db:1.0.2")
	s.signalAfter(os.Kill, call.isWrite)
	s.sync("closed db:1.0.1")
	s.states(forge.Closed)
	s.equal("comments, branches", fmt.Sprint(len(s.Comments(1)), len(s.Branches())), "1 1")
}

func TestPRNeverOnAMoveLetsVersionsGoOn(t *testing.T) {
	s := onStandIn(t, cluster("moves: true\ncomponents: [{match: example.com/db, movedTo: example.com/new/db}]", "db"))
	s.publish("db:1.0.1", "new/db:1.0.1")
	s.sync("opened db:1.0.0")
	s.tickNever(1)
	s.sync("closed db:1.0.0, opened db:1.0.1")
	s.idle("declined db:1.0.0, unchanged db:1.0.1")
}
