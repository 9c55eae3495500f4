package reconcile

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/bumper/bumper/tracker/model"

	"github.com/google/go-cmp/cmp"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
)

const open, closed, merged = forge.Open, forge.Closed, forge.Merged

type tweak func(*Candidate)

func inGroup(name string) tweak { return func(s *Candidate) { s.group = name } }
func line(name string) tweak    { return func(s *Candidate) { s.bump.Keys[0].Line = name } }
func part(name string) tweak    { return func(s *Candidate) { s.bump.Keys[0].Part = name } }
func flavour(name string) tweak { return func(s *Candidate) { s.bump.Keys[0].Flavour = name } }
func relocating(s *Candidate)   { s.bump.Relocates = true }
func alongWith(image string) tweak {
	return func(s *Candidate) { s.bump.Keys = append(s.bump.Keys, model.Key{Upstream: image}) }
}

func inFiles(count int) tweak {
	return func(s *Candidate) {
		for i := range count {
			s.bump.Pins = append(s.bump.Pins, manifests.Pin{File: fmt.Sprintf("more/%02d.yaml", i)})
		}
	}
}

func movingTo(name string) tweak {
	return func(s *Candidate) { s.bump.Relocates, s.bump.Upstreams = true, []model.BumpedUpstream{{NewName: name}} }
}

func digest(value string) tweak {
	return func(s *Candidate) {
		s.bump.Upstreams = make([]model.BumpedUpstream, 1)
		s.bump.Upstreams[0].To.Digest = value
	}
}

// bump reads "NAME FROM TO", with tags of three numbers.
func bump(text string, tweaks ...tweak) Candidate {
	words := strings.Fields(text)
	name, from, to := words[0], words[1], words[2]
	level := version.Digest
	for i, l := range []version.Level{version.Major, version.Minor, version.Patch} {
		if strings.Split(from, ".")[i] != strings.Split(to, ".")[i] {
			level = max(level, l)
		}
	}
	s := Candidate{bump: model.Bump{
		Name: name, From: from, To: to, Level: level,
		Keys: []model.Key{{Upstream: "a.io/" + name}}, Pins: []manifests.Pin{{File: "apps/" + name + ".yaml"}},
	}}
	for _, apply := range tweaks {
		apply(&s)
	}
	s.Member, s.Track = marker.MemberOf(s.bump), marker.TrackOf(s.bump)
	s.Change.Edits = []manifests.Edit{{File: s.Files[0], Offset: 8, Old: from, New: to}}
	return s
}

// world is a base branch and a forge, as reconcile sees them.
type world struct {
	Wanted
	Shown
}

func newWorld() *world {
	return &world{Wanted{Target: marker.Target{Base: "main"}, Asked: map[string]bool{}}, Shown{Heads: map[string]Head{}}}
}

// alter changes the tip of the first pull request's branch.
func (w *world) alter(change func(*Head)) {
	tip := w.Heads[w.Pulls[0].Branch]
	change(&tip)
	w.Heads[w.Pulls[0].Branch] = tip
}

// had adds the pull request that an earlier run made for the steps.
func (w *world) had(state forge.State, steps ...Candidate) *Pull {
	o := Gather(w.Target, steps)[0]
	number := len(w.Pulls) + 1
	mark := marker.Marker{
		Base: w.Base, Branch: o.branch, Track: o.Track, Group: o.Group, Members: o.Members(),
		Commit: fmt.Sprint("commit", number), Text: o.fingerprintText(""),
	}
	w.Pulls = append(w.Pulls, Pull{Number: number, State: state, Base: w.Base, Branch: o.branch, Body: marker.Body{Marker: mark}})
	w.Heads[o.branch] = Head{Commit: mark.Commit, Sealed: mark.Commit, Edits: o.fingerprintEdits("")}
	return &w.Pulls[number-1]
}

func (w *world) wants(steps ...Candidate) {
	w.Steps = steps
	for _, s := range steps {
		w.finds(s, model.Outdated)
	}
}

func (w *world) finds(s Candidate, status model.Status) *model.Component {
	c := model.Component{Name: s.Name, Keys: s.Keys, Current: s.From, Pins: s.bump.Pins, Status: status, Reason: "why"}
	w.Scope.Components = append(w.Scope.Components, c)
	return &w.Scope.Components[len(w.Scope.Components)-1]
}

func (a Action) String() string {
	words := []string{string(a.Outcome)}
	if a.Pull.Number != 0 {
		words = append(words, fmt.Sprint("#", a.Pull.Number))
	}
	if a.Offer != nil {
		words = append(words, lists.Map(a.Offer.Steps, func(s Candidate) string { return s.Name + ":" + s.To })...)
	}
	for word, applies := range map[string]bool{
		"[commit]": a.Verb == Update && a.Rebuild && !a.Reword, "[text]": a.Verb == Update && a.Reword && !a.Rebuild,
		"[asked]": a.Asked, "[other branch]": a.Verb == Create && a.Branch != a.Offer.branch,
		"[branch stays]": a.Verb == Retire && a.Head.Commit == "",
	} {
		if applies {
			words = append(words, word)
		}
	}
	return strings.TrimSuffix(strings.Join(words, " ")+": "+a.Reason, ": ")
}

type reconcileCase struct {
	name  string
	given func(*world)
	want  string // actions, one a line
}

func runCases(t *testing.T, cases []reconcileCase) {
	t.Helper()
	for _, test := range cases {
		t.Run(test.name, func(t *testing.T) {
			w := newWorld()
			test.given(w)
			got := strings.Join(lists.Map(Actions(w.Wanted, w.Shown), Action.String), "\n")
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestReconcileOpenPullRequests(t *testing.T) {
	etcd, later, dns := bump("etcd 1.0.0 1.0.1"), bump("etcd 1.0.0 1.1.0"), bump("dns 2.0.0 2.0.1")
	etcdInGroup, dnsInGroup := bump("etcd 1.0.0 1.0.1", inGroup("g")), bump("dns 2.0.0 2.0.1", inGroup("g"))
	runCases(t, []reconcileCase{
		{"one each, and a major apart", func(w *world) { w.wants(etcd, bump("etcd 1.0.0 2.0.0"), dns) },
			"opened etcd:1.0.1\nopened etcd:2.0.0\nopened dns:2.0.1"},
		{"a group shares one", func(w *world) { w.wants(etcdInGroup, dnsInGroup) }, "opened etcd:1.0.1 dns:2.0.1"},
		{"moves share one", func(w *world) {
			w.wants(bump("etcd 1.0.0 1.0.0", relocating, inGroup("g")), bump("dns 2.0.0 2.0.1", relocating))
		}, "opened etcd:1.0.0 dns:2.0.1"},
		{"nothing changed", func(w *world) { w.had(open, etcd); w.wants(etcd) }, "unchanged #1 etcd:1.0.1"},
		{"a newer tag", func(w *world) { w.had(open, etcd); w.wants(later) }, "updated #1 etcd:1.1.0"},
		{"another template", func(w *world) { w.had(open, etcd); w.wants(etcd); w.Settings = "x" }, "updated #1 etcd:1.0.1 [text]"},
		{"the base moved on", func(w *world) { w.had(open, etcd); w.wants(etcd); w.Tip = "later" }, "unchanged #1 etcd:1.0.1"},
		{"a conflict", func(w *world) { w.had(open, etcd); w.wants(etcd); w.alter(func(h *Head) { h.Conflicts = true }) },
			"updated #1 etcd:1.0.1 [commit]: rebased on a conflict"},
		{"killed after the push", func(w *world) {
			w.had(open, etcd)
			w.wants(later)
			w.alter(func(h *Head) { h.Commit, h.Edits = "new", (&Offer{Steps: w.Steps}).fingerprintEdits("") })
		}, "updated #1 etcd:1.1.0 [text]"},
		{"a local branch", func(w *world) { w.had(open, etcd); w.wants(etcd); w.Pulls, w.Local = nil, true }, "unchanged etcd:1.0.1"},
		{"rebase on request", func(w *world) { w.had(open, etcd).Body.Rebase = true; w.wants(etcd); w.Tip = "later" }, "updated #1 etcd:1.0.1: rebased on request"},
		{"killed before the labels", func(w *world) { w.had(open, etcd).Body.Marker.Pending.Labels = []string{"x"}; w.wants(etcd) },
			"updated #1 etcd:1.0.1: completed what an earlier run began"},
		{"someone's commit", func(w *world) { w.Heads[w.had(open, etcd).Branch] = Head{Commit: "theirs"}; w.wants(later) },
			"left #1: its branch has someone else's commit"},
		{"someone's local branch", func(w *world) {
			w.Heads[w.had(open, etcd).Branch] = Head{Commit: "theirs"}
			w.wants(etcd)
			w.Pulls, w.Local = nil, true
		}, "left etcd:1.0.1: its branch has someone else's commit"},
		{"someone's commit under an old pull request", func(w *world) { w.Heads[w.had(closed, etcd).Branch] = Head{Commit: "theirs"}; w.wants(later) },
			"opened etcd:1.1.0 [other branch]"},
		{"marker deleted", func(w *world) {
			p := w.had(open, etcd)
			p.Body, p.Unreadable = marker.Body{}, marker.ErrNoMarker
			w.wants(later)
		},
			"left #1: its description has lost bumper's marker"},
		{"retargeted", func(w *world) { w.had(open, etcd).Base = "next"; w.wants(later) }, "left #1: someone changed its base to next"},
		{"a lockstep set grows", func(w *world) { w.had(open, etcd); w.wants(bump("etcd 1.0.0 1.0.1", alongWith("a.io/arm"))) },
			"unchanged #1 etcd:1.0.1"},
		{"a second line appears", func(w *world) {
			w.had(open, dns)
			w.wants(bump("dns 1.8.0 1.8.5", line("1.8")), bump("dns 2.0.0 2.0.1", line("2.0")))
		}, "opened dns:1.8.5\nunchanged #1 dns:2.0.1"},
		{"a group is formed", func(w *world) { w.had(open, etcd); w.wants(etcdInGroup, dnsInGroup) },
			"closed #1: etcd moves in another pull request\nopened etcd:1.0.1 dns:2.0.1"},
		{"a group keeps a member whose lookup failed", func(w *world) {
			w.had(open, etcdInGroup, dnsInGroup)
			w.wants(etcdInGroup)
			w.finds(dnsInGroup, model.Failed)
		}, "left #1: dns could not be checked in this run"},
		{"no second one beside someone's work", func(w *world) {
			w.Heads[w.had(open, etcd).Branch] = Head{Commit: "theirs"}
			w.wants(etcdInGroup, dnsInGroup)
		}, "left #1: its branch has someone else's commit\nopened dns:2.0.1"},
		{"a failed lookup splits a lockstep set", func(w *world) {
			w.had(open, bump("etcd 1.0.0 1.0.1", alongWith("a.io/b"), alongWith("a.io/c")))
			w.wants(etcd, bump("c 1.0.0 1.0.1"))
			w.finds(bump("b 1.0.0 1.0.1"), model.Failed).Pins = etcd.bump.Pins
		}, "left #1: etcd could not be checked in this run"},
		{"a path hides more files than the marker lists", func(w *world) {
			w.had(open, bump("etcd 1.0.0 1.0.1", inFiles(30)))
			w.wants(bump("etcd 1.0.0 1.0.1", inFiles(25)))
			w.Scope.ByPath = true
		}, "left #1: some files of etcd were not read in this run"},
		{"a lower --level does not step back", func(w *world) { w.had(open, later); w.wants(etcd); w.Scope.Level = version.Patch },
			"left #1: this run proposes nothing above patch level"},
		{"two from one branch", func(w *world) { w.had(open, etcd); w.had(open, etcd); w.Pulls[0].Body = w.Pulls[1].Body; w.wants(etcd) },
			"closed #2 [branch stays]: etcd moves in another pull request\nunchanged #1 etcd:1.0.1"},
	})
}

func TestReconcileDeclines(t *testing.T) {
	const refused = ": closed without merging"
	after := func(state forge.State, had Candidate, wants ...Candidate) func(*world) {
		return func(w *world) { w.had(state, had); w.wants(wants...) }
	}
	etcd := bump("etcd 1.0.0 1.0.9")
	runCases(t, []reconcileCase{
		{"that version", after(closed, etcd, etcd), "declined #1 etcd:1.0.9" + refused},
		{"one below", after(closed, etcd, bump("etcd 1.0.0 1.0.8")), "declined #1 etcd:1.0.8" + refused},
		{"a later one", after(closed, etcd, bump("etcd 1.0.0 1.0.10")), "opened etcd:1.0.10 [other branch]"},
		{"another flavour", after(closed, etcd, bump("etcd 1.0.0 1.0.9", flavour("alpine"))), "opened etcd:1.0.9"},
		{"a major leaves fixes alone", after(closed, bump("etcd 1.0.0 2.0.0"), etcd, bump("etcd 1.0.0 2.0.0")),
			"opened etcd:1.0.9\ndeclined #1 etcd:2.0.0" + refused},
		{"inside a new group", after(closed, etcd, bump("etcd 1.0.0 1.0.9", inGroup("g")), bump("dns 2.0.0 2.0.1", inGroup("g"))),
			"opened dns:2.0.1\ndeclined #1 etcd:1.0.9" + refused},
		{"out of an old group", after(closed, bump("etcd 1.0.0 1.0.9", inGroup("g")), etcd), "declined #1 etcd:1.0.9" + refused},
		{"by way of a move", after(closed, etcd, bump("etcd 1.0.0 1.0.9", relocating)), "declined #1 etcd:1.0.9" + refused},
		{"a move alone", after(closed, etcd, bump("etcd 1.0.0 1.0.0", relocating)), "opened etcd:1.0.0"},
		{"a refused move", after(closed, bump("etcd 1.0.0 1.0.0", relocating), bump("etcd 1.0.0 1.0.0", relocating)), "declined #1 etcd:1.0.0" + refused},
		{"a refused move is no refused tag", after(closed, bump("etcd 1.0.0 1.0.9", relocating), etcd), "opened etcd:1.0.9"},
		{"a second move", after(merged, bump("etcd 1.0.0 1.0.0", movingTo("b.io/etcd")), bump("etcd 1.0.0 1.0.0", movingTo("b.io/db/etcd"))), "opened etcd:1.0.0"},
		{"only on its own line", after(closed, bump("dns 2.3.0 2.3.1"), bump("dns 1.8.0 1.8.5", line("1")), bump("dns 2.3.0 2.3.1", line("2"))),
			"opened dns:1.8.5\ndeclined #1 dns:2.3.1" + refused},
		{"when the other line is gone", after(closed, bump("etcd 1.0.0 1.0.9", line("1.0")), etcd), "declined #1 etcd:1.0.9" + refused},
		{"on every part after a split", after(closed, etcd, bump("etcd 1.0.0 1.0.9", part("prod"))), "declined #1 etcd:1.0.9" + refused},
		{"the same digest", after(closed, bump("etcd 1.0.0 1.0.0", digest("a")), bump("etcd 1.0.0 1.0.0", digest("a"))), "declined #1 etcd:1.0.0" + refused},
		{"another digest", after(closed, bump("etcd 1.0.0 1.0.0", digest("a")), bump("etcd 1.0.0 1.0.0", digest("b"))), "opened etcd:1.0.0"},
		{"reverted", after(merged, etcd, etcd), "declined #1 etcd:1.0.9: merged, then reverted"},
		{"a digest after a merge", after(merged, etcd, bump("etcd 1.0.9 1.0.9", digest("a"))), "opened etcd:1.0.9"},
		{"production after staging", after(merged, bump("etcd 1.0.0 1.0.9", part("staging")), bump("etcd 1.0.0 1.0.9", part("prod"))), "opened etcd:1.0.9"},
		{"the rest after staging", after(merged, bump("etcd 1.0.0 1.0.9", part("staging")), etcd), "opened etcd:1.0.9"},
		{"a new pin of the old version", func(w *world) {
			w.had(merged, etcd).Body.Marker.Members[0].Files = []string{"elsewhere.yaml"}
			w.wants(bump("etcd 1.0.0 1.0.9", line("1.0.0")))
		}, "opened etcd:1.0.9"},
		{"reverted in one file", after(merged, etcd, bump("etcd 1.0.0 1.0.9", line("1.0.0"))), "declined #1 etcd:1.0.9: merged, then reverted"},
		{"closed by bumper", func(w *world) { w.had(closed, etcd).Body.Marker.Obsolete = true; w.wants(etcd) }, "opened etcd:1.0.9"},
		{"asked for again", func(w *world) { w.Asked[w.had(closed, etcd).Branch] = true; w.wants(etcd) }, "opened etcd:1.0.9 [asked]"},
		{"open again", func(w *world) { w.had(closed, etcd); w.had(open, etcd); w.wants(etcd) }, "unchanged #2 etcd:1.0.9"},
		{"no step back onto it", func(w *world) { w.had(closed, etcd); w.had(open, bump("etcd 1.0.0 1.1.0")); w.wants(etcd) },
			"closed #2: etcd 1.1.0 is no longer proposed\ndeclined #1 etcd:1.0.9" + refused},
	})
}

func TestReconcileClosesOnlyOnEvidence(t *testing.T) {
	etcd := bump("etcd 1.0.0 1.0.1")
	const unread = "left #1: apps/etcd.yaml was not read in this run"
	cases := []reconcileCase{
		{"bumped by hand", func(w *world) { w.finds(bump("etcd 1.0.2 1.0.2"), model.Current) }, "closed #1: etcd is at 1.0.2 now"},
		{"removed", func(*world) {}, "closed #1: etcd is no longer pinned"},
		{"held", func(w *world) { w.finds(etcd, model.Held) }, "closed #1: etcd is held (why)"},
		{"tag withdrawn", func(w *world) { w.finds(etcd, model.Current) }, "closed #1: etcd 1.0.1 is no longer proposed"},
		{"lookup failed", func(w *world) { w.finds(etcd, model.Failed) }, "left #1: etcd could not be checked in this run"},
		{"hidden by name", func(w *world) { w.Scope.Partial = true }, "left #1: etcd was not looked at in this run"},
		{"hidden by path", func(w *world) { w.Scope.ByPath = true }, unread},
		{"excluded", func(w *world) { w.Scope.Config.Exclude = []string{"apps"} }, unread},
		{"unreadable", func(w *world) { w.Scope.Problems = []manifests.Problem{{File: "apps/etcd.yaml"}} }, unread},
		{"another file unreadable", func(w *world) { w.Scope.Problems = []manifests.Problem{{File: "x.yaml"}} }, "closed #1: etcd is no longer pinned"},
		{"unresolved", func(w *world) {
			w.Scope.Pins = []manifests.Pin{{File: "apps/etcd.yaml", Upstream: "$REGISTRY/etcd", Unresolved: "why"}}
		}, unread},
		{"an urgent fix", func(w *world) {
			w.finds(etcd, model.Current).PassedOver = []model.PassedOver{{Tag: "1.0.1", Until: time.Unix(1, 0)}}
		}, "left #1: 1.0.1 was proposed ahead of the minimum age"},
		{"someone's commit", func(w *world) { w.Heads[w.Pulls[0].Branch] = Head{Commit: "theirs"} }, "left #1: its branch has someone else's commit"},
		{"reopened", func(w *world) { w.Pulls[0].Body.Marker.Obsolete = true }, "left #1: someone reopened it"},
		{"killed after closing", func(w *world) { w.Pulls[0].State, w.Pulls[0].Body.Marker.Obsolete = closed, true }, "closed #1: deleted a branch that an earlier run left"},
		{"a move that this run does not make", func(w *world) {
			w.Pulls[0].Body.Marker.Track = marker.MovesTrack
			w.finds(etcd, model.Current).Stranded = &model.Stranded{}
		}, "left #1: this run does not move etcd"},
	}
	for i, test := range slices.Clone(cases) {
		cases[i].given = func(w *world) { w.had(open, etcd); test.given(w) }
	}
	runCases(t, cases)
}

// A change of these values would push to, or rewrite, every open pull request.
func TestFingerprintsFormat1(t *testing.T) {
	recipe, settings := marker.FingerprintSettings(config.Default().PullRequests, fstest.MapFS{}, "")
	steps := []Candidate{bump("etcd 1.0.0 1.0.1"), bump("dns 2.0.0 2.0.1", digest("a"))}
	o := &Offer{Steps: steps}
	if got := o.fingerprintEdits(recipe) + " " + o.fingerprintText(settings); got != "11da95bf1cfb58ca 465a4084cebdd51b" {
		t.Errorf("got %s", got)
	}
}
