package git

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTheUsersCloneNeverChanges(t *testing.T) {
	for name, options := range map[string][]string{
		"full": nil, "shallow": {"--depth=1"}, "autocrlf": {"--config=core.autocrlf=true"}, "partial": {"--filter=blob:none", "--no-checkout"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const odd = `-a "b" é.sh`
			origin := newFolder(t, map[string]string{"in/" + odd: "#!1\r\n", "in/keep": "1\n"})
			origin.git("config", "uploadpack.allowFilter", "true")
			origin.commit(nil)
			user := origin.clone(options...)
			user.write("in/keep", "staged")
			user.git("add", "in/keep")
			for _, hook := range []string{"pre-push", "reference-transaction", "post-checkout", "post-index-change"} {
				user.write(".git/hooks/"+hook, "#!/bin/sh\necho >>'"+user.dir+"/ran'; exit 1\n")
			}
			origin.commit(nil)
			base := origin.commit(map[string]string{"later": "1"})
			before := user.fingerprint()

			_, w := user.open("in")
			branches, err := w.Branches(t.Context(), origin.remote())
			user.ok(err)
			user.equal("branches", branches, map[string]string{"main": base})
			user.ok(w.Fetch(t.Context(), origin.remote(), base))
			id := user.draft(w, base, odd, "#!2\r\n")
			user.ok(w.Push(t.Context(), origin.remote(), Update{Branch: "bumper/a", Commit: id}))

			user.equal("the clone", user.fingerprint(), before)
			user.equal("content", origin.git("show", "bumper/a:in/"+odd), "#!2\r")
			user.equal("the difference", origin.git("diff", "--summary", "--shortstat", "main", "bumper/a"), " 1 file changed, 1 insertion(+), 1 deletion(-)")
			user.equal("author", origin.git("log", "-1", "--format=%an <%ae>", "bumper/a"), "bumper <bumper@noreply.invalid>")
			origin.git("fsck", "--strict")
		})
	}
}

func TestAuthorAndSignOff(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{"a": "1"})
	f.write(".git/identity", "[user]\nname = Me\nemail = me@example.com\n")
	f.git("config", "includeIf.gitdir:"+f.dir+"/.path", "identity")
	_, w := f.open("")
	f.equal("git's own", f.show(w, f.draft(w, f.head(), "a", "2"), "%an <%ae>"), "Me <me@example.com>")

	draft := Draft{Parent: f.head(), Files: []File{{Path: "a", Content: []byte("2")}}, Author: Person{"Bot", "bot@example.com"}, SignOff: true}
	for message, want := range map[string]string{
		"deps: bump\n":                   "deps: bump\n\n",
		"Bump\r\n\r\nWhy.\r\n":           "Bump\n\nWhy.\n\n",
		"Bump\n\nWhy.\n\nSee-also: this": "Bump\n\nWhy.\n\nSee-also: this\n",
	} {
		draft.Message = message
		id, err := w.Commit(t.Context(), draft)
		f.ok(err)
		c := f.read(w, id)
		got, _, _ := strings.Cut(c.Message, sealTrailer)
		f.equal("message", got, want+"Signed-off-by: Bot <bot@example.com>\n")
		f.equal("people", f.show(w, id, "%an %cn"), "Bot Me")
	}
	draft.Files[0].Content = []byte("1")
	if _, err := w.Commit(t.Context(), draft); !errors.Is(err, errNoChange) {
		t.Errorf("the same content gives %v", err)
	}
}

func TestSigningFollowsGit(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("ssh-keygen"); err != nil {
		t.Skip("no ssh-keygen to sign with")
	}
	f := newFolder(t, map[string]string{"in/here/a": "1"})
	key := filepath.Join(f.dir, "key")
	f.ok(exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).Run())
	public, err := os.ReadFile(key + ".pub")
	f.ok(err)
	f.ok(os.WriteFile(key+".allowed", append([]byte("* "), public...), 0o600))
	for name, value := range map[string]string{"commit.gpgSign": "yes", "gpg.format": "ssh", "user.signingKey": "key", "gpg.ssh.allowedSignersFile": key + ".allowed"} {
		f.git("config", name, value)
	}
	repo, w := f.open("in/here") // git takes the key's path from the top
	id := f.draft(w, f.head(), "a", "2")
	f.ok(w.Push(t.Context(), repo.Local(), Update{Branch: "signed", Commit: id}))
	f.git("verify-commit", "signed")
	f.equal("sealed", f.read(w, id).Sealed, true)
}

func TestSealShowsAPersonsWork(t *testing.T) {
	t.Parallel()
	// Branches made by earlier releases must stay ours.
	if got := seal("Bump\n\n", "tree", "parent"); got != "Bump\n\nBumper-Seal: v1 5f2ffb1c2f7c5af3\n" {
		t.Errorf("the seal has changed: %q", got)
	}
	f := newFolder(t, map[string]string{"a": "1"})
	repo, w := f.open("")
	id := f.draft(w, f.head(), "a", "2")
	f.ok(w.Push(t.Context(), repo.Local(), Update{Branch: "ours", Commit: id}))
	f.equal("untouched", f.read(w, id).Sealed, true)
	f.commit(map[string]string{"b": "1"})
	for _, work := range [][]string{
		{"commit", "--all", "--message=More"},
		{"commit", "--all", "--amend", "--no-edit"},
		{"commit", "--amend", "--message=Reworded\n\n" + strings.TrimPrefix(f.read(w, id).Message, "Bump\n\n")},
		{"rebase", "--autostash", "main"},
		{"merge", "--no-edit", "main"},
	} {
		f.git("checkout", "--quiet", "--force", "--detach", "ours")
		f.write("a", "3")
		f.git(work...)
		f.equal(strings.Join(work, " "), f.read(w, f.head()).Sealed, false)
	}
}

func TestPostEditJoinsTheCommit(t *testing.T) {
	t.Parallel()
	origin := newFolder(t, map[string]string{"in/a": "1\n", "in/old": "1\n", ".gitignore": "*.o\n", ".gitattributes": "*.bat text eol=crlf\n", "x.bat": "1\r\n"})
	origin.commit(nil)
	f := origin.clone("--depth=1", "--config=http.extraHeader=Authorization: secret")
	repo, w := f.open("in")
	draft := Draft{Parent: f.head(), Message: "Bump", Files: []File{{Path: "a", Content: []byte("2\n")}}, PostEdit: func(dir string) error {
		cmd := exec.Command("sh", "-ec", `if git config --list | grep secret; then exit 1; fi; git log >built.o; git diff --name-only >../changed; cp a new; rm old`)
		cmd.Dir = dir
		return cmd.Run()
	}}
	id, err := w.Commit(t.Context(), draft)
	f.ok(err)
	files, err := w.Files(t.Context(), id)
	f.ok(err)
	f.equal("files", files, []string{"../changed", "a", "new", "old"})
	f.ok(w.Push(t.Context(), repo.Local(), Update{Branch: "b", Commit: id}))
	f.equal("what the command saw", f.git("show", "b:in/new", "b:changed"), "2\nin/a")

	draft.PostEdit = func(string) error { return os.ErrInvalid }
	if _, err := w.Commit(t.Context(), draft); !errors.Is(err, os.ErrInvalid) {
		t.Errorf("a failing command gives %v", err)
	}
}

func TestConflicts(t *testing.T) {
	t.Parallel()
	origin := newFolder(t, map[string]string{"near": "1\n-\n-\n-\nx\n", "same": "1\n-\n-\n-\nx\n", "clash": "1\n", "gone": "1\n", "still": "1\n", "back": "1\n"})
	clone := origin.clone("--depth=1")
	_, w := clone.open("")
	want := map[string]bool{}
	for name, conflicts := range map[string]bool{"near": false, "same": false, "clash": true, "gone": true, "still": false} {
		want[origin.draft(w, origin.head(), name, "2"+origin.git("show", "HEAD:"+name)[1:]+"\n")] = conflicts
	}
	origin.git("checkout", "--quiet", "-b", "bump")
	origin.commit(map[string]string{"back": "2\n"})
	origin.git("checkout", "--quiet", "main")
	origin.git("merge", "--quiet", "--no-ff", "--no-edit", "bump")
	reverted := origin.head()
	origin.git("rm", "--quiet", "gone")
	kept := origin.commit(map[string]string{"near": "1\n-\n-\n-\ny\n", "same": "2\n-\n-\n-\ny\n", "clash": "3\n"})
	origin.git("revert", "--no-edit", "--mainline=1", reverted)
	base := origin.commit(nil)
	want[reverted], want[kept] = false, false

	for _, id := range []string{base, reverted, kept} {
		origin.ok(w.Fetch(t.Context(), origin.remote(), id))
	}
	got, err := w.Conflicts(t.Context(), base, slices.Collect(maps.Keys(want))...)
	origin.ok(err)
	origin.equal("conflicts", got, want)
}
