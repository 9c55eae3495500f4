package marker

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bumper/bumper/tracker/model"

	"github.com/google/go-cmp/cmp"

	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
)

// golden compares with a stored format, which must never change.
func golden(t *testing.T, name, got string) {
	t.Helper()
	want, err := os.ReadFile(filepath.Join("testdata", name))
	if diff := cmp.Diff(JoinLines(SplitLines(string(want))), strings.Trim(got, "\n")); err != nil || diff != "" {
		t.Errorf("%s: %v (-want +got):\n%s", name, err, diff)
	}
}

const sampleBranch = "bumper/main/etcd-0123abcd"

func sampleBody() Body {
	return Body{Marker: Marker{
		Format: Format, Base: "main", Dir: "prod/", Branch: sampleBranch, Track: MajorTrack, Group: "storage",
		Members: []Member{{
			Name: "etcd", From: "3.1.12", To: "4.0.0", Level: version.Major, Content: "00ff", Home: "a.io/b", Files: []string{"a --> b.yaml"}, More: 2,
			Keys: []model.Key{{Upstream: "registry.k8s.io/etcd", Flavour: "alpine", Line: "3.1", Part: "staging"}},
		}},
		Default: true, Level: version.Major, Commit: "c0", Text: "t0", Title: "Bump etcd",
		Given:   Extras{Labels: []string{"bumper"}, AutoMerge: true},
		Pending: Extras{Reviewers: []string{"reviewer"}}, Obsolete: true,
	}}.WithText("Moves etcd.\n\n- [ ] Backed up\n")
}

func TestMarkerFormat1(t *testing.T) {
	want := sampleBody()
	golden(t, "body-1.md", want.String()+"\n")
	got, err := ParseBody(want.String(), sampleBranch)
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(Body{})); err != nil || diff != "" {
		t.Errorf("error %v, difference:\n%s", err, diff)
	}
}

func TestPeoplesTextOutlivesARewrite(t *testing.T) {
	const note = "Wait for the freeze."
	_, pasted, _ := strings.Cut(strings.ReplaceAll(sampleBody().String(), sampleBranch, "bumper/main/other-1"), markerPrefix)
	for name, edit := range map[string]func(string) string{
		"above":            func(s string) string { return note + "\n" + s },
		"below":            func(s string) string { return s + "\n\n" + note },
		"after the marker": func(s string) string { return s + note },
		"within":           func(s string) string { return strings.Replace(s, "Moves etcd.", "Moves etcd.\n"+note, 1) },
		"within, no begin": func(s string) string { return strings.Replace(s, beginLine, note, 1) },
		"box ticked":       func(s string) string { return strings.Replace(s, "[ ] Backed", "[x] Backed", 1) + "\n" + note },
		"pasted marker":    func(s string) string { return note + "\n" + markerPrefix + pasted + "\n" + s },
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			raw := strings.ReplaceAll(edit(sampleBody().String()), "\n", lineEnd)
			for _, text := range []string{"Second text.", "Third text."} {
				b, err := ParseBody(raw, sampleBranch)
				if err != nil {
					t.Fatalf("%s: %v", name, err)
				}
				raw = b.WithText(text).String()
			}
			if strings.Count(raw, note) != 1 || strings.Contains(raw, "Moves etcd") || strings.Contains(raw, "Backed") || strings.Contains(raw, "Second") {
				t.Errorf("%s, %q:\n%s", name, lineEnd, raw)
			}
		}
	}
}

func TestRebaseBox(t *testing.T) {
	for box, want := range map[string]bool{"- [ ] Rebase": false, "- [x] Rebase": true, "* [X] Rebase": true} {
		b, err := ParseBody(strings.Replace(sampleBody().String(), "- [ ] Rebase", box, 1), sampleBranch)
		if err != nil || b.Rebase != want {
			t.Errorf("%s: rebase %t, error %v", box, b.Rebase, err)
		}
	}
}

func TestUnreadableBodies(t *testing.T) {
	whole := sampleBody().String()
	for raw, want := range map[string]error{
		"":                      ErrNoMarker,
		whole[:len(whole)-20]:   ErrNoMarker,
		"> " + markerPrefix:     ErrNoMarker,
		markerPrefix + "{} -->": ErrNoMarker,
		strings.Replace(whole, sampleBranch, "bumper/main/other-1", 1): ErrNoMarker,
		markerPrefix + `{"format":2,"members":"another shape"} -->`:    errNewerMarker,
	} {
		if _, err := ParseBody(raw, sampleBranch); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", raw, err, want)
		}
	}
}

func FuzzParseBody(f *testing.F) {
	whole := sampleBody().String()
	f.Add(whole)
	f.Add("above\r\n" + whole + " after\r\nbelow")
	f.Add(whole + "\n" + whole)
	f.Add(beginLine + "\n" + markerPrefix + "{")
	f.Fuzz(func(t *testing.T, raw string) {
		first, err := ParseBody(raw, sampleBranch)
		if err != nil {
			return
		}
		second, err := ParseBody(first.WithText("New text.").String(), sampleBranch)
		if err != nil || second.text != "New text." || second.Marker.Commit != first.Marker.Commit {
			t.Errorf("after a rewrite: %+v, %v", second, err)
		}
	})
}

func TestBranchNames(t *testing.T) {
	key := func(image string) []model.Key { return []model.Key{{Upstream: image}} }
	names := []string{
		ComponentBranch(Target{Base: "main"}, RegularTrack, key("registry.k8s.io/etcd")),
		ComponentBranch(Target{Base: "main"}, MajorTrack, key("registry.k8s.io/etcd")),
		ComponentBranch(Target{Base: "main"}, RegularTrack, key("quay.io/coreos/etcd")),
		ComponentBranch(Target{Base: "release-1.10"}, RegularTrack, key("registry.k8s.io/etcd")),
		ComponentBranch(Target{Base: "release/1.10"}, RegularTrack, key("registry.k8s.io/etcd")),
		ComponentBranch(Target{Base: "main"}, RegularTrack, []model.Key{{Upstream: "docker.io/library/redis", Flavour: "alpine", Line: "7.2", Part: "staging"}}),
		ComponentBranch(Target{Base: "main"}, RegularTrack, []model.Key{{Upstream: "a.io/sidecar"}, {Upstream: "a.io/kube-dns"}}),
		ComponentBranch(Target{Base: "версия"}, RegularTrack, key("a.io/x..y.lock")),
		ComponentBranch(Target{Base: "main"}, RegularTrack, key("a.io/"+strings.Repeat("long.1", 50))),
		GroupBranch(Target{Base: "main"}, RegularTrack, "etcd"),
		GroupBranch(Target{Base: "main"}, MajorTrack, "Logs & metrics"),
		GroupBranch(Target{Base: "main"}, RegularTrack, "監視"),
		MovesBranch(Target{Base: "main"}),
		MovesBranch(Target{"main", "clusters/prod/"}),
	}
	golden(t, "branches-1.txt", strings.Join(names, "\n")+"\n")
	seen := map[string]bool{}
	for _, name := range names {
		if err := exec.CommandContext(t.Context(), "git", "check-ref-format", "refs/heads/"+name).Run(); err != nil || seen[name] {
			t.Errorf("%s: repeated %t, git says %v", name, seen[name], err)
		}
		seen[name] = true
	}
	if reordered := ComponentBranch(Target{Base: "main"}, RegularTrack, []model.Key{{Upstream: "a.io/kube-dns"}, {Upstream: "a.io/sidecar"}}); !seen[reordered] {
		t.Errorf("the order of keys changes the name: %s", reordered)
	}
}

func TestSettingsFollowTheBodyFile(t *testing.T) {
	with := func(text string) string {
		_, settings := FingerprintSettings(config.PullRequests{BodyFile: "./b.md"}, fstest.MapFS{"b.md": {Data: []byte(text)}}, "")
		return settings
	}
	if first := with("a\nb\n"); first != with("a\r\nb\r\n") || first == with("c\n") {
		t.Error("the fingerprint must change with the text, and only with it")
	}
}

func TestALineThatMovesOutOfAFenceIsNoQuickAction(t *testing.T) {
	b := Body{}.WithText("~~~\nbumper rollback db\n~~~")
	b.text = strings.Replace(b.text, "db\n", "db\n/merge\n/usr/bin/true\n", 1)
	if got := b.WithText("Newer.").below; got != " /merge\n/usr/bin/true" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyBumpersOwnBoxSaysNever(t *testing.T) {
	const imitation = "- [x] never " + neverMark
	whole := sampleBody().WithNeverBox().String()
	for name, test := range map[string]struct {
		raw  string
		want bool
	}{
		"clear":               {whole, false},
		"ticked":              {strings.Replace(whole, "- [ ] Close", "* [X] Close", 1), true},
		"words after it":      {strings.NewReplacer("- [ ] Close", "- [x] Close", neverMark, neverMark+" thanks").Replace(whole), true},
		"pasted around":       {imitation + "\n" + whole + "\n" + imitation, false},
		"quoted":              {sampleBody().WithText("~~~\n" + imitation + "\n~~~").String(), false},
		"in an older text":    {strings.Replace(sampleBody().String(), "Moves etcd.", imitation, 1), false},
		"with a quoted end":   {sampleBody().WithText(strings.Replace(whole, "- [ ] Close", "- [x] Close", 1)).String(), false},
		"a template's ticked": {sampleBody().WithText("- [x] I never test").WithNeverBox().String(), false},
	} {
		if b, err := ParseBody(test.raw, sampleBranch); err != nil || b.Never != test.want {
			t.Errorf("%s: never %t, error %v", name, b.Never, err)
		}
	}
}
