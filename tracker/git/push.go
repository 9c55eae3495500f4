package git

import (
	"context"
	"fmt"
	"strings"

	"github.com/bumper/bumper/registry/netutil"
)

// Update moves one branch of a Remote.
type Update struct {
	Branch string
	Commit string // empty deletes the branch
	// Lease is the commit that the branch must be at; empty means that it must not exist.
	Lease string
}

// Push makes the update. It fails with ErrStaleLease, with ErrProtected when a
// rule of the server refuses this update, and with ErrDenied when it takes none.
func (w *Workspace) Push(ctx context.Context, remote Remote, u Update) error {
	err := w.push(ctx, remote, u)
	// A fork that lags behind needs the history between its tip and our base.
	if err != nil && containsAny(err.Error(), "shallow update not allowed") {
		if err = w.deepen(ctx, u.Commit); err == nil {
			err = w.push(ctx, remote, u)
		}
	}
	if err != nil {
		return fmt.Errorf("push %s: %w", u.Branch, err)
	}
	return nil
}

func (w *Workspace) push(ctx context.Context, remote Remote, u Update) error {
	ref := branchPrefix + u.Branch
	args := []string{"push", "--porcelain", "--no-verify", "--force-with-lease=" + ref + ":" + u.Lease}
	if remote.local {
		args = append(args, "--receive-pack=git -c core.hooksPath="+nullFile+" -c receive.autoGC=false"+
			" -c receive.denyCurrentBranch=refuse -c receive.denyNonFastForwards=false receive-pack")
	}
	out, err := remote.retry(ctx, w.git, nil, append(args, "--", remote.URL, u.Commit+":"+ref))
	if err == nil {
		return nil
	}
	for line := range strings.Lines(out) {
		if fields := strings.SplitN(line, "\t", 3); fields[0] == "!" && len(fields) == 3 {
			return explainRejection(netutil.OneLine(fields[2]), err)
		}
	}
	return err
}

// deepen fetches the whole history of a commit's parent.
func (w *Workspace) deepen(ctx context.Context, commit string) error {
	parent, err := resolve(ctx, w.git, commit+"^")
	if err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	upstream, ok := w.upstream[parent]
	if !ok {
		return fmt.Errorf("the remote lacks the history of %s; fetch that with git fetch --unshallow", parent)
	}
	return w.fetch(ctx, upstream, "--unshallow", []string{parent})
}
