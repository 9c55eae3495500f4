package main

import (
	"fmt"
	"testing"
)

const mergesPatches = "pullRequests: {autoMerge: patch}\n"

// mergingPull is a pull request for db that merges when its checks pass. It also edits db.env.
func mergingPull(t *testing.T) *scene {
	t.Helper()
	files := cluster(mergesPatches, "db", "log")
	files["db.env"] = "DB_VERSION=1.0.0\n"
	s := onStandIn(t, files)
	s.RequireChecks()
	s.publish("db:1.0.1", "log:1.0.0")
	s.sync("opened db:1.0.1")
	s.equal("auto-merge", fmt.Sprint(s.AutoMerge(1)), "true")
	return s
}

func TestPRRulesEndAutoMergeWithoutALookup(t *testing.T) {
	for name, rules := range map[string]string{
		"a hold":                mergesPatches + "holds: [{component: db, tag: 1.0.1}]",
		"an excluded pin":       mergesPatches + "exclude: [db.yaml]",
		"an excluded companion": mergesPatches + "exclude: [db.env]",
		"excluded lines":        mergesPatches + "components: [{match: db, exclude: [{paths: db.env}]}]",
		"a constraint":          mergesPatches + "components: [{match: DB, constraint: <1.0.1}]",
		"a lower level":         "pullRequests: {autoMerge: digest}",
	} {
		t.Run(name, func(t *testing.T) {
			s := mergingPull(t)
			s.breakRegistry("db")
			s.run()
			s.equal("auto-merge after a failed lookup", fmt.Sprint(s.AutoMerge(1)), "true")
			s.Commit("main", "Stop db", map[string]string{".bumper.yaml": rules})
			s.run("--dry-run")
			s.equal("auto-merge after a dry run", fmt.Sprint(s.AutoMerge(1)), "true")
			s.contains(fmt.Sprint(s.run().Results), "auto-merge is off, since")
			s.equal("auto-merge", fmt.Sprint(s.AutoMerge(1)), "false")
		})
	}
}

func TestPRRulesEndAutoMergeOfWhatIsLeftAlone(t *testing.T) {
	for name, leave := range map[string]func(*scene) []string{
		"another component's run": func(*scene) []string { return []string{"--only", "log"} },
		"a replaced description":  func(s *scene) []string { s.Edit(1, "", "Mine now."); return nil },
		"a person's commit": func(s *scene) []string {
			s.Commit(s.pull(1).Head, "By hand", map[string]string{"notes.txt": "Tested.\n"})
			return nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := mergingPull(t)
			args := leave(s)
			s.run(args...)
			s.equal("auto-merge", fmt.Sprint(s.AutoMerge(1)), "true")
			s.Commit("main", "Ignore db", map[string]string{".bumper.yaml": mergesPatches + "components: [{match: db, ignore: true}]"})
			s.run(args...)
			s.equal("auto-merge of what is ignored", fmt.Sprint(s.AutoMerge(1)), "false")
		})
	}
}

func TestPRAutoMergeReturnsWhenTheRuleGoes(t *testing.T) {
	s := mergingPull(t)
	s.Commit("main", "Exclude db", map[string]string{".bumper.yaml": mergesPatches + "exclude: [db.yaml, db.env]"})
	s.sync("left db:1.0.1")
	s.idle("left db:1.0.1")
	s.Commit("main", "Include db", map[string]string{".bumper.yaml": mergesPatches})
	s.sync("updated db:1.0.1")
	s.equal("auto-merge", fmt.Sprint(s.AutoMerge(1)), "true")
}
