package pulls

import (
	"cmp"
	"context"
	"errors"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/git"
	"github.com/bumper/bumper/tracker/lists"
)

// commitSigned makes the commit, and has the forge sign it where it can. A forge signs
// only as itself, so git's own signing and a configured author come first.
func (r *run) commitSigned(ctx context.Context, draft git.Draft) (id string, err error) {
	signer, signs := cmp.Or(r.Fork, r.Forge).(forge.Signer)
	if !signs || r.git.Signs() || draft.Author != (git.Person{}) {
		return r.git.Commit(ctx, draft)
	}
	if draft.SignOff { // the trailer has to name the author
		if draft.Author.Name, draft.Author.Email, err = signer.Author(ctx); err != nil {
			return "", err
		}
	}
	if id, err = r.git.Commit(ctx, draft); err != nil {
		return "", err
	}
	signed, err := r.git.Remake(ctx, r.origin, id, func(p git.Patch) (string, error) {
		changes := lists.Map(p.Changes, func(c git.Change) forge.Change { return forge.Change(c) })
		return signer.SignCommit(ctx, forge.Commit{Message: p.Message, Parent: p.Parent, ParentTree: p.ParentTree, Changes: changes})
	})
	if errors.Is(err, forge.ErrRefused) { // where a rule is the cause, the push names it
		r.warnf("a commit goes unsigned: %v", err)
		return id, nil
	}
	return signed, err
}
