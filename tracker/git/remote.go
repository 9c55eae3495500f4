package git

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/bumper/bumper/registry/netutil"
	"github.com/bumper/bumper/tracker/lists"
)

const (
	branchPrefix    = "refs/heads/"
	networkDeadline = 15 * time.Minute
	networkTries    = 3
)

// Remote is a repository to fetch from or push to.
type Remote struct {
	URL string
	// Token, if set, gives the password for an HTTP URL. It is asked before
	// each use. Without one, git uses the credentials that it is set up with.
	Token func(context.Context) (string, error)

	local bool
}

// Branches returns the commit of each of the remote's branches, by name.
func (w *Workspace) Branches(ctx context.Context, remote Remote) (map[string]string, error) {
	out, err := remote.run(ctx, w.git, nil, "ls-remote", "--heads")
	if err != nil {
		return nil, err
	}
	branches := map[string]string{}
	for line := range strings.Lines(out) {
		id, ref, _ := strings.Cut(strings.TrimSpace(line), "\t")
		branches[strings.TrimPrefix(ref, branchPrefix)] = id
	}
	return branches, nil
}

// Fetch gets commits, given by their IDs, and their parents, in one go.
func (w *Workspace) Fetch(ctx context.Context, remote Remote, commits ...string) error {
	if len(commits) == 0 {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.fetch(ctx, remote, "--depth=2", commits); err != nil {
		return err
	}
	for _, id := range commits {
		if _, ok := w.upstream[id]; !ok {
			w.upstream[id] = remote
		}
	}
	return nil
}

func (w *Workspace) fetch(ctx context.Context, remote Remote, depth string, commits []string) error {
	var refspecs []string
	for _, id := range lists.Union(commits) {
		if !isObjectID(id) {
			return fmt.Errorf("%w %q", ErrUnknownRevision, id)
		}
		refspecs = append(refspecs, id+":refs/fetched/"+id)
	}
	// Only version 2 lets a client ask for a commit that is no longer a branch's tip.
	git := w.git.withConfig(setting{"protocol.version", "2"})
	_, err := remote.run(ctx, git, refspecs, "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", depth, "--stdin")
	return err
}

// run runs a git command with the remote's URL as the argument after options.
func (r Remote) run(ctx context.Context, git runner, stdin []string, command ...string) (string, error) {
	return r.retry(ctx, git, stdin, append(command, "--", r.URL))
}

// retry repeats a command that the network broke. A lease makes that safe for a push too.
func (r Remote) retry(ctx context.Context, git runner, stdin, args []string) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, networkDeadline, fmt.Errorf("not done after %v", networkDeadline))
	defer cancel()
	for try := 1; ; try++ {
		authorized, err := r.authorize(ctx, git)
		if err != nil {
			return "", err
		}
		out, err := authorized.pipe(ctx, lines(stdin), args...)
		if err == nil || try == networkTries || !isTransient(err) {
			return string(out), explainDenial(err)
		}
		if err := netutil.Sleep(ctx, time.Duration(try*try)*250*time.Millisecond); err != nil {
			return "", err
		}
	}
}

func isTransient(err error) bool {
	return containsAny(err.Error(), "returned error: 5", "returned error: 429", "rpc failed", "early eof",
		"connection reset", "empty reply", "transfer closed", "unexpected disconnect")
}

func explainDenial(err error) error {
	if err != nil && containsAny(err.Error(), "authentication failed", "could not read username", "could not read password",
		"returned error: 401", "returned error: 403", "permission denied (") {
		return fmt.Errorf("%w (%w); check that the token is valid and may write the repository's contents", ErrDenied, err)
	}
	return err
}

// authorize gives git the token as a header for the remote's host alone.
func (r Remote) authorize(ctx context.Context, git runner) (runner, error) {
	if git.getenv("GIT_SSH_COMMAND")+git.getenv("GIT_SSH")+git.setting("core.sshcommand") == "" {
		git = git.withEnv("GIT_SSH_COMMAND=ssh -o BatchMode=yes")
	}
	if server, file := netutil.PipelineCA(git.getenv); file != "" {
		git = git.withConfig(setting{"http." + server + "/.sslCAInfo", file})
	}
	address, err := url.Parse(r.URL)
	if isHTTP := err == nil && (address.Scheme == "https" || address.Scheme == "http"); !isHTTP || r.Token == nil {
		return git, nil
	}
	token, err := r.Token(ctx)
	if err != nil || token == "" {
		return git, err
	}
	scope := "http." + address.Scheme + "://" + address.Host + "/"
	git.config = slices.DeleteFunc(slices.Clone(git.config), competesWithToken)
	return git.withConfig(
		setting{scope + ".extraHeader", "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token))},
		// After a redirect git would send the header to the new host.
		setting{scope + ".followRedirects", "false"},
	), nil
}

// competesWithToken is true of the header that actions/checkout leaves behind:
// GitHub refuses a request that has two.
func competesWithToken(s setting) bool {
	return strings.HasPrefix(s.key, "credential.") || strings.HasSuffix(s.key, ".followredirects") ||
		strings.HasSuffix(s.key, ".extraheader") && strings.HasPrefix(strings.ToLower(s.value), "authorization:")
}
