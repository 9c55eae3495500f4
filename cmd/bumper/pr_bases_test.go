//go:build unix

package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bumper/bumper/tracker/forge/forgetest"
)

func TestPRGivesABranchWithoutRulesThoseOfTheDefault(t *testing.T) {
	s := onStandIn(t, map[string]string{"db.yaml": pod("db:1.0.0")})
	s.Commit("release-1", "No rules", map[string]string{"CODEOWNERS": "* @" + forgetest.Person + "\n"})
	s.Commit("release-2", "Only what init writes", map[string]string{".bumper.yaml": "# Nothing yet.\nversion: 1\n"})
	s.Commit("release-3", "Its own rules", map[string]string{".bumper.yaml": "minAge: 1d\n"})
	s.Commit("main", "Rules", map[string]string{
		".bumper.yaml": "components: [{match: web, ignore: true}]\npullRequests: {bases: [release-*], signOff: true, bodyFile: body.md}\n",
		"body.md":      "From the default branch.\n",
	})
	s.publish("db:1.0.1")
	report := s.sync("opened db:1.0.1, opened db:1.0.1, opened db:1.0.1")
	for i, inherits := range []bool{true, true, false} {
		p := s.pull(i + 1)
		isSignedOff := strings.Contains(s.Git("log", "-1", "--format=%B", s.Branches()[p.Head]), "Signed-off-by")
		s.equal(p.Base, fmt.Sprint(isSignedOff, strings.Contains(p.Body, "From the default branch.")), fmt.Sprint(inherits, inherits))
	}
	s.equal("the branch's own owners", fmt.Sprint(report.Results[0].Reviewers), "["+forgetest.Person+"]")
	if warnings := fmt.Sprint(report.Warnings); strings.Contains(warnings, "web") {
		t.Errorf("a rule of the default branch is taken for a slip: %s", warnings)
	}
}

func TestPRHoldsABadVersionOnEveryBase(t *testing.T) {
	const bases = "pullRequests: {bases: [main, release-*]}\n"
	s := onStandIn(t, cluster(bases, "db"))
	s.Commit("release-1", "Its own rules", nil)
	s.Commit("release-0", "An older line", map[string]string{"db.yaml": pod("db:0.9.0")})
	s.publish("db:0.9.0", "db:0.9.1", "db:1.0.1")
	s.sync("opened db:1.0.1, opened db:0.9.1, opened db:1.0.1")
	// Only the default branch knows the component by this name.
	s.Commit("main", "Hold", map[string]string{".bumper.yaml": bases + "components: [{match: db, name: store}]\nholds: [{component: store, tag: 1.0.1}]\n"})
	report := s.sync("closed db:1.0.1, closed db:1.0.1, updated db:0.9.1", "--base", "main", "--base", "release-1", "--base", "release-0")
	s.contains(report.Results[1].Reason, ".bumper.yaml of main")
	s.idle("", "--base", "release-1")
}

func TestPRTakesAGivenLevelToAReleaseBranch(t *testing.T) {
	s := onStandIn(t, cluster("", "db"))
	s.Commit("release-1", "Branch", nil)
	s.publish("db:1.0.1", "db:1.1.0")
	s.sync("opened db:1.1.0", "--base", "release-1", "--level", "minor")
	s.contains(s.idle("left db:1.1.0", "--base", "release-1").Results[0].Reason, "--level minor")
}
