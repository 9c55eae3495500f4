package git

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"strings"
	"sync"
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
