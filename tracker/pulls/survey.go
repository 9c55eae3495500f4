package pulls

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/git"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

// connect finds the remotes and the default branch, which without a forge is the
// one that is checked out.
func (r *run) connect(ctx context.Context) (err error) {
	if r.Forge == nil {
		r.upstream, r.origin = r.Repo.Local(), r.Repo.Local()
		if r.info.DefaultBranch, err = r.Repo.Branch(ctx); err != nil {
			return err
		}
		r.info.DefaultBranch = cmp.Or(r.info.DefaultBranch, "HEAD")
		return r.listBases(ctx)
	}
	if r.info, err = r.Forge.Info(ctx); err != nil {
		return err
	}
	if r.info.Archived && !r.DryRun {
		return fmt.Errorf("%s is archived or read-only, and takes no pull requests", r.info.Name)
	}
	r.upstream = git.Remote{URL: r.info.CloneURL, Token: r.Forge.Token}
	r.origin = r.upstream
	if r.Fork != nil {
		fork, err := r.Fork.Info(ctx)
		if err != nil {
			return err
		}
		if fork.Name != r.info.Name {
			r.fork, r.origin = fork.Name, git.Remote{URL: fork.CloneURL, Token: r.Fork.Token}
		}
	}
	return r.listBases(ctx)
}

func (r *run) listBases(ctx context.Context) (err error) {
	if r.tips, err = r.git.Branches(ctx, r.upstream); err == nil && r.info.DefaultBranch == "HEAD" {
		r.tips["HEAD"], err = r.Repo.Resolve(ctx, "HEAD")
	}
	return err
}

// survey reads bumper's pull requests and then the branches, so that no base is
// older than a merge that the list shows.
func (r *run) survey(ctx context.Context, bases []*base) ([]reconcile.Pull, map[string]reconcile.Head, error) {
	pulls, used, err := r.listPulls(ctx, bases)
	if err == nil {
		err = r.listBases(ctx)
	}
	tips := maps.Clone(r.tips)
	if err == nil && r.fork != "" {
		tips, err = r.git.Branches(ctx, r.origin)
	}
	if err != nil {
		return nil, nil, err
	}
	maps.DeleteFunc(tips, func(branch, _ string) bool { return !strings.HasPrefix(branch, marker.BranchPrefix) })
	heads, err := r.readHeads(ctx, tips, used)
	return pulls, heads, err
}

// listPulls also returns the branches that have had a pull request, though it be
// too old to be listed.
func (r *run) listPulls(ctx context.Context, bases []*base) (pulls []reconcile.Pull, used map[string]bool, err error) {
	if r.Forge == nil {
		return nil, nil, nil
	}
	used = map[string]bool{}
	matters := func(raw string) bool {
		_, mark, err := marker.Find(marker.SplitLines(raw), "")
		if body, _ := marker.ParseBody(raw, ""); body.Never {
			return true
		}
		if err != nil || mark.Obsolete {
			return errors.Is(err, marker.ErrNoMarker) // it may have been replaced with a reason
		}
		used[mark.Branch] = true
		return slices.ContainsFunc(bases, func(b *base) bool { return b.Target == r.targetOf(mark) && b.Scope.StillMatters(mark) })
	}
	listed, err := r.Forge.Pulls(ctx, forge.Query{HeadRepo: r.fork, BranchPrefix: marker.BranchPrefix, Label: label, Matters: matters})
	ours := ownAuthors(listed, r.fork)
	for _, candidate := range slices.Backward(listed) {
		p := r.readPull(candidate)
		if len(ours) > 0 && !ours[candidate.Author] {
			p.Body, p.Unreadable = marker.Body{}, marker.ErrStranger
		}
		pulls, used[p.Branch] = append(pulls, p), true
	}
	return pulls, used, err
}

// ownAuthors are the accounts that bumper has run as. Any reader can open a pull
// request from one of its branches, but cannot label it, own the fork or be an App.
func ownAuthors(listed []forge.PullRequest, fork string) map[string]bool {
	forkOwner, _, _ := strings.Cut(fork, "/")
	authors := map[string]bool{}
	for _, p := range listed {
		labelled := slices.ContainsFunc(p.Labels, func(name string) bool { return strings.EqualFold(name, label) })
		if labelled || strings.EqualFold(p.Author, forkOwner) || strings.HasSuffix(p.Author, "[bot]") {
			authors[p.Author] = true
		}
	}
	return authors
}

func (r *run) readPull(listed forge.PullRequest) reconcile.Pull {
	p := reconcile.Pull{Number: listed.Number, URL: listed.URL, Title: listed.Title, State: listed.State, Base: listed.Base, Branch: listed.Head, Commit: listed.HeadCommit, AutoMerge: listed.AutoMerge}
	p.Target = marker.Target{Base: listed.Base, Dir: r.Repo.Prefix()}
	if p.Body, p.Unreadable = marker.ParseBody(listed.Body, listed.Head); p.Unreadable == nil {
		p.Target = r.targetOf(p.Body.Marker)
	}
	if r.tips[p.Target.Base] == "" {
		p.Target.Base = listed.Base // the base was renamed, and the forge followed
	}
	return p
}

// targetOf follows a renamed default branch, as a forge does only for open pull requests.
func (r *run) targetOf(mark marker.Marker) marker.Target {
	if mark.Default && r.tips[mark.Base] == "" {
		return marker.Target{Base: r.info.DefaultBranch, Dir: mark.Dir}
	}
	return marker.Target{Base: mark.Base, Dir: mark.Dir}
}

func (r *run) readHeads(ctx context.Context, tips map[string]string, used map[string]bool) (map[string]reconcile.Head, error) {
	branches := slices.Sorted(maps.Keys(tips))
	ids := lists.Map(branches, func(branch string) string { return tips[branch] })
	if err := r.git.Fetch(ctx, r.origin, ids...); err != nil {
		return nil, err
	}
	commits, err := r.git.Commits(ctx, ids...)
	// A fork's branch may have a pull request in a repository that this run does not see.
	seesAll := r.Forge != nil && r.fork == "" && !r.info.Fork
	heads := map[string]reconcile.Head{}
	for i, commit := range commits {
		tip := reconcile.Head{Commit: commit.ID}
		if edits := marker.EditsOf(commit.Message); commit.Sealed && edits != "" {
			tip.Sealed, tip.Parent, tip.Edits = commit.ID, commit.Parents[0], edits
			tip.Orphan = seesAll && !used[branches[i]]
		}
		heads[branches[i]] = tip
	}
	return heads, err
}

// markUpdated takes back the open branches to which only the base was added.
func (r *run) markUpdated(ctx context.Context, b *base, s reconcile.Shown) {
	for _, p := range s.Pulls {
		tip := s.Heads[p.Branch]
		if !p.IsOpen() || p.Unreadable != nil || !tip.Foreign() {
			continue
		}
		branch, base := git.Branch{Remote: r.origin, Tip: tip.Commit}, git.Branch{Remote: r.upstream, Tip: b.Tip}
		sealed, onto, err := r.git.Updated(ctx, branch, base, p.Body.Marker.Commit)
		if err != nil {
			r.warnf("%s: cannot tell what was added to its branch: %v", forge.Reference(p.Number, p.URL), err)
		} else if onto != "" {
			s.Heads[p.Branch] = reconcile.Head{Commit: tip.Commit, Sealed: sealed.ID, Parent: onto, Edits: marker.EditsOf(sealed.Message)}
		}
	}
}

// markConflicts asks git, not the forge: forges work conflicts out in the
// background, and GitHub tells them one request at a time.
func (r *run) markConflicts(ctx context.Context, b *base, s reconcile.Shown) error {
	var branches []string
	for branch, tip := range s.Heads {
		isOurs := s.Local || s.IsOpen(branch) || tip.Orphan && strings.HasPrefix(branch, b.Folder())
		if isOurs && tip.Edits != "" && tip.Parent != b.Tip {
			branches = append(branches, branch)
		}
	}
	if len(branches) == 0 {
		return nil
	}
	conflicts, err := r.git.Conflicts(ctx, b.Tip, lists.Map(branches, func(branch string) string { return s.Heads[branch].Sealed })...)
	for _, branch := range branches {
		tip := s.Heads[branch]
		tip.Conflicts = conflicts[tip.Sealed]
		s.Heads[branch] = tip
	}
	return err
}
