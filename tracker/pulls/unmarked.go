package pulls

import (
	"context"

	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

// inferMarkers works out, in memory, which steps such pull requests proposed. The
// branch names the component, and the title or the commit names the version.
func (r *run) inferMarkers(ctx context.Context, b *base, pulls []reconcile.Pull) {
	for i, p := range pulls {
		if !p.LostMarker() {
			continue
		}
		for _, o := range reconcile.Gather(b.Target, b.Steps) {
			if o.HadBranch(p.Branch) {
				mark := &pulls[i].Body.Marker
				mark.Track, mark.Members = o.Track, append(mark.Members, o.ProposedBy(p.Title, r.messageOf(ctx, p.Commit), b.Recipe)...)
			}
		}
	}
}

// messageOf is empty for a commit that the forge no longer has.
func (r *run) messageOf(ctx context.Context, commit string) string {
	found, err := r.git.Commits(ctx, commit)
	if err != nil && r.git.Fetch(ctx, r.upstream, commit) == nil {
		found, err = r.git.Commits(ctx, commit)
	}
	if err != nil {
		return ""
	}
	return found[0].Message
}
