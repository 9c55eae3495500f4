package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"strings"
	"sync"
	"time"

	"github.com/bumper/bumper/tracker/internal/lists"
)

// historyPage is how many commits are listed at a time. Most searches end in the first few.
const historyPage = 1000

// Past yields the opened directory as it is at HEAD, and then as it was before
// each commit that changed one of the files, as far back as the clone goes. A
// tree can be read until the next is asked for. Reading a file by fs.ReadFile
// starts no process, so a long history is cheap to search.
func (r *Repo) Past(ctx context.Context, files []string) iter.Seq2[fs.FS, error] {
	return func(yield func(fs.FS, error) bool) {
		err := r.walkPast(ctx, files, func(tree fs.FS) bool { return yield(tree, nil) })
		if err != nil && !errors.Is(err, ErrUnknownRevision) {
			yield(nil, err)
		}
	}
}

func (r *Repo) walkPast(ctx context.Context, files []string, visit func(fs.FS) bool) error {
	at, err := r.Resolve(ctx, "HEAD")
	if err != nil {
		return err
	}
	objects, err := newObjectReader(ctx, r.git)
	if err != nil {
		return err
	}
	defer func() { _ = objects.close() }()
	for commits := []Commit(nil); ; at, commits = commits[0].Parents[0], commits[1:] {
		if _, err := objects.read(at); err != nil {
			return ctx.Err() // a shallow clone ends here
		}
		if !visit(r.pastTree(ctx, objects, at)) {
			return nil
		}
		if len(commits) == 0 {
			commits, err = r.History(ctx, at, files, historyPage)
		}
		if err != nil || len(commits) == 0 || len(commits[0].Parents) == 0 {
			return err
		}
	}
}

func (r *Repo) pastTree(ctx context.Context, objects *objectReader, commit string) *pastTree {
	return &pastTree{objects: objects, prefix: commit + ":" + r.prefix, whole: sync.OnceValues(func() (*Tree, error) {
		files, err := list(ctx, r.git, commit)
		return treeOf(files, r.prefix, objects), err
	})}
}

// pastTree lists its commit only when it has to.
type pastTree struct {
	objects *objectReader
	prefix  string // what git wants before a file's name
	whole   func() (*Tree, error)
}

func (t *pastTree) Open(name string) (fs.File, error) {
	tree, err := t.whole()
	if err != nil {
		return nil, err
	}
	return tree.Open(name)
}

func (t *pastTree) ReadFile(name string) ([]byte, error) {
	if !fs.ValidPath(name) || strings.ContainsAny(name, "\r\n") { // git reads one name a line
		return fs.ReadFile(struct{ fs.FS }{t}, name)
	}
	return t.objects.read(t.prefix + name)
}

// Revision is a commit, and the files as it left them.
type Revision struct {
	Commit
	// Time is the committer's.
	Time time.Time
	// ReadFile takes a name from the Repo's directory, and reports fs.ErrNotExist. It may ask the remote.
	ReadFile func(name string) ([]byte, error)
	// Changed lists the files below that directory that differ from the first parent's.
	Changed func() ([]string, error)
}

// firstDepth is how many commits are fetched when a clone's history ends. Each further fetch gets four times as many.
const firstDepth = 64

// Revisions yields the commits up to one, given by its ID, that changed any of the files, or any
// file if there are none. They come newest first, along first parents. What the Repo lacks, being
// shallow or behind, is fetched from the remote into the workspace: only as far as the caller goes
// on, and without blobs where the server allows. A Revision can be read until the workspace is closed.
func (w *Workspace) Revisions(ctx context.Context, remote Remote, commit string, files []string) iter.Seq2[Revision, error] {
	paths := lists.Map(files, func(name string) string { return w.repo.prefix + name })
	return func(yield func(Revision, error) bool) {
		from, at := partial{git: w.runnerIn(w.repo.gitDir)}, commit
		_, err := resolve(ctx, from.git, at)
		isHere := err == nil
		for depth := firstDepth; at != ""; isHere = false {
			if !isHere {
				if from, _, err = w.fetchPartial(ctx, remote, at, depth); err != nil {
					yield(Revision{}, fmt.Errorf("the history before %.12s cannot be fetched: %w", at, err))
					return
				}
				depth *= 4
			}
			start := at
			if at, err = from.walk(ctx, start, paths, func(c Commit) bool { return yield(from.revision(ctx, c, w.repo.prefix), nil) }); at == start && !isHere {
				err = fmt.Errorf("the remote has no history before %.12s either", at)
			}
			if err != nil {
				yield(Revision{}, err)
				return
			}
		}
	}
}

// walk visits the commits that changed one of the paths. If it comes to the end of a
// shallow history, it returns the commit there, of which it cannot tell.
func (p partial) walk(ctx context.Context, at string, paths []string, visit func(Commit) bool) (boundary string, err error) {
	shallow := p.boundary()
	for {
		out, err := p.git.pipe(ctx, lines(append([]string{at, "--"}, paths...)), "rev-list", "--first-parent", fmt.Sprintf("--max-count=%d", historyPage), "--stdin")
		if err != nil {
			return "", err
		}
		commits, err := readCommits(ctx, p.git, strings.Fields(string(out)))
		for _, c := range commits {
			if len(c.Parents) > 0 && strings.Contains(shallow, c.ID) {
				return c.ID, nil
			}
			if !visit(c) || len(c.Parents) == 0 {
				return "", nil
			}
			at = c.Parents[0]
		}
		if len(commits) < historyPage {
			return "", err
		}
	}
}

func (p partial) revision(ctx context.Context, c Commit, prefix string) Revision {
	return Revision{
		Commit: c, Time: time.Unix(c.committed, 0),
		ReadFile: func(name string) ([]byte, error) { return p.readFile(ctx, c.ID, prefix+name, maxFileSize) },
		Changed: func() ([]string, error) {
			args := []string{"diff-tree", "-r", "-z", "--name-only", "--no-renames", "--no-commit-id", "--root", "--relative=" + prefix}
			out, err := p.git.run(ctx, append(append(args, c.Parents[:min(1, len(c.Parents))]...), c.ID)...)
			return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
		},
	}
}
