package pulls

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/git"
	"github.com/bumper/bumper/tracker/proposal"
	"github.com/bumper/bumper/tracker/proposal/inert"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

// errOvertaken is an action that someone else's write has made needless or wrong.
var errOvertaken = errors.New("it changed during the run")

// job is an action on its way. It fills in the result as it goes.
type job struct {
	*run
	reconcile.Action
	base   *base
	result reconcile.Result
}

func resultOf(b *base, a reconcile.Action) reconcile.Result {
	result := reconcile.Result{
		Outcome: a.Outcome, Reason: a.Reason, Base: b.Base, Branch: a.Branch,
		Number: a.Pull.Number, URL: a.Pull.URL, Title: a.Pull.Title,
		Group: a.Pull.Body.Marker.Group, Steps: reconcile.StepsOf(a.Pull.Body.Marker.Members),
	}
	if a.Offer != nil {
		result.Group, result.Steps = a.Offer.Group, reconcile.StepsOf(a.Offer.Members())
	}
	return result
}

func (r *run) carryOut(ctx context.Context, b *base, a reconcile.Action) (reconcile.Result, error) {
	j := &job{run: r, Action: a, base: b, result: resultOf(b, a)}
	err := j.do(ctx)
	switch {
	case errors.Is(err, errOvertaken) || errors.Is(err, git.ErrStaleLease):
		j.result.Outcome, j.result.Reason, j.result.Body, err = reconcile.Left, err.Error(), "", nil
	case errors.Is(err, git.ErrQueued):
		j.result.Outcome, j.result.Reason, j.result.Body, err = reconcile.Left, "it waits in a merge queue", "", nil
	case errors.Is(err, git.ErrWorkflows) && a.Verb == reconcile.Create && !slices.ContainsFunc(a.Offer.Bumps(), isImage):
		// Nearly every repository pins actions and tools in its workflows, and the default token may not edit those.
		j.warnf("%s waits: %v", j.result.Title, err)
		j.result.Outcome, j.result.Reason, j.result.Body, err = reconcile.Waiting, "the token may not change workflows", "", nil
	}
	return j.result, err
}

func isImage(bump model.Bump) bool { return bump.Kind == manifests.Image }

func (j *job) do(ctx context.Context) error {
	// A text that cannot be written must fail before anything is pushed.
	if j.previews(j.Action) || j.Reword && j.Verb != reconcile.NoAction {
		if _, _, err := j.describe(j.Pull.Body, nil); err != nil {
			return err
		}
	}
	if j.DryRun {
		return nil
	}
	switch j.Verb {
	case reconcile.Create:
		return j.create(ctx)
	case reconcile.Update:
		return j.update(ctx)
	case reconcile.Complete:
		return j.complete(ctx, j.Pull.Body.Marker.Pending)
	case reconcile.Retire:
		return j.retire(ctx)
	case reconcile.Prune:
		return j.deleteBranch(ctx)
	case reconcile.NoAction:
	}
	return nil
}

// create pushes, and then opens the pull request with a marker that lists what is
// still to be asked for.
func (j *job) create(ctx context.Context) error {
	commit, generated, err := j.push(ctx)
	if err != nil {
		return err
	}
	b, title, err := j.describe(marker.Body{Marker: marker.Marker{Commit: commit}}, generated)
	if err != nil || j.Forge == nil {
		return err
	}
	created, err := j.Forge.CreatePull(ctx, forge.NewPullRequest{Title: title, Body: b.String(), Base: j.base.Base, Head: j.Branch, HeadRepo: j.fork})
	if err != nil {
		return err
	}
	j.Pull = j.readPull(created)
	j.result.Number, j.result.URL = created.Number, created.URL
	return j.complete(ctx, j.Pull.Body.Marker.Pending)
}

func (j *job) update(ctx context.Context) error {
	current, listed, err := j.reread(ctx)
	if err != nil {
		return err
	}
	mark := current.Body.Marker
	if err := j.settleAutoMerge(ctx, current.Body, listed); err != nil {
		return err
	}
	commit, generated, err := j.push(ctx)
	if err == nil && j.Rebuild {
		current, _, err = j.reread(ctx) // the post-edit command may have taken minutes
	}
	if err != nil {
		return err
	}
	b, edit := current.Body, forge.Edit{}
	b.Marker.Commit, b.Marker.Members, b.Marker.Obsolete = commit, j.Offer.Members(), false
	if j.Reword {
		var title string
		b.Rebase = b.Rebase && !j.Pull.Body.Rebase
		if b, title, err = j.describe(b, generated); err != nil {
			return err
		}
		// A person's title stays, and so does what they put around bumper's.
		edit.Title = strings.Replace(current.Title, mark.Title, title, 1)
		j.result.Title = edit.Title
	}
	edit.Body = b.String()
	if err := j.Forge.EditPull(ctx, current.Number, edit); err != nil {
		return err
	}
	return j.complete(ctx, b.Marker.Pending)
}

// settleAutoMerge comes before a push. A larger step must not be pushed under an
// auto-merge that was meant for a smaller. And where the push itself ends auto-merge,
// the marker says first that it is due again, or it would pass for a person's choice.
func (j *job) settleAutoMerge(ctx context.Context, b marker.Body, listed forge.PullRequest) error {
	mark := &b.Marker
	if mark.Given.With(mark.Pending).AutoMerge && !j.mayAutoMerge() {
		return j.Forge.SetAutoMerge(ctx, listed, false)
	}
	if j.pushEndsAutoMerge() && j.Rebuild && mark.Given.AutoMerge && listed.AutoMerge {
		mark.OweAutoMerge()
		return j.Forge.EditPull(ctx, listed.Number, forge.Edit{Body: b.String()})
	}
	return nil
}

// reread gets the pull request as it is now, so that an edit loses nothing that a
// person wrote since the run began. One whose box "never" was ticked meanwhile is the next run's.
func (j *job) reread(ctx context.Context) (reconcile.Pull, forge.PullRequest, error) {
	return j.rereadPull(ctx, j.Pull.Number)
}

func (r *run) rereadPull(ctx context.Context, number int) (reconcile.Pull, forge.PullRequest, error) {
	listed, err := r.Forge.Pull(ctx, number)
	current := r.readPull(listed)
	if err == nil && (!current.IsOpen() || current.Unreadable != nil || current.Body.Never) {
		err = errOvertaken
	}
	return current, listed, err
}

// complete asks for what is pending, and then strikes it from the marker. Asking
// twice does no harm, and a refusal is final.
func (j *job) complete(ctx context.Context, pending marker.Extras) error {
	if pending.IsZero() {
		return nil
	}
	if len(pending.Labels) > 0 {
		if err := j.tolerate("labels", j.Forge.AddLabels(ctx, j.Pull.Number, pending.Labels)); err != nil {
			return err
		}
	}
	if len(pending.Reviewers) > 0 {
		refused, err := j.Forge.RequestReviews(ctx, j.Pull.Number, pending.Reviewers)
		if err := j.tolerate("reviewers", err); err != nil {
			return err
		}
		if len(refused) > 0 {
			j.warnf("%s: %s cannot be asked for a review", forge.Reference(j.Pull.Number, j.Pull.URL), strings.Join(refused, ", "))
		}
	}
	current, listed, err := j.reread(ctx)
	// The marker is text that can be edited, so the configuration has the last word.
	if err == nil && pending.AutoMerge && j.mayAutoMerge() {
		err = j.tolerate("auto-merge", j.Forge.SetAutoMerge(ctx, listed, true))
	}
	if errors.Is(err, forge.ErrNotYet) {
		j.warnf("%s: %v; the next run looks again", forge.Reference(j.Pull.Number, j.Pull.URL), err)
		if pending.AutoMerge, err = false, nil; pending.IsZero() {
			if j.Verb == reconcile.Complete {
				j.result.Outcome, j.result.Reason = reconcile.Unchanged, ""
			}
			return nil
		}
	}
	if err == nil {
		mark := &current.Body.Marker
		mark.Given, mark.Pending = mark.Given.With(pending), mark.Pending.Without(pending)
		err = j.Forge.EditPull(ctx, current.Number, forge.Edit{Body: current.Body.String()})
	}
	if errors.Is(err, errOvertaken) {
		return nil
	}
	return err
}

func (j *job) mayAutoMerge() bool {
	return j.isWithinAutoMerge() && len(proposal.Doubts(j.Offer.Bumps(), j.Offer.Changes(), j.Offer.Evidence)) == 0
}

// isWithinAutoMerge reports whether every step is within the auto-merge level. A move
// to another registry never is: firewalls and pull secrets may not follow.
func (j *job) isWithinAutoMerge() bool {
	tooLarge := func(s reconcile.Candidate) bool { return !s.IsWithinAutoMerge(j.base.config.PullRequests.AutoMerge) }
	return j.Offer.Track != marker.MovesTrack && !slices.ContainsFunc(j.Offer.Steps, tooLarge)
}

func (j *job) tolerate(what string, err error) error {
	if errors.Is(err, forge.ErrRefused) {
		j.warnf("%s is without its %s: %v", forge.Reference(j.Pull.Number, j.Pull.URL), what, err)
		return nil
	}
	return err
}

// retire comments first, and then closes and marks in one write: at no moment can
// the pull request be taken for a declined one.
func (j *job) retire(ctx context.Context) error {
	if _, err := j.untouched(ctx); err != nil {
		return err
	}
	comment := fmt.Sprintf("Closed as obsolete: %s.\n\nThis is no decline: bumper proposes the step again if it is ever needed.", inert.Text(j.Reason))
	if err := j.Forge.Comment(ctx, j.Pull.Number, comment); err != nil {
		return err
	}
	b, err := j.untouched(ctx)
	if err != nil {
		return err
	}
	b.Marker.Obsolete, b.Marker.Commit = true, cmp.Or(j.Head.Commit, b.Marker.Commit)
	if err := j.Forge.EditPull(ctx, j.Pull.Number, forge.Edit{Body: b.String(), Close: true}); err != nil {
		return err
	}
	return j.deleteBranch(ctx)
}

// untouched returns the body of a pull request to which nobody has pushed during the run.
func (j *job) untouched(ctx context.Context) (marker.Body, error) {
	current, listed, err := j.reread(ctx)
	if err == nil && j.Head.Commit != "" && listed.HeadCommit != j.Head.Commit {
		err = errOvertaken
	}
	return current.Body, err
}

func (j *job) deleteBranch(ctx context.Context) error {
	if j.Head.Commit == "" {
		return nil
	}
	err := j.git.Push(ctx, j.origin, git.Update{Branch: j.Branch, Lease: j.Head.Commit})
	if errors.Is(err, git.ErrProtected) || errors.Is(err, git.ErrStaleLease) {
		j.warnf("the branch %s stays: %v", j.Branch, err)
		return nil
	}
	return err
}
