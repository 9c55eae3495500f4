package source

import (
	"context"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
)

var vendoredFolders = []string{"vendor", "node_modules", "third_party", "Godeps", "bower_components", ".terraform", ".venv", ".git"}

// Tree is the files of a repository that bumper may read.
type Tree struct {
	fsys fs.FS
	// Paths is sorted.
	Paths  []string
	frozen func(file string) reason.Reason
	// series has, by folder, what isOneOfSeries found.
	series sync.Map
}

// Frozen says why a file's versions must stay as they are, if they must. Until a scan has found
// each file's role, it goes by the path alone.
func (t *Tree) Frozen(file string) reason.Reason { return t.frozen(file) }

// SetFrozen replaces what Frozen answers. The tree must not be in use.
func (t *Tree) SetFrozen(frozen func(file string) reason.Reason) { t.frozen = frozen }

// Failure is a file or folder that could not be read.
type Failure struct {
	Path string
	Err  error
}

// List walks fsys. It leaves out what exclude matches,
// vendored trees and other repositories, and it follows no link.
func List(ctx context.Context, fsys fs.FS, exclude []string) (*Tree, []Failure, error) {
	walk := walker{fsys: fsys, exclude: exclude}
	entries, err := fs.ReadDir(fsys, ".")
	if err != nil {
		return nil, nil, err
	}
	walk.folder(ctx, "", entries)
	slices.Sort(walk.paths)
	return Of(fsys, walk.paths), walk.failures, ctx.Err()
}

// Of is a tree of the given files, whose paths are sorted.
func Of(fsys fs.FS, paths []string) *Tree {
	return &Tree{fsys: fsys, Paths: paths, frozen: naming.Frozen}
}

type walker struct {
	fsys     fs.FS
	exclude  []string
	paths    []string
	failures []Failure
}

func (w *walker) folder(ctx context.Context, prefix string, entries []fs.DirEntry) {
	for _, entry := range entries {
		name := prefix + entry.Name()
		switch {
		case ctx.Err() != nil:
			return
		case Matches(w.exclude, name):
		case entry.Type().IsRegular():
			if !isOwnFile(entry.Name()) {
				w.paths = append(w.paths, name)
			}
		case entry.IsDir() && !slices.Contains(vendoredFolders, entry.Name()):
			inside, err := fs.ReadDir(w.fsys, name)
			if err != nil {
				w.failures = append(w.failures, Failure{name, err})
			} else if !slices.ContainsFunc(inside, func(e fs.DirEntry) bool { return e.Name() == ".git" }) {
				w.folder(ctx, name+"/", inside)
			}
		}
	}
}

// isOwnFile matches bumper's configuration, whose holds name versions, and the
// temporary files that a killed run leaves.
func isOwnFile(name string) bool {
	return name == ".bumper.yaml" || name == ".bumper.yml" || strings.HasSuffix(name, ".bumper-new") || strings.HasSuffix(name, ".bumper-old")
}

// Has tells whether the tree lists the file.
func (t *Tree) Has(file string) bool {
	_, found := slices.BinarySearch(t.Paths, file)
	return found
}

// Read returns a listed file, or nil for one that is absent or not text.
func (t *Tree) Read(file string) (*File, error) { return t.ReadAs(file, Whole) }

// ReadAs is Read for a caller that does not need all of each file.
func (t *Tree) ReadAs(file string, how Reading) (*File, error) {
	if file = path.Clean(file); !t.Has(file) {
		return nil, nil
	}
	return read(t.fsys, file, how)
}

// Collect visits, concurrently, the text files that want accepts. It returns what
// the visits return, in the order of the paths.
func Collect[T any](ctx context.Context, t *Tree, want func(path string) bool, visit func(*File) ([]T, error)) ([]T, []Failure, error) {
	return CollectWith(ctx, t, t.Read, want, visit)
}

// CollectWith is Collect for a caller that has some of the files already, or does not need all of each.
func CollectWith[T any](ctx context.Context, t *Tree, read func(path string) (*File, error), want func(path string) bool, visit func(*File) ([]T, error)) ([]T, []Failure, error) {
	var (
		next    atomic.Int64
		workers sync.WaitGroup
		results = make([][]T, len(t.Paths))
		errs    = make([]error, len(t.Paths))
	)
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(t.Paths)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				if !want(t.Paths[i]) {
					continue
				}
				var file *File
				if file, errs[i] = read(t.Paths[i]); file != nil {
					results[i], errs[i] = visit(file)
				}
			}
		})
	}
	workers.Wait()
	var failures []Failure
	for i, err := range errs {
		if err != nil {
			failures = append(failures, Failure{t.Paths[i], err})
		}
	}
	return slices.Concat(results...), failures, ctx.Err()
}

// Below returns the files inside a folder, at any depth.
func (t *Tree) Below(folder string) []string {
	start, _ := slices.BinarySearch(t.Paths, folder+"/")
	end, _ := slices.BinarySearch(t.Paths, folder+"0") // '0' follows '/'
	return t.Paths[start:end]
}

// Closeness counts the leading parts that two paths share.
func Closeness(a, b string) int {
	if a == b {
		return strings.Count(a, "/") + 1
	}
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return strings.Count(a[:same], "/")
}
