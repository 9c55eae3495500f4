package reconcile

import (
	"testing"

	"github.com/bumper/bumper/tracker/pulls/internal/marker"
)

func TestOldTagsShareAPullRequest(t *testing.T) {
	older := func(tweaks ...tweak) Candidate { return bump("db 2.0.0 2.2.0", append(tweaks, line("2.0"))...) }
	newer := func(tweaks ...tweak) Candidate { return bump("db 2.1.3 2.2.0", append(tweaks, line("2.1"))...) }
	weekly := func(s *Candidate) {
		if err := s.bump.Rule.Schedule.UnmarshalText([]byte("0 6 * * mon")); err != nil {
			t.Fatal(err)
		}
	}
	const apart = "opened db:2.2.0\nopened db:2.2.0"
	runCases(t, []reconcileCase{
		{"one version", func(w *world) { w.wants(older(), newer()) }, "opened db:2.2.0 db:2.2.0"},
		{"two versions", func(w *world) { w.wants(bump("db 2.0.0 2.0.5", line("2.0")), newer()) }, "opened db:2.0.5\nopened db:2.2.0"},
		{"parts", func(w *world) { w.wants(older(part("test")), newer(part("live"))) }, apart},
		{"flavours", func(w *world) { w.wants(older(flavour("slim")), newer()) }, apart},
		{"schedules", func(w *world) { w.wants(older(weekly), newer()) }, apart},
		{"groups", func(w *world) { w.wants(older(inGroup("g")), newer()) }, apart},
		{"through a lockstep set", func(w *world) {
			w.wants(bump("api 2.1.0 2.2.0"), older(), newer(alongWith("a.io/api")))
		}, "opened api:2.2.0 db:2.2.0 db:2.2.0"},
		{"two are open", func(w *world) { w.had(open, older()); w.had(open, newer()); w.wants(older(), newer()) },
			"closed #2: db moves in another pull request\nupdated #1 db:2.2.0 db:2.2.0"},
		{"the second is open", func(w *world) { w.had(open, newer()); w.wants(older(), newer()) }, "updated #1 db:2.2.0 db:2.2.0"},
		{"and then all is quiet", func(w *world) { w.had(open, older(), newer()); w.wants(older(), newer()) }, "unchanged #1 db:2.2.0 db:2.2.0"},
		{"one was declined", func(w *world) { w.had(closed, older()); w.wants(older(), newer()) },
			"opened db:2.2.0\ndeclined #1 db:2.2.0: closed without merging"},
		{"both were declined", func(w *world) { w.had(closed, older(), newer()); w.wants(older(), newer()) },
			"declined #1 db:2.2.0: closed without merging\ndeclined #1 db:2.2.0: closed without merging"},
		{"a person works on one", func(w *world) {
			w.Heads[w.had(open, older()).Branch] = Head{Commit: "theirs"}
			w.wants(older(), newer())
		},
			"left #1: its branch has someone else's commit\nopened db:2.2.0"},
	})

	on := marker.Target{Base: "main"}
	o := Gather(on, []Candidate{older(), newer()})[0]
	if members := o.ProposedBy("Bump db from 2.1.3 to 2.2.0", "", ""); !o.HadBranch(newer().ownBranch(on)) || len(members) != 1 || members[0].From != "2.1.3" {
		t.Errorf("a decline without a marker is taken for one of %v", members)
	}
}
