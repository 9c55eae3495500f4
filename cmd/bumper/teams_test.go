//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/bumper/bumper/registry/registrytest"
	"github.com/bumper/bumper/tracker/forge/connect"
)

// checkHere runs bumper check in the runner's clone.
func (s *scene) checkHere() string {
	cmd := exec.CommandContext(s.t.Context(), "bumper", "check")
	cmd.Dir, cmd.Env = s.clone, s.env
	if s.forge.Kind == connect.GitHub {
		cmd.Env = append(slices.Clone(s.env), "GITHUB_SERVER_URL="+s.forge.URL) // as in Actions
	}
	out, _ := cmd.CombinedOutput() // the callers look at what it says
	return string(out)
}

func TestPRPromotesFromAShallowClone(t *testing.T) {
	const rule = "pullRequests: {dashboard: true}\ncomponents: [{match: db, split: {staging: staging, production: production}, promote: {order: [staging, production], after: %s}}]"
	files := map[string]string{".bumper.yaml": fmt.Sprintf(rule, "2d"), "staging/db.yaml": pod("db:1.0.0"), "production/db.yaml": pod("db:1.0.0")}
	onBoth(t, files, func(s *scene) {
		s.publish("db:1.0.1", "db:1.0.2")
		step := s.Commit("main", "Try it", map[string]string{"staging/db.yaml": pod("db:1.0.1")})
		for i := range 2 {
			s.Commit("main", "Something else", map[string]string{"notes": fmt.Sprint(i)})
		}
		s.clone = s.Clone()
		s.sync("opened db-staging:1.0.2")
		s.contains(s.Issues()[0].Body, "Waiting for promotion", "staging has had it for less than 2d")
		s.contains(s.checkHere(), "1.0.1 waits in staging until")

		s.Commit("main", "Hurry", map[string]string{".bumper.yaml": fmt.Sprintf(rule, "0")})
		s.contains(s.sync("unchanged db-staging:1.0.2, opened db-production:1.0.1").Results[1].Body, "by commit "+step)
		s.idle("unchanged db-production:1.0.1, unchanged db-staging:1.0.2")

		s.Commit("main", "Roll back", map[string]string{"staging/db.yaml": pod("db:1.0.0")})
		s.sync("closed db-production:1.0.1, updated db-staging:1.0.2")
	})
}

func TestPRExtendsAnotherRepository(t *testing.T) {
	onBoth(t, cluster("", "db"), func(s *scene) {
		s.publish("db:1.0.1", "db:1.1.0")
		policy := s.forge.NewRepo(map[string]string{"base.yaml": "level: major"})
		policy.Commit("strict", "Patches", map[string]string{"base.yaml": "level: patch\npullRequests: {labels: ['step/{{.Level}}', '{{if .Security}}urgent{{end}}']}"})
		extends := "extends: ['" + policy.Name + "@strict:base.yaml']\ncomponents: [{match: db, labels: 'app/{{.Name}}'}]"
		s.Commit("main", "Share", map[string]string{".bumper.yaml": extends})
		s.equal("labels", fmt.Sprint(s.sync("opened db:1.0.1").Results[0].Labels), "[app/db step/patch]")
		s.equal("saving", fmt.Sprint(os.WriteFile(filepath.Join(s.clone, ".bumper.yaml"), []byte(extends), 0o600)), "<nil>")
		s.contains(s.checkHere(), "1.0.1*")

		policy.DeleteBranch("strict")
		s.takeCalls(call.isWrite)
		p := s.command()
		s.equal("the run", fmt.Sprint(p.Run(), len(s.takeCalls(call.isWrite))), "exit status 2 0")
		s.contains(p.stderr.String(), "it cannot extend "+policy.Name)
	})
}

func TestPRAutoMergesByComponent(t *testing.T) {
	const rules = "pullRequests: {autoMerge: patch}\ncomponents: [{match: db, autoMerge: none}, {match: [db, cache], group: data}, {match: web, autoMerge: %s}]"
	s := onStandIn(t, cluster(fmt.Sprintf(rules, "minor"), "cache", "db", "web"))
	s.RequireChecks()
	s.publish("cache:1.0.1", "db:1.0.1", "web:1.1.0")
	s.sync("opened cache:1.0.1 db:1.0.1, opened web:1.1.0")
	s.equal("auto-merge", fmt.Sprint(s.AutoMerge(1), s.AutoMerge(2)), "false true")
	s.Commit("main", "Trust less", map[string]string{".bumper.yaml": fmt.Sprintf(rules, "none")})
	s.sync("unchanged cache:1.0.1 db:1.0.1, updated web:1.1.0")
	s.equal("after a change of the rule", fmt.Sprint(s.AutoMerge(2)), "false")
}

func TestPRKeepsToASchedule(t *testing.T) {
	closed := (time.Now().UTC().Weekday() + 3) % 7
	s := onStandIn(t, cluster(fmt.Sprintf("pullRequests: {dashboard: true}\ncomponents: [{match: '*', schedule: 0 6 * * %d}]", closed), "api", "db", "web"))
	s.publish("api:1.0.1", "db:1.0.1", "web:1.0.1")
	scanner := s.program("trivy", `case "$*" in
*web*`+s.registry.Digest("example.com/web", "1.0.0")+`*|*web:1.0.0*) echo '{"SchemaVersion":2,"Results":[{"Vulnerabilities":[{"VulnerabilityID":"CVE-2024-0001","PkgName":"ssl","Severity":"HIGH"}]}]}' ;;
*) echo '{"SchemaVersion":2,"Results":[]}' ;;
esac`)
	s.sync("opened web:1.0.1, waiting api:1.0.1, waiting db:1.0.1", "--scanner", scanner)
	board := s.Issues()[0]
	s.contains(board.Body, "Waiting for their schedule (2)", "its schedule opens on")
	s.tick(board.Number, board.Body, "**db**")
	s.sync("unchanged web:1.0.1, waiting api:1.0.1, opened db:1.0.1")

	s.publish("db:1.0.2")
	s.contains(s.sync("unchanged db:1.0.1, unchanged web:1.0.1, waiting api:1.0.1").Results[0].Reason, "a newer version waits")
	s.sync("left web:1.0.1, updated db:1.0.2", "--only", "db")
}

func TestPRDashboardReleasesAYoungTag(t *testing.T) {
	s := onStandIn(t, cluster("pullRequests: {dashboard: true, autoMerge: patch}", "db"))
	s.RequireChecks()
	s.publish("db:1.0.1")
	s.registry.Push("example.com/db", registrytest.Tag{Name: "1.0.2", Created: time.Now()})
	s.sync("opened db:1.0.1")
	board := s.Issues()[0]
	s.tick(board.Number, board.Body, "**db** `1.0.0` → `1.0.2`")

	// The tick is for that version alone.
	s.registry.Push("example.com/db", registrytest.Tag{Name: "1.0.3", Created: time.Now()})
	s.contains(s.sync("updated db:1.0.2").Results[0].Body, "before it reached the minimum age")
	s.equal("auto-merge", fmt.Sprint(s.AutoMerge(1)), "false")
	s.sync("left db:1.0.2")
	s.idle("left db:1.0.2")
}
