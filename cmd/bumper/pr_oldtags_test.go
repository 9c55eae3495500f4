//go:build unix

package main

import "testing"

func TestPRJoinsOldTagsUnlessOneIsHeld(t *testing.T) {
	s := onStandIn(t, map[string]string{".bumper.yaml": "holds: [{component: db-1.1}]\n", "a.yaml": pod("db:1.0.0"), "b.yaml": pod("db:1.1.3")})
	s.publish("db:1.1.3", "db:1.2.0")
	s.sync("opened db-1.0:1.2.0")
	s.Commit("main", "Lift the hold", map[string]string{".bumper.yaml": "version: 1\n"})
	s.sync("updated db-1.0:1.2.0 db-1.1:1.2.0")
	s.idle("unchanged db-1.0:1.2.0 db-1.1:1.2.0")
	s.equal("title", s.pull(1).Title, "Bump db from 1.0.0 and 1.1.3 to 1.2.0")
	s.contains(s.pull(1).Body, "git revert", "a version of this component again")
	s.Merge(1)
	s.equal("the pins", s.File("main", "a.yaml")+s.File("main", "b.yaml"), pod("db:1.2.0")+pod("db:1.2.0"))
	s.idle("")
}
