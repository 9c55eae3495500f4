package pulls

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

// takeBackNever clears the boxes that people have withdrawn, on the forge and in pulls.
func (r *run) takeBackNever(ctx context.Context, b *base, pulls []reconcile.Pull) error {
	for i, p := range pulls {
		if !b.TakesBackNever(p) {
			continue
		}
		if !r.DryRun {
			listed, err := r.Forge.Pull(ctx, p.Number)
			if current := r.readPull(listed); err == nil && current.Unreadable == nil {
				err = r.Forge.EditPull(ctx, p.Number, forge.Edit{Body: withoutNever(current).String()})
			}
			if err != nil {
				if err := r.absorb(ctx, resultOf(b, reconcile.Action{Pull: p, Branch: p.Branch}), err); err != nil {
					return err
				}
			}
		}
		pulls[i].Body = withoutNever(p)
	}
	return nil
}

// withoutNever also lifts the decline of a pull request that was closed by hand.
func withoutNever(p reconcile.Pull) marker.Body {
	b := p.Body
	b.Never, b.Marker.Ended = false, false
	b.Marker.Obsolete = b.Marker.Obsolete || p.State == forge.Closed
	return b
}

// obeyNever ends what is ticked. It leaves s as the forge then shows it.
func (r *run) obeyNever(ctx context.Context, b *base, s reconcile.Shown) error {
	b.ObeyNever(s.Pulls)
	for _, e := range b.Endings {
		p := e.Pull
		a := reconcile.Action{Outcome: reconcile.Declined, Reason: `"never" is ticked; clear that box to undo it`, Pull: p, Branch: p.Branch}
		if p.IsOpen() {
			if tip := s.Heads[p.Branch]; !tip.Foreign() {
				a.Head = tip
				delete(s.Heads, p.Branch)
			}
			a.Outcome = reconcile.Closed
			closed := &s.Pulls[slices.IndexFunc(s.Pulls, func(q reconcile.Pull) bool { return q.Number == p.Number })]
			closed.State, closed.Body.Marker.Obsolete = forge.Closed, true
		}
		j := &job{run: r, Action: a, base: b, result: resultOf(b, a)}
		j.result.Never = true
		var err error
		if !p.Body.Marker.Ended && !r.DryRun {
			err = j.end(ctx, e)
		}
		switch {
		case errors.Is(err, errOvertaken):
			j.result.Outcome, j.result.Reason = reconcile.Left, err.Error()
		case err != nil:
			if err := r.absorb(ctx, j.result, err); err != nil {
				return err
			}
			continue
		case !p.IsOpen() && len(e.Components) == 0:
			continue
		}
		r.report.Results = append(r.report.Results, j.result)
	}
	return nil
}

// end turns auto-merge off before all else. It comments, and then closes and marks in one
// write, so that only a person's reopening leaves an ended pull request open.
func (j *job) end(ctx context.Context, e reconcile.Ending) error {
	current, listed, err := j.rereadTicked(ctx)
	if mark := current.Body.Marker; err == nil && current.IsOpen() && (listed.AutoMerge || mark.Given.With(mark.Pending).AutoMerge) {
		err = j.tolerate("end of auto-merge", j.Forge.SetAutoMerge(ctx, listed, false))
	}
	if err == nil {
		err = j.tolerate("closing comment", j.Forge.Comment(ctx, listed.Number, j.endingComment(e)))
	}
	if err == nil {
		current, _, err = j.rereadTicked(ctx)
	}
	if err != nil {
		return err
	}
	mark := &current.Body.Marker
	mark.Ended = true
	if current.IsOpen() {
		mark.Obsolete, mark.Given.AutoMerge, mark.Pending.AutoMerge, mark.Text = true, false, false, ""
		if j.Head.Commit != "" {
			mark.Commit = j.Head.Commit
		}
	}
	if err := j.Forge.EditPull(ctx, current.Number, forge.Edit{Body: current.Body.String(), Close: current.IsOpen()}); err != nil {
		return err
	}
	return j.deleteBranch(ctx)
}

func (j *job) rereadTicked(ctx context.Context) (reconcile.Pull, forge.PullRequest, error) {
	listed, err := j.Forge.Pull(ctx, j.Pull.Number)
	current := j.readPull(listed)
	if err == nil && !current.Body.Never {
		err = errOvertaken
	}
	return current, listed, err
}

func (j *job) endingComment(e reconcile.Ending) string {
	names := lists.Map(e.Pull.Body.Marker.Members, func(m marker.Member) string { return m.Name })
	what, undo := "pull requests", "clear the box in the description"
	if e.OnlyMoves() {
		what = "moves to another registry"
	}
	if j.report.Dashboard != "" {
		undo += ", or tick its row on the dashboard"
	}
	live := slices.DeleteFunc(slices.Clone(j.base.plan.Pinned()), func(c model.Component) bool { return c.Status == model.Skipped })
	return marker.Paragraphs(
		fmt.Sprintf("As the box asks, bumper proposes no more %s for %s. To undo that, %s.", what, someNames(names), undo),
		sameInSettings(e, live),
	)
}
