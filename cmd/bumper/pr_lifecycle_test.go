//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/forgetest"
)

func TestPROpensOnceAndFollowsNewerTags(t *testing.T) {
	files := cluster("pullRequests: {labels: [deps], reviewers: [reviewer, nobody], author: 'Bump [bot] <b@example.com>', signOff: true}", "db", "web")
	onBoth(t, files, func(s *scene) {
		s.publish("db:1.0.1", "web:1.0.0")
		s.contains(s.idle("opened db:1.0.1", "--dry-run").Results[0].Body, "1.0.1")
		report := s.sync("opened db:1.0.1")
		s.contains(fmt.Sprint(report.Warnings), "nobody cannot be asked")
		first := s.pull(1)
		s.equal("labels and reviewers", fmt.Sprint(slices.Sorted(slices.Values(first.Labels)), first.Reviewers), "[bumper deps] [reviewer]")
		s.equal("the edit", s.File(first.Head, "db.yaml"), pod("db:1.0.1"))
		s.contains(s.Git("log", "-1", "--format=%an%n%(trailers)", first.Head), "Bump [bot]\n", "Signed-off-by: Bump [bot] <b@example.com>")
		s.idle("unchanged db:1.0.1")

		s.Edit(1, "Later: "+first.Title, "Mind the freeze.\r\n"+strings.ReplaceAll(first.Body, "\n", "\r\n")+"\r\n\r\nTested on staging.")
		s.idle("unchanged db:1.0.1")
		s.publish("db:1.1.0")
		s.sync("updated db:1.1.0")
		second := s.pull(1)
		s.contains(second.Title, "Later: ", "1.1.0")
		s.contains(second.Body, "Mind the freeze.", "Tested on staging.")
		s.equal("the edit", s.File(first.Head, "db.yaml"), pod("db:1.1.0"))
		s.equal("the parent", s.parentOf(first.Head), s.Branches()["main"])
		s.idle("left db:1.1.0", "--level", "patch")
		s.states(forge.Open)

		state, err := exec.CommandContext(s.t.Context(), "sh", "-c", `cd "$0" && git status --short && git for-each-ref --format='%(refname)'`, s.clone).Output()
		s.equal("the clone", fmt.Sprint(string(state), err), "refs/heads/main\nrefs/remotes/origin/HEAD\nrefs/remotes/origin/main\n<nil>")
	})
}

func TestPRBodyMakesRoomForPeople(t *testing.T) {
	files := cluster("pullRequests: {bodyFile: body.md}", "db")
	files["body.md"] = "{{.Summary}}\n" + strings.Repeat("\nA long template.\n", 2000)
	s := onStandIn(t, files)
	s.publish("db:1.0.1")
	s.sync("opened db:1.0.1")
	notes := strings.Repeat("Notes. ", 9000) + "End."
	_, marker, _ := strings.Cut(s.pull(1).Body, "<!-- bumper:end")
	s.Edit(1, "", "<!-- bumper:end"+marker+"\n"+notes)
	s.publish("db:1.0.2")
	s.sync("updated db:1.0.2")
	s.contains(s.pull(1).Body, "to 1.0.2", "A long template.", notes)

	notes += strings.Repeat(" More.", 200)
	_, marker, _ = strings.Cut(s.pull(1).Body, "<!-- bumper:end")
	marker, _, _ = strings.Cut(marker, "\n")
	s.Edit(1, "", "<!-- bumper:end"+marker+"\n"+notes)
	s.publish("db:1.0.3")
	s.contains(s.idle("error db:1.0.3").Results[0].Reason, "shorten")
}

func TestPRWarnsOfSettingsThatAreNotPushed(t *testing.T) {
	s := onStandIn(t, cluster("", "db"))
	s.publish("db:1.0.0")
	if err := os.Remove(filepath.Join(s.clone, ".bumper.yaml")); err != nil {
		t.Fatal(err)
	}
	setUp := s.command()
	setUp.Args = []string{"bumper", "init", "--forge", "github"}
	s.equal("init", fmt.Sprint(setUp.Run()), "<nil>")
	s.equal("warnings after init", fmt.Sprint(s.idle("").Warnings), "[]")
	for settings, want := range map[string]bool{"# Only a comment.\r\n": false, "level: major\n": true} {
		if err := os.WriteFile(filepath.Join(s.clone, ".bumper.yaml"), []byte(settings), 0o600); err != nil {
			t.Fatal(err)
		}
		if warnings := s.idle("").Warnings; len(warnings) > 0 != want {
			t.Errorf("%q: warnings %q", settings, warnings)
		}
	}
}

func TestPRRebasesOnlyOnConflictOrRequest(t *testing.T) {
	onBoth(t, cluster("", "db"), func(s *scene) {
		s.publish("db:1.0.1")
		branch := s.sync("opened db:1.0.1").Results[0].Branch
		s.Commit("main", "Comment", map[string]string{"db.yaml": "# The database.\n" + pod("db:1.0.0")})
		s.idle("unchanged db:1.0.1")

		conflict := s.Commit("main", "Attach", map[string]string{"db.yaml": strings.Replace(pod("db:1.0.0"), "false", "true", 1)})
		s.sync("updated db:1.0.1")
		s.equal("the parent after a conflict", s.parentOf(branch), conflict)

		later := s.Commit("main", "Document", map[string]string{"README": "Hello.\n"})
		s.tick(1, s.pull(1).Body, "Rebase")
		s.sync("updated db:1.0.1")
		s.equal("the parent after a request", s.parentOf(branch), later)
		s.contains(s.pull(1).Body, "- [ ] Rebase")
		s.idle("unchanged db:1.0.1")
	})
}

func TestPRNeverOverwritesAPerson(t *testing.T) {
	onBoth(t, cluster("", "db", "web"), func(s *scene) {
		s.publish("db:1.0.1", "web:1.0.1")
		s.sync("opened db:1.0.1, opened web:1.0.1")
		db, web := s.pull(1).Head, s.pull(2).Head
		s.Git("checkout", "--quiet", "--detach", s.Branches()[db])
		s.Git("rm", "--quiet", "web.yaml")
		s.Git("commit", "--quiet", "--amend", "--no-edit")
		s.Git("push", "--quiet", "--force", "origin", "HEAD:refs/heads/"+db)
		amended := s.Branches()[db]

		var during string
		s.before(call.isPush, func() { during = s.Commit(web, "Adapt", map[string]string{"fix": "x"}) })
		s.publish("db:1.0.2", "web:1.0.2")
		s.sync("left db:1.0.1, left web:1.0.2")
		s.Commit("main", "Drop db", map[string]string{"db.yaml": ""})
		s.idle("left db:1.0.1, left web:1.0.1")

		s.Close(2)
		s.sync("left db:1.0.1, opened web:1.0.2")
		s.equal("their commits", s.Branches()[db]+s.Branches()[web], amended+during)
		s.equal("the new branch", s.pull(3).Head, web+"-2")
		s.idle("left db:1.0.1, unchanged web:1.0.2")
	})
}

func TestPRRemembersDeclinesAndReverts(t *testing.T) {
	onBoth(t, cluster("", "db", "web"), func(s *scene) {
		s.publish("db:1.0.1", "web:1.0.1")
		s.sync("opened db:1.0.1, opened web:1.0.1")
		s.Close(1)
		s.DeleteBranch(s.pull(1).Head)
		s.Merge(2)
		s.idle("declined db:1.0.1")
		s.Commit("main", "Revert, and group", map[string]string{"web.yaml": pod("web:1.0.0"), ".bumper.yaml": "group: all\n"})
		s.idle("declined db:1.0.1, declined web:1.0.1")

		s.publish("web:1.0.2")
		s.sync("declined db:1.0.1, opened web:1.0.2")
		s.publish("db:1.0.2")
		s.sync("updated db:1.0.2 web:1.0.2")
		s.Close(3)
		s.Commit("main", "Ungroup", map[string]string{".bumper.yaml": ""})
		s.idle("declined db:1.0.2, declined web:1.0.2")
		s.states(forge.Closed, forge.Merged, forge.Closed)
	})
}

func TestPRClosesOnlyOnEvidence(t *testing.T) {
	onBoth(t, cluster("", "db", "web"), func(s *scene) {
		s.publish("db:1.0.1", "web:1.0.0")
		branch := s.sync("opened db:1.0.1").Results[0].Branch
		s.breakRegistry("/db/")
		s.idle("error db, left db:1.0.1")
		s.breakRegistry("")
		s.idle("left db:1.0.1", "--only", "web")
		s.idle("left db:1.0.1", "web.yaml")

		s.Commit("main", "Hold", map[string]string{".bumper.yaml": "holds: [{component: db, reason: wait for @storage}]\n"})
		s.sync("closed db:1.0.1")
		s.contains(fmt.Sprint(s.Comments(1)), "obsolete", "db is held")
		s.equal("its branch", s.Branches()[branch], "")
		s.idle("")

		s.Commit("main", "Lift the hold", map[string]string{".bumper.yaml": ""})
		s.sync("opened db:1.0.1")
		s.Commit("main", "By hand", map[string]string{"db.yaml": pod("db:1.0.1")})
		s.sync("closed db:1.0.1")
		s.states(forge.Closed, forge.Closed)
	})
}

func TestPRClosesWhenItsPinIsSkipped(t *testing.T) {
	onBoth(t, cluster("", "db"), func(s *scene) {
		s.publish("db:1.0.1")
		s.sync("opened db:1.0.1")
		s.Commit("main", "Generate", map[string]string{"db.yaml": "# Code generated by make. DO NOT EDIT.\n" + pod("db:1.0.0")})
		s.sync("closed db:1.0.1")
		s.contains(fmt.Sprint(s.Comments(1)), "generated")

		s.Commit("main", "Overrule", map[string]string{".bumper.yaml": "follow: [db.yaml]\n"})
		s.sync("opened db:1.0.1")
	})
}

func TestPRSplitsByPath(t *testing.T) {
	files := cluster("components: [{match: db, split: {staging: staging, prod: prod}}]")
	files["staging/db.yaml"], files["prod/db.yaml"] = pod("db:1.0.0"), pod("db:1.0.0")
	onBoth(t, files, func(s *scene) {
		s.publish("db:1.0.1")
		s.run()
		s.states(forge.Open, forge.Open)
		staging := s.Pulls()[slices.IndexFunc(s.Pulls(), func(p forgetest.Pull) bool { return strings.Contains(p.Head, "staging") })]
		s.Merge(staging.Number)
		s.equal("staging, then production", s.File("main", "staging/db.yaml")+s.File("main", "prod/db.yaml"), pod("db:1.0.1")+pod("db:1.0.0"))
		if results := s.run().Results; len(results) != 1 || results[0].Outcome != "unchanged" {
			s.t.Errorf("production's pull request: %+v", results)
		}
	})
}

func TestPRMovesShareOne(t *testing.T) {
	onBoth(t, cluster("components: [{match: example.com/*, movedTo: example.com/new/*}]", "db", "web"), func(s *scene) {
		s.publish("db:1.0.0", "web:1.0.0", "new/db:1.0.0", "new/web:1.0.1")
		s.idle("")
		moved := s.run("--moves").Results
		s.states(forge.Open)
		s.contains(s.File(moved[0].Branch, "db.yaml")+s.File(moved[0].Branch, "web.yaml"), "example.com/new/db:", "example.com/new/web:")
		s.equal("without --moves", string(s.run().Results[0].Outcome), "left")
		s.Merge(1)
		s.idle("", "--moves", "--only", "db")
	})
}

func TestPRFromAForkTrustsNoStranger(t *testing.T) {
	onBoth(t, cluster("", "db"), func(s *scene) {
		s.publish("db:1.0.1")
		own, strangers := s.Fork(forgetest.Bot), s.Fork(forgetest.Person)
		s.Commit("main", "Leave the forks behind", map[string]string{"README": "Hello.\n"})
		s.sync("opened db:1.0.1", "--push-repo", own.Name)
		ours := s.pull(1)
		s.equal("where the branch is", ours.HeadRepo+s.Branches()[ours.Head], own.Name)

		strangers.Commit(ours.Head, "Pose", map[string]string{"db.yaml": pod("db:9.9.9")})
		forged := strings.ReplaceAll(ours.Body, "1.0.1", "1.9.9")
		s.Close(s.OpenPull(forge.NewPullRequest{Title: "Forged", Body: forged, Head: ours.Head, HeadRepo: strangers.Name}))
		s.publish("db:1.0.2")
		s.sync("updated db:1.0.2", "--push-repo", own.Name)
		s.Close(1)
		s.idle("declined db:1.0.2", "--push-repo", own.Name)
	})
}

func TestPRPostEditJoinsTheCommit(t *testing.T) {
	onBoth(t, cluster("", "db", "web"), func(s *scene) {
		s.publish("db:1.0.1", "web:1.0.1")
		s.env = append(s.env, "INPUT_COPY=Bearer "+s.forge.Token, "KEPT=yes")
		const command = "grep -q web:1.0.0 web.yaml && grep image db.yaml >all.txt && env >>all.txt && git config --list >>all.txt"
		report := s.sync("opened db:1.0.1, error web:1.0.1", "--post-edit", command)
		s.contains(report.Results[1].Reason, "post-edit")
		generated := s.File(report.Results[0].Branch, "all.txt")
		s.contains(generated, "db:1.0.1", "KEPT=yes")
		if strings.Contains(generated, s.forge.Token) || strings.Contains(generated, "Authorization") {
			s.t.Errorf("the command saw a token:\n%s", generated)
		}
		s.contains(s.pull(1).Body, "all.txt")
		s.idle("unchanged db:1.0.1", "--post-edit", command, "--only", "db")
	})
}

func TestPRLimitPutsSecurityFirst(t *testing.T) {
	onBoth(t, cluster("pullRequests: {limit: 2}", "api", "db", "web"), func(s *scene) {
		s.publish("api:1.1.0", "db:1.0.1", "web:1.1.0")
		scanner := s.program("trivy", `case "$*" in
*web*`+s.registry.Digest("example.com/web", "1.0.0")+`*|*web:1.0.0*) echo '{"SchemaVersion":2,"Results":[{"Vulnerabilities":[{"VulnerabilityID":"CVE-2024-0001","PkgName":"ssl","Severity":"HIGH"}]}]}' ;;
*) echo '{"SchemaVersion":2,"Results":[]}' ;;
esac`)
		s.sync("opened web:1.1.0, opened db:1.0.1, waiting api:1.1.0", "--scanner", scanner)
		s.contains(fmt.Sprint(s.pull(1).Labels), "security")

		// Neither a full house nor evidence that has gone missing is a change.
		s.program("trivy", `touch "$0.ran"; exit 1`)
		s.idle("unchanged db:1.0.1, unchanged web:1.1.0, waiting api:1.1.0", "--scanner", scanner)
		s.absent(scanner + ".ran")
		s.Merge(1)
		s.sync("unchanged db:1.0.1, opened api:1.1.0")
	})
}

func TestPRAutoMergesByLevel(t *testing.T) {
	onBoth(t, cluster("pullRequests: {autoMerge: patch}", "db", "web"), func(s *scene) {
		s.RequireChecks()
		s.publish("db:1.0.1", "web:1.1.0")
		s.sync("opened db:1.0.1, opened web:1.1.0")
		s.equal("auto-merge", fmt.Sprint(s.AutoMerge(1), s.AutoMerge(2)), "true false")
		s.idle("unchanged db:1.0.1, unchanged web:1.1.0")

		onAtPush := true
		s.before(call.isPush, func() { onAtPush = s.AutoMerge(1) })
		s.publish("db:1.1.0")
		s.sync("updated db:1.1.0, unchanged web:1.1.0")
		s.equal("auto-merge at and after the push", fmt.Sprint(onAtPush, s.AutoMerge(1)), "false false")
	})
}

func TestPRGivesReleaseBranchesPatches(t *testing.T) {
	onBoth(t, cluster("pullRequests: {bases: [main, release-*]}", "db"), func(s *scene) {
		s.publish("db:0.9.0", "db:0.9.5", "db:1.0.1", "db:1.1.0")
		s.Commit("release-0.9", "Old", map[string]string{"db.yaml": pod("db:0.9.0"), ".bumper.yaml": "level: major\npullRequests: {labels: [backport]}\n"})
		s.Commit("release-1.0", "Newer", nil)
		s.Commit("release-bad", "Broken", map[string]string{".bumper.yaml": "cooldown: patch\n"})
		s.contains(s.sync("error, opened db:1.1.0, opened db:0.9.5, opened db:1.0.1").Results[0].Reason, "cooldown")
		old := s.pull(2)
		s.equal("base and parent", old.Base+s.parentOf(old.Head), "release-0.9"+s.Branches()["release-0.9"])
		s.contains(fmt.Sprint(old.Labels), "backport")
		s.Close(2)
		s.idle("declined db:0.9.5, unchanged db:1.0.1", "--base", "release-0.9", "--base", "release-1.0")
	})
}

func TestPRDashboardTakesRequests(t *testing.T) {
	onBoth(t, cluster("pullRequests: {dashboard: true, limit: 1}", "db", "web"), func(s *scene) {
		s.publish("db:1.0.1", "db:2.0.0", "web:1.0.1")
		s.sync("opened db:1.0.1, waiting web:1.0.1")
		board := func() forge.Issue { return s.Issues()[0] }
		s.contains(board().Body, "### Open (1)", "`1.0.1` · "+map[bool]string{false: "#1", true: "!1"}[s.forge.Kind == "gitlab"])
		s.OpenIssue("Forged", strings.ReplaceAll(board().Body, "- [ ]", "- [x]"))
		s.idle("unchanged db:1.0.1, waiting web:1.0.1")

		s.tick(board().Number, board().Body, "**db**")
		s.breakRegistry("/db/")
		s.sync("error db, left db:1.0.1, waiting web:1.0.1")
		s.breakRegistry("")
		s.sync("unchanged db:1.0.1, waiting web:1.0.1, opened db:2.0.0")
		s.idle("unchanged db:1.0.1, unchanged db:2.0.0, waiting web:1.0.1")
		s.idle("left db:1.0.1, left db:2.0.0, waiting web:1.0.1", "--only", "web")

		s.Close(1)
		s.tick(board().Number, board().Body, "**web**")
		s.sync("unchanged db:2.0.0, declined db:1.0.1, opened web:1.0.1")
		s.tick(board().Number, board().Body, "**db**")
		s.sync("unchanged db:2.0.0, unchanged web:1.0.1, opened db:1.0.1")
		s.contains(board().Body, "### Open (3)")

		s.Close(board().Number)
		s.contains(fmt.Sprint(s.idle("unchanged db:1.0.1, unchanged db:2.0.0, unchanged web:1.0.1").Warnings), "is closed")
	})
}
