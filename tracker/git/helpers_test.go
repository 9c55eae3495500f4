package git

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestMain makes the machine a fresh runner: no settings and no identity.
func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") || name == "EMAIL" {
			os.Unsetenv(name)
		}
	}
	os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	m.Run()
}

// folder is a repository as a person uses it.
type folder struct {
	*testing.T
	dir string
}

func newFolder(t *testing.T, files map[string]string) folder {
	t.Helper()
	f := folder{t, filepath.Join(t.TempDir(), "my répo")}
	f.ok(os.Mkdir(f.dir, 0o700))
	f.git("init", "--quiet", "--template=", "--initial-branch=main")
	f.commit(files)
	return f
}

func (f folder) ok(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f folder) equal(what string, got, want any) {
	f.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		f.Errorf("%s:\n got %q\nwant %q", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func (f folder) git(args ...string) string {
	f.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Person", "-c", "user.email=person@example.com", "-c", "maintenance.auto=false"}, args...)...)
	cmd.Dir = f.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		f.Fatalf("git %v: %v: %s", args, err, out)
	}
	return strings.TrimSuffix(string(out), "\n")
}

// write makes scripts executable.
func (f folder) write(name, content string) {
	f.Helper()
	mode := fs.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	path := filepath.Join(f.dir, name)
	f.ok(os.MkdirAll(filepath.Dir(path), 0o700))
	f.ok(os.WriteFile(path, []byte(content), mode))
}

func (f folder) commit(files map[string]string) string {
	f.Helper()
	for name, content := range files {
		f.write(name, content)
	}
	f.git("add", "--all")
	f.git("commit", "--quiet", "--allow-empty", "--message=Work")
	return f.head()
}

func (f folder) head() string   { return f.git("rev-parse", "HEAD") }
func (f folder) remote() Remote { return Remote{URL: "file://" + f.dir} }

func (f folder) clone(options ...string) folder {
	f.Helper()
	clone := folder{f.T, f.TempDir()}
	clone.git(append(append([]string{"clone", "--quiet", "--template="}, options...), f.remote().URL, ".")...)
	return clone
}

func (f folder) open(below string) (*Repo, *Workspace) {
	f.Helper()
	repo, err := Open(f.Context(), filepath.Join(f.dir, below))
	f.ok(err)
	w, err := repo.Workspace(f.Context())
	f.ok(err)
	f.Cleanup(func() { f.ok(w.Close()) })
	return repo, w
}

// draft commits one file's new content.
func (f folder) draft(w *Workspace, parent, name, content string) string {
	f.Helper()
	id, err := w.Commit(f.Context(), Draft{Parent: parent, Message: "Bump", Files: []File{{Path: name, Content: []byte(content)}}})
	f.ok(err)
	return id
}

func (f folder) read(w *Workspace, id string) Commit {
	f.Helper()
	commits, err := w.Commits(f.Context(), id)
	f.ok(err)
	return commits[0]
}

func (f folder) show(w *Workspace, id, format string) string {
	f.Helper()
	out, err := w.git.run(f.Context(), "log", "-1", "--format="+format, id)
	f.ok(err)
	return out
}

// fingerprint covers every file, git's own included.
func (f folder) fingerprint() (sums []string) {
	f.Helper()
	f.ok(filepath.WalkDir(f.dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var content []byte
			content, err = os.ReadFile(path)
			sums = append(sums, fmt.Sprintf("%s %.4x", path, sha256.Sum256(content)))
		}
		return err
	}))
	return sums
}
