package git

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Ignored is the set of untracked files and folders that git's ignore rules match. A folder stands
// for all that is in it.
type Ignored map[string]bool

// Ignored asks git, so a tracked file is never among them. Where the opened directory is ignored
// as a whole, it is no part of the repository, whose rules then hide nothing in it.
func (r *Repo) Ignored(ctx context.Context) (Ignored, error) {
	if r.prefix != "" {
		// check-ignore refuses literal pathspecs, and exits with 1 for what is not ignored.
		if _, err := r.git.withEnv("GIT_LITERAL_PATHSPECS=0").run(ctx, "check-ignore", "--quiet", "."); exitCode(err) != 1 {
			return nil, err
		}
	}
	out, err := r.git.pipe(ctx, nil, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return nil, err
	}
	ignored := Ignored{}
	for name := range strings.FieldsFuncSeq(string(out), func(c rune) bool { return c == 0 }) {
		ignored[path.Clean(name)] = true
	}
	return ignored, nil
}

// Has tells whether a file, or a folder above it, is ignored.
func (i Ignored) Has(name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if i[name] {
			return true
		}
	}
	return false
}

// Hide returns a work tree whose folders do not list what is ignored. Such a file still opens by its name.
func (i Ignored) Hide(workTree fs.FS) fs.FS { return visibleFiles{workTree, i} }

type visibleFiles struct {
	fs.FS
	ignored Ignored
}

func (v visibleFiles) ReadDir(folder string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(v.FS, folder)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return v.ignored[path.Join(folder, e.Name())] }), err
}

func (v visibleFiles) Stat(name string) (fs.FileInfo, error)  { return fs.Stat(v.FS, name) }
func (v visibleFiles) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(v.FS, name) }
func (v visibleFiles) ReadLink(name string) (string, error)   { return fs.ReadLink(v.FS, name) }
