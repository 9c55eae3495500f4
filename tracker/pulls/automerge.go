package pulls

import (
	"context"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

// endAutoMerge turns auto-merge off where the rules have come to forbid what a pull request holds. It goes
// by the configuration and the tree alone, so neither a failed lookup nor a person's commit keeps it on.
func (r *run) endAutoMerge(ctx context.Context, b *base, a *reconcile.Action) error {
	if r.Forge == nil || !a.MayMergeUnchecked() {
		return nil
	}
	// If the commit cannot be read, the marker still names the files that have pins.
	files, _ := r.git.Files(ctx, a.Pull.Commit)
	if sealed := a.Pull.Body.Marker.Commit; sealed != "" && sealed != a.Pull.Commit {
		ours, _ := r.git.Files(ctx, sealed)
		files = append(files, ours...)
	}
	why := b.ObjectionTo(a.Pull, files, b.plan)
	if why == "" {
		return nil
	}
	if a.Outcome == reconcile.Left {
		a.Reason += "; auto-merge is off, since " + why
	}
	a.Reword = a.Reword || a.Verb == reconcile.Update
	if r.DryRun {
		return nil
	}
	listed, err := r.Forge.Pull(ctx, a.Pull.Number)
	current := r.readPull(listed)
	if err != nil || !current.IsOpen() {
		return err
	}
	if err := r.Forge.SetAutoMerge(ctx, listed, false); err != nil || current.Unreadable != nil {
		return err
	}
	// Without its fingerprint, the pull request is judged anew by the first run that proposes it again.
	mark := &current.Body.Marker
	mark.Given.AutoMerge, mark.Pending.AutoMerge, mark.Text = false, false, ""
	return r.Forge.EditPull(ctx, listed.Number, forge.Edit{Body: current.Body.String()})
}
