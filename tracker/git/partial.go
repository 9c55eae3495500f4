package git

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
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

func (w *Workspace) runnerIn(gitDir string) runner {
	git := w.git.withEnv("GIT_DIR=" + gitDir)
	git.dir = gitDir
	return git
}

// fetchPartial gets so many commits down from a branch, a tag or a commit, once for each
// workspace, and without blobs where the server allows. It returns the first one's ID.
func (w *Workspace) fetchPartial(ctx context.Context, remote Remote, rev string, depth int) (p partial, commit string, err error) {
	if remote.URL == "" {
		return p, "", fmt.Errorf("%w: origin", ErrNoRemote)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	ref := fmt.Sprintf("refs/fetched/%x-%d", sha256.Sum256([]byte(rev)), depth)
	for _, format := range []string{"sha1", "sha256"} {
		dir := filepath.Join(w.dir, fmt.Sprintf("%s-%.8x", format, sha256.Sum256([]byte(remote.URL))))
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return p, "", err
		}
		p = partial{w.runnerIn(dir).withConfig(setting{"remote." + promisor + ".url", remote.URL}, setting{"protocol.version", "2"}), remote}
		if _, err := p.git.run(ctx, "init", "--quiet", "--bare", "--template=", "--object-format="+format); err != nil {
			return p, "", err
		}
		if commit, err = resolve(ctx, p.git, ref); err == nil && (depth == 1 || !strings.Contains(p.boundary(), commit)) {
			return p, commit, nil
		}
		if isObjectID(rev) && (len(rev) == 2*sha256.Size) != (format == "sha256") {
			continue
		}
		_, err = remote.retry(ctx, p.git, []string{"+" + rev + ":" + ref},
			[]string{"fetch", "--quiet", "--no-tags", "--filter=blob:none", "--depth=" + strconv.Itoa(depth), "--stdin", promisor})
		if err == nil || !containsAny(err.Error(), "mismatched algorithms") {
			break
		}
	}
	if err == nil {
		commit, err = resolve(ctx, p.git, ref)
	}
	return p, commit, err
}

// boundary lists the commits at which the history is cut off.
func (p partial) boundary() string {
	ids, _ := os.ReadFile(filepath.Join(p.git.dir, "shallow")) // absent from a whole clone
	return string(ids)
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
	p, commit, err := w.fetchPartial(ctx, remote, rev, 1)
	if err != nil {
		return nil, err
	}
	return p.readFile(ctx, commit, name, limit)
}
