package tracker

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/git"
)

// commitStates makes a repository with these trees, newest first.
func commitStates(t *testing.T, states ...files) *git.History {
	t.Helper()
	var stream strings.Builder
	for _, state := range slices.Backward(states) {
		stream.WriteString("commit refs/heads/main\ncommitter a <a@example.com> 1 +0000\ndata 0\ndeleteall\n")
		for name, text := range state {
			fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", name, len(text), text)
		}
	}
	dir := t.TempDir()
	load := exec.CommandContext(t.Context(), "git", "-C", dir, "fast-import", "--quiet")
	load.Stdin = strings.NewReader(stream.String())
	if err := errors.Join(exec.CommandContext(t.Context(), "git", "init", "--quiet", "--bare", dir).Run(), load.Run()); err != nil {
		t.Fatal(err)
	}
	repo, err := git.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	tip, err := repo.Resolve(t.Context(), "main")
	if err != nil {
		t.Fatal(err)
	}
	return &git.History{Repo: repo, Tip: tip}
}

func TestRollback(t *testing.T) {
	at := func(images ...string) files { return files{"a.yaml": pod(images...)} }
	for _, test := range []struct {
		name, component, to string
		states              []files // the work tree first
		want, says          string
	}{
		{
			name: "past other commits", component: "mail", want: pod("a.io/mail:1.1", "a.io/web:5"),
			states: []files{at("a.io/mail:1.2", "a.io/web:5"), at("a.io/mail:1.2", "a.io/web:4"), at("a.io/mail:1.2"), at("a.io/mail:1.1"), at("a.io/mail:1.0")},
		}, {
			name: "through a rename", component: "mail", want: pod("a.io/mail:1.1"),
			states: []files{at("a.io/mail:1.2"), {"b.yaml": pod("a.io/mail:1.2")}, {"b.yaml": pod("a.io/mail:1.1")}},
		}, {
			name: "the line that changed last, by its old name", component: "mail-1.1", want: pod("a.io/mail:1.1", "a.io/mail:1.0"),
			states: []files{at("a.io/mail:1.2", "a.io/mail:1.0"), at("a.io/mail:1.1", "a.io/mail:1.0"), at("a.io/mail:1.1", "a.io/mail:0.9")},
		}, {
			name: "not a pin that was there all along", component: "mail", want: pod("a.io/mail:1.0", "a.io/mail:1.2"), says: "a.yaml:6 stays at 1.2",
			states: []files{at("a.io/mail:1.2", "a.io/mail:1.2"), at("a.io/mail:1.0", "a.io/mail:1.2")},
		}, {
			name: "but one that only moved sooner", component: "mail", want: pod("a.io/mail:1.0", "a.io/mail:1.0"),
			states: []files{at("a.io/mail:1.2", "a.io/mail:1.2"), at("a.io/mail:1.0", "a.io/mail:1.2"), at("a.io/mail:1.0", "a.io/mail:1.0")},
		}, {
			name: "not to a held version", component: "mail", want: pod("a.io/mail:1.0"),
			states: []files{at("a.io/mail:1.1").configured("holds: [{component: mail, tag: 1.2}]"), at("a.io/mail:1.2"), at("a.io/mail:1.1"), at("a.io/mail:1.0")},
		}, {
			name: "the digest of an older tag", component: "mail", to: "1.0", want: pod("a.io/mail:1.0@" + digestA),
			states: []files{at("a.io/mail:1.2@" + digestB), at("a.io/mail:1.1@" + digestB), at("a.io/mail:1.0@" + digestA)},
		}, {
			name: "the digest of one pin of two", component: "mail", want: pod("a.io/mail:1.0@"+digestA, "a.io/mail:1.0"),
			states: []files{at("a.io/mail:1.2@"+digestB, "a.io/mail:1.2"), at("a.io/mail:1.0@"+digestA, "a.io/mail:1.0")},
		}, {
			name: "by another name of Docker Hub", component: "Registry.Hub.Docker.com/library/redis", want: pod("redis:7.0"),
			states: []files{at("redis:7.2"), at("redis:7.0")},
		}, {
			name: "not forwards", component: "mail", to: "1.3", says: "use `bumper set`", states: []files{at("a.io/mail:1.2")},
		}, {
			name: "no far-fetched suggestion", component: "etcd", says: "\"etcd\": `bumper check`", states: []files{at("a.io/mail:1.2")},
		}, {
			name: "a refreshed digest", component: "mail", want: pod("a.io/mail:1.0@" + digestA),
			states: []files{at("a.io/mail:1.0@" + digestB), at("a.io/mail:1.0@" + digestA)},
		}, {
			name: "a move", component: "coredns", want: pod("k8s.gcr.io/coredns:1.7.0"),
			states: []files{at("registry.k8s.io/coredns/coredns:v1.7.0"), at("k8s.gcr.io/coredns:1.7.0")},
		},
		{name: "a tag that history lacks", component: "etcd", to: "3.1.11", states: []files{at("a.io/etcd:3.2.16")}, want: pod("a.io/etcd:3.1.11"), says: "unsafe"},
		{name: "no earlier version", component: "mail", states: []files{at("a.io/mail:1.0"), {}}, says: "name one with --to"},
		{name: "nowhere to go", component: "mail", to: "1.0", states: []files{at("a.io/mail:1.0")}, says: "at 1.0 already"},
	} {
		t.Run(test.name, func(t *testing.T) {
			past := commitStates(t, test.states...)
			plan := mustScan(t, test.states[0], Options{History: past.Read})
			back, err := plan.Rollback(t.Context(), RollbackRequest{Name: test.component, To: test.to, Repo: past.Repo})
			if test.want == "" {
				expectText(t, err, test.says)
				return
			} else if err != nil {
				t.Fatal(err)
			}
			expect(t, applied(t, test.states[0], plan, back.Bumps)["a.yaml"], test.want)
			expectText(t, back.Bumps[0].Cautions, test.says)
		})
	}
}

func TestWhatWasRolledBackIsNotProposedAgain(t *testing.T) {
	tree := files{"a.yaml": pod("a.io/mail:1.0.2")}.configured("# ours\nlevel: patch\n")
	plan := mustScan(t, tree, Options{})
	back, err := plan.Rollback(t.Context(), RollbackRequest{Name: "mail", To: "1.0.0", Reason: "loses mail"})
	if err != nil {
		t.Fatal(err)
	}
	tree = applied(t, tree, plan, back.Bumps).configured(string(back.Config.New))
	expectText(t, tree[config.FileName], "# ours\nlevel: patch\nholds:\n")

	options, _ := catalog{"a.io/mail": "1.0.0 1.0.1 1.0.2"}.serve(t)
	held := mustCheck(t, tree, options).Components[0]
	expect(t, []string{string(held.Status), held.Reason}, []string{"held", "held: loses mail"})
	options, _ = catalog{"a.io/mail": "1.0.0 1.0.1 1.0.2 1.0.3"}.serve(t)
	expect(t, mustCheck(t, tree, options).Bumps()[0].To, "1.0.3")
}
