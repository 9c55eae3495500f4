//go:build unix

package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bumper/bumper/registry/registrytest"
	"github.com/bumper/bumper/tracker/forge"
)

// updateBranch does with git what a forge's "Update branch" button does, and lets a
// person change files in the same commit.
func (s *scene) updateBranch(branch, how string, also map[string]string) {
	s.t.Helper()
	s.Git("checkout", "--quiet", "--force", "--detach", branch)
	person := []string{"-c", "user.name=Person", "-c", "user.email=person@example.com"}
	s.Git(append(person, how, "--quiet", "main")...)
	if also != nil {
		top := strings.TrimSpace(s.Git("rev-parse", "--show-toplevel"))
		for name, content := range also {
			if err := os.WriteFile(filepath.Join(top, name), []byte(content), 0o600); err != nil {
				s.t.Fatal(err)
			}
		}
		s.Git(append(person, "commit", "--quiet", "--all", "--amend", "--no-edit")...)
	}
	s.Git("push", "--quiet", "--force", "origin", "HEAD:refs/heads/"+branch)
}

func TestPRKeepsABranchThatWasOnlyUpdated(t *testing.T) {
	onBoth(t, cluster("", "db", "web"), func(s *scene) {
		s.publish("db:1.0.1", "web:1.0.1")
		s.sync("opened db:1.0.1, opened web:1.0.1")
		db, web := s.pull(1).Head, s.pull(2).Head
		for _, comment := range []string{"# one\n", "# two\n"} {
			s.Commit("main", "Comment", map[string]string{"db.yaml": comment + pod("db:1.0.0"), "web.yaml": comment + pod("web:1.0.0")})
			s.updateBranch(db, "merge", nil)
			s.updateBranch(web, "rebase", nil)
		}
		for i := range 3 {
			s.Commit("main", "Move on", map[string]string{"notes": fmt.Sprint(i)})
		}
		s.idle("unchanged db:1.0.1, unchanged web:1.0.1")
		s.publish("db:1.0.2", "web:1.0.2")
		s.sync("updated db:1.0.2, updated web:1.0.2")
		s.equal("the pin", s.File(web, "web.yaml"), "# two\n"+pod("web:1.0.2"))
	})
}

func TestPRLeavesAnUpdateWithSomethingOfAPersons(t *testing.T) {
	s := onStandIn(t, cluster("", "api", "db", "log", "web"))
	s.publish("api:1.0.1", "db:1.0.1", "log:1.0.1", "web:1.0.1")
	s.run()
	s.Commit("main", "Move on", map[string]string{"notes": "1"})
	s.updateBranch(s.pull(1).Head, "merge", map[string]string{"notes": "mended in the merge"})
	s.updateBranch(s.pull(2).Head, "rebase", map[string]string{"db.yaml": pod("db:1.0.1") + "# mended in the rebase\n"})
	s.Commit(s.pull(3).Head, "Run the checks again", nil)
	s.updateBranch(s.pull(3).Head, "merge", nil)
	s.Commit("feature", "Not on the base", map[string]string{"feature": "1"})
	s.Git("checkout", "--quiet", "--force", "--detach", s.pull(4).Head)
	s.Git("-c", "user.name=Person", "-c", "user.email=person@example.com", "merge", "--quiet", "feature")
	s.Git("push", "--quiet", "origin", "HEAD:refs/heads/"+s.pull(4).Head)

	s.publish("api:1.0.2", "db:1.0.2", "log:1.0.2", "web:1.0.2")
	s.idle("left api:1.0.1, left db:1.0.1, left log:1.0.1, left web:1.0.1")
}

func TestPRTakesAReplacedDescriptionForADecline(t *testing.T) {
	onBoth(t, cluster("components: [{match: [api, web], group: front}]", "api", "db", "web"), func(s *scene) {
		s.publish("api:1.0.1", "db:1.0.1", "db:1.0.2", "web:1.0.1")
		s.sync("opened api:1.0.1 web:1.0.1, opened db:1.0.2")
		for _, p := range s.Pulls() {
			s.Edit(p.Number, "", "Not this one: it breaks our probes.")
			s.Close(p.Number)
		}
		s.idle("declined api:1.0.1, declined db:1.0.2, declined web:1.0.1")
		s.publish("api:1.0.2")
		s.sync("declined db:1.0.2, declined web:1.0.1, opened api:1.0.2")
		s.idle("unchanged api:1.0.2, declined db:1.0.2, declined web:1.0.1")
	})
}

func TestPROffersPatchesToWhoeverDeclinedAMinor(t *testing.T) {
	onBoth(t, cluster("", "db"), func(s *scene) {
		s.publish("db:1.1.0", "db:1.2.0")
		s.sync("opened db:1.2.0")
		s.Close(1)
		s.idle("declined db:1.2.0")
		s.publish("db:1.0.1")
		s.sync("declined db:1.2.0, opened db:1.0.1")
		s.contains(s.pull(2).Body, "`1.2.0`: it was declined")
		s.idle("unchanged db:1.0.1, declined db:1.2.0")
		s.Merge(2)
		s.publish("db:1.0.2")
		s.sync("declined db:1.2.0, opened db:1.0.2")
	})
}

func TestPRKeepsTheOlderVersionThatWasReopened(t *testing.T) {
	onBoth(t, cluster("", "db"), func(s *scene) {
		s.publish("db:1.0.1")
		s.sync("opened db:1.0.1")
		s.Close(1)
		s.publish("db:1.0.2")
		s.sync("opened db:1.0.2")
		s.Close(2)
		s.Reopen(1)
		s.sync("updated db:1.0.1, declined db:1.0.2")
		s.states(forge.Open, forge.Closed)
		s.equal("the pin", s.File(s.pull(1).Head, "db.yaml"), pod("db:1.0.1"))
	})
}

func TestPRAutoMergesOnlyWhatNeedsNoReading(t *testing.T) {
	files := cluster("components: [{match: db, caution: Take a backup first.}]\npullRequests: {autoMerge: minor}", "db", "log", "shop")
	files["docs/log.md"], files["young.yaml"] = "The log is at 1.0.0.\n", pod("young:0.1.0")
	files["docs/old.md"] = "Needs shop 1.0.0 or later.\n"
	files["hack/run.sh"] = "# Written for shop 1.0.0.\n"
	s := onStandIn(t, files)
	s.RequireChecks()
	s.publish("db:1.0.1", "log:1.0.1", "shop:1.0.1")
	s.registry.Push("example.com/young", registrytest.Tags("0.1.0", "0.2.0")...)
	s.sync("opened db:1.0.1, opened log:1.0.1, opened shop:1.0.1, opened young:0.2.0")
	for i, why := range []string{"something to know before you merge", "lines may have to change", "", "it is a minor step below 1.0"} {
		body := s.pull(i + 1).Body
		s.contains(body, why)
		s.equal(body, fmt.Sprint(s.AutoMerge(i+1), strings.Contains(body, "Not merged automatically")), fmt.Sprint(why == "", why != ""))
	}
	s.equal("cautions about 1.0", fmt.Sprint(strings.Contains(s.pull(4).Body, "Before you merge")), "false")

	s.Commit("main", "Document shop", map[string]string{"docs/shop.md": "The shop is at 1.0.0.\n"})
	s.sync("unchanged db:1.0.1, unchanged log:1.0.1, updated shop:1.0.1, unchanged young:0.2.0")
	s.equal("auto-merge", fmt.Sprint(s.AutoMerge(3)), "false")
	s.idle("unchanged db:1.0.1, unchanged log:1.0.1, unchanged shop:1.0.1, unchanged young:0.2.0")
}

func TestPRGoesOnPastABranchThatIsRefused(t *testing.T) {
	files := cluster("", "db", "web")
	files["install.sh"] = "curl -LO https://github.com/example/shim/releases/download/v1.0.0/shim\n"
	onBoth(t, files, func(s *scene) {
		s.publish("db:1.0.1", "web:1.0.1")
		s.serveShim()
		s.disturb(func(c call, w http.ResponseWriter, pass func()) {
			ref := regexp.MustCompile(`refs/heads/bumper/main/(db|shim)-\w+`).FindString(c.body)
			if !c.isPush() || ref == "" {
				pass()
				return
			}
			packet := func(text string) string { return fmt.Sprintf("%04x%s", len(text)+4, text) }
			status := packet("unpack ok\n") + packet("ng "+ref+" refusing to allow a GitHub App to create or update workflow `ci.yml` without `workflows` permission\n") + "0000"
			w.Header().Set("Content-Type", "application/x-git-receive-pack-result")
			fmt.Fprint(w, packet("\x01"+status), "0000")
		})
		report := s.sync("error db:1.0.1, opened web:1.0.1, waiting shim:v1.0.1")
		s.contains(report.Results[0].Reason, "with the workflows permission")
		s.contains(fmt.Sprint(report.Warnings), "with the workflows permission")
	})
}

func TestPROpensAGroupWithoutTheMembersThatConflict(t *testing.T) {
	files := cluster("group: all", "web")
	files["mesh.yaml"] = "mesh_version: 1.0.0\nimages:\n- example.com/mesh:{{ mesh_version }}\n- example.com/fast:5.1-{{ mesh_version }}\n"
	s := onStandIn(t, files)
	s.publish("mesh:1.0.1", "web:1.0.1")
	s.registry.Push("example.com/fast", registrytest.Tags("5.1-1.0.0", "5.1-1.0.1", "5.2-1.0.0")...)
	s.registry.Push("example.com/mesh", registrytest.Tags("5.2")...)
	s.sync("error fast, error mesh, opened web:1.0.1", "--level", "minor")
}

func TestPRDeclinesOutlastANewlyKnownHome(t *testing.T) {
	s := onStandIn(t, cluster("", "db"))
	s.publish("db:1.0.1", "new/db:1.0.1")
	s.sync("opened db:1.0.1")
	s.Close(1)
	s.Commit("main", "Name the new home", map[string]string{".bumper.yaml": "components: [{match: example.com/db, movedTo: example.com/new/db}]\n"})
	s.idle("declined db:1.0.1")
}

func TestPRDashboardLeadsWithATagThatIsGone(t *testing.T) {
	s := onStandIn(t, cluster("pullRequests: {dashboard: true}", "db", "web"))
	s.registry.Push("example.com/db", registrytest.Tags("latest")...)
	s.publish("web:1.0.1")
	report := s.sync("opened web:1.0.1")
	s.contains(fmt.Sprint(report.Warnings), "example.com/db has no tag 1.0.0")
	first, _, _ := strings.Cut(s.Issues()[0].Body, "### Open")
	s.contains(first, "### Gone from the registry (1)", "**db**")
}

func TestPRAddsTheNotesThatWereOutOfReach(t *testing.T) {
	s := onStandIn(t, cluster("components: [{match: db, releaseNotes: {repository: acme/db}}]", "db"))
	s.publish("db:1.0.1")
	s.serveNotes(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	s.sync("opened db:1.0.1")
	s.idle("unchanged db:1.0.1")
	s.serveNotes(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `[{"tag_name": "v1.0.1", "body": "Vacuums sooner."}, {"tag_name": "v1.0.0"}]`)
	})
	s.sync("updated db:1.0.1")
	s.contains(s.pull(1).Body, "Vacuums sooner.")
	s.idle("unchanged db:1.0.1")
}
