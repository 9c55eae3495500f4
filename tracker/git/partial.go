package git

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// partial is a repository that may lack blobs, which git then gets from the remote as they are read.
type partial struct {
	git    runner
	remote Remote
}

// promisor is the remote's name in a partial clone.
const promisor = "promisor"

// fetchedRef names the revision of another repository that files are read from.
const fetchedRef = "refs/fetched/revision"

// newPartial makes an empty one, which goes when the workspace does.
func (w *Workspace) newPartial(ctx context.Context, remote Remote, objectFormat string) (partial, error) {
	dir, err := os.MkdirTemp(w.dir, "partial-")
	if err != nil {
		return partial{}, err
	}
	// Only version 2 lets a client ask for an object that is no branch's tip.
	git := w.git.withEnv("GIT_DIR="+dir).withConfig(setting{"remote." + promisor + ".url", remote.URL}, setting{"protocol.version", "2"})
	git.dir = dir
	return partial{git, remote}, initBare(ctx, git, objectFormat)
}

func initBare(ctx context.Context, git runner, objectFormat string) error {
	_, err := git.run(ctx, "init", "--quiet", "--bare", "--template=", "--object-format="+objectFormat)
	return err
}

// objectFormat tells SHA-1 from SHA-256, which Gitea also offers, by the length of a branch's ID.
func (r Remote) objectFormat(ctx context.Context, git runner) (string, error) {
	out, err := r.run(ctx, git, nil, "ls-remote", "--heads")
	if strings.IndexByte(out, '\t') == 2*sha256.Size {
		return "sha256", err
	}
	return "sha1", err
}

// fetchCommits gets so many commits down from a branch, a tag or a commit, without blobs where
// the server allows.
func (p partial) fetchCommits(ctx context.Context, rev string, depth int) error {
	return p.fetch(ctx, []string{rev}, "--depth="+strconv.Itoa(depth))
}

// fetch gets objects by their names. A blob comes only if it is named itself.
func (p partial) fetch(ctx context.Context, names []string, options ...string) error {
	args := slices.Concat([]string{"fetch", "--quiet", "--no-tags", "--filter=blob:none", "--stdin"}, options, []string{promisor})
	_, err := p.remote.retry(ctx, p.git, names, args)
	return err
}

// readFile takes a name from the root. A link counts as no file.
func (p partial) readFile(ctx context.Context, commit, name string, limit int) ([]byte, error) {
	listed, err := p.git.run(ctx, "ls-tree", "-z", "--full-tree", commit, "--", name)
	if err != nil {
		return nil, err
	}
	facts, found, _ := strings.Cut(strings.TrimSuffix(listed, "\x00"), "\t")
	fields := strings.Fields(facts) // mode, type, object
	if found != name || fields[0] != modeFile && fields[0] != modeExecutable {
		return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
	}
	size, err := p.remote.retry(ctx, p.git, nil, []string{"cat-file", "-s", fields[2]})
	if err != nil {
		return nil, err
	}
	if bytes, _ := strconv.Atoi(strings.TrimSpace(size)); bytes > limit {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, limit>>20)
	}
	return p.git.pipe(ctx, nil, "cat-file", "blob", fields[2])
}

// beforePath is the part of a remote's address before its path.
var beforePath = regexp.MustCompile(`^(\w+://[^/]+/|[^/:]{2,}:/?)`)

// Beside returns another repository of the same server, given this one's name there. Where that name is
// unknown, it is all of the path on a server, and the last two folders of a local path.
func (r Remote) Beside(name, other string) Remote {
	address := strings.TrimSuffix(strings.TrimRight(r.URL, "/"), ".git")
	root := beforePath.FindString(address)
	switch at := len(address) - len(name); {
	case address == "":
		return r
	case name != "" && at > 0 && strings.EqualFold(address[at:], name):
		root = address[:at]
	case root == "" || strings.HasPrefix(address, "file:"):
		root = lastTwoFolders.ReplaceAllString(address, "")
	}
	r.URL = root + other + ".git"
	return r
}

var lastTwoFolders = regexp.MustCompile(`[^/\\]+[/\\][^/\\]+$`)

// ReadRemoteFile returns one file, of at most limit bytes, of another repository. rev is a branch,
// a tag or a commit, or empty for the default branch.
func (w *Workspace) ReadRemoteFile(ctx context.Context, remote Remote, rev, name string, limit int) ([]byte, error) {
	if rev == "" {
		rev = "HEAD"
	}
	if !fs.ValidPath(name) || strings.ContainsAny(rev, ":*^\r\n") {
		return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrInvalid}
	}
	if remote.URL == "" {
		return nil, fmt.Errorf("%w: origin", ErrNoRemote)
	}
	p, err := w.shared.Do(ctx, remote.URL+" "+rev, func() (p partial, err error) {
		format, err := remote.objectFormat(ctx, w.git)
		if err != nil {
			return p, err
		}
		if p, err = w.newPartial(ctx, remote, format); err != nil {
			return p, err
		}
		return p, p.fetchCommits(ctx, "+"+rev+":"+fetchedRef, 1)
	})
	if err != nil {
		return nil, err
	}
	return p.readFile(ctx, fetchedRef, name, limit)
}
