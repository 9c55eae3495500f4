package git

import (
	"strings"
	"testing"
)

func TestReadRemoteFile(t *testing.T) {
	other := newFolder(t, map[string]string{"a/b": "old"})
	old := other.head()
	other.git("tag", "--annotate", "--message=One", "v1")
	other.commit(map[string]string{"a/b": "new", "large": strings.Repeat("x", 11)})
	other.git("config", "uploadpack.allowFilter", "true")
	_, w := newFolder(t, nil).open("")
	for rev, want := range map[string]string{"": "new", "main": "new", "v1": "old", old: "old"} {
		content, err := w.ReadRemoteFile(t.Context(), other.remote(), rev, "a/b", 10)
		other.ok(err)
		other.equal(rev, string(content), want)
	}
	for _, bad := range [][2]string{{"", "a"}, {"", "c"}, {"", "large"}, {"", "../a"}, {"v2", "a/b"}, {"main:x", "a/b"}} {
		if _, err := w.ReadRemoteFile(t.Context(), other.remote(), bad[0], bad[1], 10); err == nil {
			t.Errorf("%q was read", bad)
		}
	}
}

func TestBeside(t *testing.T) {
	for _, test := range [][3]string{
		{"https://example.com/gitea/Us/App.git", "us/app", "https://example.com/gitea/a/b/c.git"},
		{"https://bot:secret@example.com/us/team/app/", "", "https://bot:secret@example.com/a/b/c.git"},
		{"git@example.com:us/team/app.git", "", "git@example.com:a/b/c.git"},
		{"ssh://git@example.com:2222/us/app.git", "renamed/app", "ssh://git@example.com:2222/a/b/c.git"},
		{"file:///srv/git/us/app.git", "", "file:///srv/git/a/b/c.git"},
		{"/srv/git/us/app", "", "/srv/git/a/b/c.git"},
	} {
		if got := (Remote{URL: test[0]}).Beside(test[1], "a/b/c").URL; got != test[2] {
			t.Errorf("beside %s is %s, want %s", test[0], got, test[2])
		}
	}
}

func TestReadRemoteFileOfAnotherObjectFormat(t *testing.T) {
	other := folder{t, t.TempDir()}
	other.git("init", "--quiet", "--template=", "--initial-branch=main", "--object-format=sha256")
	other.commit(map[string]string{"a": "shared"})
	_, w := newFolder(t, nil).open("")
	content, err := w.ReadRemoteFile(t.Context(), other.remote(), "", "a", 10)
	other.ok(err)
	other.equal("the file", string(content), "shared")
}
