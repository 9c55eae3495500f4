package pulls

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/git"
	"github.com/bumper/bumper/tracker/proposal"
	"github.com/bumper/bumper/tracker/proposal/inert"
)

// errOvertaken is an action that someone else's write has made needless or wrong.
var errOvertaken = errors.New("it changed during the run")

// job is an action on its way. It fills in the result as it goes.
type job struct {
	*run
	action
	base   *base
	result Result
}

func (r *run) carryOut(ctx context.Context, b *base, a action) (Result, error) {
	j := &job{run: r, action: a, base: b, result: Result{
		Outcome: a.outcome, Reason: a.reason, Base: b.base, Branch: a.branch,
		Number: a.pull.number, URL: a.pull.url, Title: a.pull.title,
		Group: a.pull.body.marker.Group, Steps: stepsOf(a.pull.body.marker.Members),
	}}
	if a.offer != nil {
		j.result.Group, j.result.Steps = a.offer.group, stepsOf(a.offer.members())
	}
	err := j.do(ctx)
	if errors.Is(err, errOvertaken) || errors.Is(err, git.ErrStaleLease) {
		j.result.Outcome, j.result.Reason, j.result.Body, err = Left, err.Error(), "", nil
	}
	return j.result, err
}

func (j *job) do(ctx context.Context) error {
	// A text that cannot be written must fail before anything is pushed.
	if j.previews(j.action) || j.reword && j.verb != report {
		if _, _, err := j.describe(j.pull.body, nil); err != nil {
			return err
		}
	}
	if j.DryRun {
		return nil
	}
	switch j.verb {
	case create:
		return j.create(ctx)
	case update:
		return j.update(ctx)
	case complete:
		return j.complete(ctx, j.pull.body.marker.Pending)
	case retire:
		return j.retire(ctx)
	case prune:
		return j.deleteBranch(ctx)
	case report:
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
	b, title, err := j.describe(body{marker: marker{Commit: commit}}, generated)
	if err != nil || j.Forge == nil {
		return err
	}
	created, err := j.Forge.CreatePull(ctx, forge.NewPullRequest{Title: title, Body: b.String(), Base: j.base.base, Head: j.branch, HeadRepo: j.fork})
	if err != nil {
		return err
	}
	j.pull = j.readPull(created)
	j.result.Number, j.result.URL = created.Number, created.URL
	return j.complete(ctx, j.pull.body.marker.Pending)
}

func (j *job) update(ctx context.Context) error {
	current, listed, err := j.reread(ctx)
	if err != nil {
		return err
	}
	// A larger step must not be pushed under an auto-merge that was meant for a smaller.
	mark := current.body.marker
	if mark.Given.with(mark.Pending).AutoMerge && !j.mayAutoMerge() {
		if err := j.Forge.SetAutoMerge(ctx, listed, false); err != nil {
			return err
		}
	}
	commit, generated, err := j.push(ctx)
	if err == nil && j.rebuild {
		current, _, err = j.reread(ctx) // the post-edit command may have taken minutes
	}
	if err != nil {
		return err
	}
	b, edit := current.body, forge.Edit{}
	b.marker.Commit, b.marker.Members, b.marker.Obsolete = commit, j.offer.members(), false
	if j.reword {
		var title string
		b.rebase = b.rebase && !j.pull.body.rebase
		if b, title, err = j.describe(b, generated); err != nil {
			return err
		}
		// A person's title stays, and so does what they put around bumper's.
		edit.Title = strings.Replace(current.title, mark.Title, title, 1)
		j.result.Title = edit.Title
	}
	edit.Body = b.String()
	if err := j.Forge.EditPull(ctx, current.number, edit); err != nil {
		return err
	}
	return j.complete(ctx, b.marker.Pending)
}

// reread gets the pull request as it is now, so that an edit loses nothing that a
// person wrote since the run began.
func (j *job) reread(ctx context.Context) (pull, forge.PullRequest, error) {
	listed, err := j.Forge.Pull(ctx, j.pull.number)
	current := j.readPull(listed)
	if err == nil && (!current.isOpen() || current.unreadable != nil) {
		err = errOvertaken
	}
	return current, listed, err
}

// complete asks for what is pending, and then strikes it from the marker. Asking
// twice does no harm, and a refusal is final.
func (j *job) complete(ctx context.Context, pending extras) error {
	if pending.IsZero() {
		return nil
	}
	if len(pending.Labels) > 0 {
		if err := j.tolerate("labels", j.Forge.AddLabels(ctx, j.pull.number, pending.Labels)); err != nil {
			return err
		}
	}
	if len(pending.Reviewers) > 0 {
		refused, err := j.Forge.RequestReviews(ctx, j.pull.number, pending.Reviewers)
		if err := j.tolerate("reviewers", err); err != nil {
			return err
		}
		if len(refused) > 0 {
			j.warnf("#%d: %s cannot be asked for a review", j.pull.number, strings.Join(refused, ", "))
		}
	}
	current, listed, err := j.reread(ctx)
	// The marker is text that can be edited, so the configuration has the last word.
	if err == nil && pending.AutoMerge && j.mayAutoMerge() {
		err = j.tolerate("auto-merge", j.Forge.SetAutoMerge(ctx, listed, true))
	}
	if err == nil {
		mark := &current.body.marker
		mark.Given, mark.Pending = mark.Given.with(pending), mark.Pending.without(pending)
		err = j.Forge.EditPull(ctx, current.number, forge.Edit{Body: current.body.String()})
	}
	if errors.Is(err, errOvertaken) {
		return nil
	}
	return err
}

func (j *job) mayAutoMerge() bool {
	return j.isWithinAutoMerge() && len(proposal.Doubts(j.offer.bumps(), j.offer.changes(), j.offer.evidence)) == 0
}

// isWithinAutoMerge reports whether every step is within the auto-merge level. A move
// to another registry never is: firewalls and pull secrets may not follow.
func (j *job) isWithinAutoMerge() bool {
	tooLarge := func(s step) bool { return s.Level > j.base.config.PullRequests.AutoMerge }
	return j.offer.track != movesTrack && !slices.ContainsFunc(j.offer.steps, tooLarge)
}

func (j *job) tolerate(what string, err error) error {
	if errors.Is(err, forge.ErrRefused) {
		j.warnf("#%d is without its %s: %v", j.pull.number, what, err)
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
	comment := fmt.Sprintf("Closed as obsolete: %s.\n\nThis is no decline: bumper proposes the step again if it is ever needed.", inert.Text(j.reason))
	if err := j.Forge.Comment(ctx, j.pull.number, comment); err != nil {
		return err
	}
	b, err := j.untouched(ctx)
	if err != nil {
		return err
	}
	b.marker.Obsolete, b.marker.Commit = true, cmp.Or(j.head.commit, b.marker.Commit)
	if err := j.Forge.EditPull(ctx, j.pull.number, forge.Edit{Body: b.String(), Close: true}); err != nil {
		return err
	}
	return j.deleteBranch(ctx)
}

// untouched returns the body of a pull request to which nobody has pushed during the run.
func (j *job) untouched(ctx context.Context) (body, error) {
	current, listed, err := j.reread(ctx)
	if err == nil && j.head.commit != "" && listed.HeadCommit != j.head.commit {
		err = errOvertaken
	}
	return current.body, err
}

func (j *job) deleteBranch(ctx context.Context) error {
	if j.head.commit == "" {
		return nil
	}
	err := j.git.Push(ctx, j.origin, git.Update{Branch: j.branch, Lease: j.head.commit})
	if errors.Is(err, git.ErrProtected) || errors.Is(err, git.ErrStaleLease) {
		j.warnf("the branch %s stays: %v", j.branch, err)
		return nil
	}
	return err
}
