package pulls

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/git"
)

// editsTrailer carries the fingerprint of a commit's edits, so that a branch can
// be judged before any marker speaks of it.
const editsTrailer = "Bumper-Edits: "

var editsLine = regexp.MustCompile(`(?m)^` + editsTrailer + `(\S+)$`)

func editsOf(message string) string {
	found := editsLine.FindAllStringSubmatch(message, -1)
	if found == nil {
		return ""
	}
	return found[len(found)-1][1]
}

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
func (r *run) survey(ctx context.Context, bases []*base) ([]pull, map[string]head, error) {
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
	maps.DeleteFunc(tips, func(branch, _ string) bool { return !strings.HasPrefix(branch, branchPrefix) })
	heads, err := r.readHeads(ctx, tips, used)
	return pulls, heads, err
}

// listPulls also returns the branches that have had a pull request, though it be
// too old to be listed.
func (r *run) listPulls(ctx context.Context, bases []*base) (pulls []pull, used map[string]bool, err error) {
	if r.Forge == nil {
		return nil, nil, nil
	}
	used = map[string]bool{}
	matters := func(raw string) bool {
		_, mark, err := findMarker(splitLines(raw), "")
		if err != nil || mark.Obsolete {
			return errors.Is(err, errNoMarker) // it may have been replaced with a reason
		}
		used[mark.Branch] = true
		return slices.ContainsFunc(bases, func(b *base) bool { return b.target == r.targetOf(mark) && b.scope.stillMatters(mark) })
	}
	listed, err := r.Forge.Pulls(ctx, forge.Query{HeadRepo: r.fork, BranchPrefix: branchPrefix, Label: label, Matters: matters})
	ours := ownAuthors(listed, r.fork)
	for _, candidate := range slices.Backward(listed) {
		p := r.readPull(candidate)
		if len(ours) > 0 && !ours[candidate.Author] {
			p.body, p.unreadable = body{}, errStranger
		}
		pulls, used[p.branch] = append(pulls, p), true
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

func (r *run) readPull(listed forge.PullRequest) pull {
	p := pull{number: listed.Number, url: listed.URL, title: listed.Title, state: listed.State, base: listed.Base, branch: listed.Head, commit: listed.HeadCommit}
	p.target = target{base: listed.Base, dir: r.Repo.Prefix()}
	if p.body, p.unreadable = parseBody(listed.Body, listed.Head); p.unreadable == nil {
		p.target = r.targetOf(p.body.marker)
	}
	if r.tips[p.target.base] == "" {
		p.target.base = listed.Base // the base was renamed, and the forge followed
	}
	return p
}

// targetOf follows a renamed default branch, as a forge does only for open pull requests.
func (r *run) targetOf(mark marker) target {
	if mark.Default && r.tips[mark.Base] == "" {
		return target{base: r.info.DefaultBranch, dir: mark.Dir}
	}
	return target{base: mark.Base, dir: mark.Dir}
}

func (r *run) readHeads(ctx context.Context, tips map[string]string, used map[string]bool) (map[string]head, error) {
	branches := slices.Sorted(maps.Keys(tips))
	ids := collect(branches, func(branch string) string { return tips[branch] })
	if err := r.git.Fetch(ctx, r.origin, ids...); err != nil {
		return nil, err
	}
	commits, err := r.git.Commits(ctx, ids...)
	// A fork's branch may have a pull request in a repository that this run does not see.
	seesAll := r.Forge != nil && r.fork == "" && !r.info.Fork
	heads := map[string]head{}
	for i, commit := range commits {
		tip := head{commit: commit.ID}
		if edits := editsOf(commit.Message); commit.Sealed && edits != "" {
			tip.sealed, tip.parent, tip.edits = commit.ID, commit.Parents[0], edits
			tip.orphan = seesAll && !used[branches[i]]
		}
		heads[branches[i]] = tip
	}
	return heads, err
}

// markUpdated takes back the open branches to which only the base was added.
func (r *run) markUpdated(ctx context.Context, b *base, s shown) {
	for _, p := range s.pulls {
		tip := s.heads[p.branch]
		if !p.isOpen() || p.unreadable != nil || !tip.foreign() {
			continue
		}
		branch, base := git.Branch{Remote: r.origin, Tip: tip.commit}, git.Branch{Remote: r.upstream, Tip: b.tip}
		sealed, onto, err := r.git.Updated(ctx, branch, base, p.body.marker.Commit)
		if err != nil {
			r.warnf("#%d: cannot tell what was added to its branch: %v", p.number, err)
		} else if onto != "" {
			s.heads[p.branch] = head{commit: tip.commit, sealed: sealed.ID, parent: onto, edits: editsOf(sealed.Message)}
		}
	}
}

// markConflicts asks git, not the forge: forges work conflicts out in the
// background, and GitHub tells them one request at a time.
func (r *run) markConflicts(ctx context.Context, b *base, s shown) error {
	var branches []string
	for branch, tip := range s.heads {
		isOurs := s.local || s.isOpen(branch) || tip.orphan && strings.HasPrefix(branch, b.folder())
		if isOurs && tip.edits != "" && tip.parent != b.tip {
			branches = append(branches, branch)
		}
	}
	if len(branches) == 0 {
		return nil
	}
	conflicts, err := r.git.Conflicts(ctx, b.tip, collect(branches, func(branch string) string { return s.heads[branch].sealed })...)
	for _, branch := range branches {
		tip := s.heads[branch]
		tip.conflicts = conflicts[tip.sealed]
		s.heads[branch] = tip
	}
	return err
}
