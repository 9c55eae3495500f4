//go:build unix

package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestPROpensWhatIsKeptUpFirst(t *testing.T) {
	files := cluster("", "idle")
	for _, name := range []string{"once", "often", "synced", "undone"} {
		files[name+".yaml"] = pod(name + ":0.9.0")
	}
	for i := range 5 {
		files[fmt.Sprint("more", i, ".yaml")] = pod("many:1.0.0")
	}
	s := onStandIn(t, files)
	for name, tags := range map[string]string{"once": "1.0.0", "often": "0.9.1 0.9.2 1.0.0", "undone": "1.0.1 1.0.0"} {
		for tag := range strings.FieldsSeq(tags) {
			s.Commit("main", "Bump "+name, map[string]string{name + ".yaml": pod(name + ":" + tag)})
		}
	}
	copies := map[string]string{"synced.yaml": pod("synced:1.0.0"), "added.yaml": pod("added:1.0.0")}
	for i := range 40 {
		copies[fmt.Sprint("copy/", i, ".txt")] = "text\n"
	}
	s.Commit("main", "Sync", copies)
	s.publish("added:1.0.1", "idle:1.0.1", "many:1.0.1", "often:1.1.0", "once:1.0.1", "synced:1.0.1", "undone:1.0.2")
	s.sync("opened often:1.1.0, opened once:1.0.1, waiting idle:1.0.1, waiting many:1.0.1, waiting undone:1.0.2, waiting added:1.0.1, waiting synced:1.0.1", "--dry-run", "--limit", "2")
}

func TestPRPassesOverWhatPeopleRolledBack(t *testing.T) {
	s := onStandIn(t, cluster("", "db", "web"))
	s.Commit("main", "Bump db", map[string]string{"db.yaml": pod("db:1.1.0")})
	s.Commit("main", "Go back", map[string]string{"db.yaml": pod("db:1.0.0")})
	s.publish("db:1.1.0", "web:1.0.1")
	s.sync("opened web:1.0.1")
	s.publish("db:1.0.1")
	s.sync("unchanged web:1.0.1, opened db:1.0.1")
	s.idle("unchanged db:1.0.1, unchanged web:1.0.1")
	s.publish("db:1.1.1")
	s.sync("updated db:1.1.1, unchanged web:1.0.1")
}

func TestPRLeavesWhatAPlaceholderOnceAnswered(t *testing.T) {
	s := onStandIn(t, cluster("pullRequests: {dashboard: true}", "db"))
	s.publish("db:1.0.1")
	s.sync("opened db:1.0.1")
	s.breakRegistry("/db/")
	s.sync("left db:1.0.1")
	s.contains(s.Issues()[0].Body, "### Never proposed", "placeholder", "To overrule")
}

func TestPRPutsAnUnfinishedCommitBehindItsEquals(t *testing.T) {
	files := cluster("", "db", "web")
	files["all.yaml"] = "# Code generated from db.yaml. DO NOT EDIT.\n"
	s := onStandIn(t, files)
	s.publish("db:1.0.1", "web:1.0.1")
	s.sync("opened web:1.0.1, waiting db:1.0.1", "--limit", "1")
	s.idle("unchanged web:1.0.1, waiting db:1.0.1", "--limit", "1")
}
