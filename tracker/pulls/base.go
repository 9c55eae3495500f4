package pulls

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/convention"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/proposal"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

// base is one base branch as it stands, with its own configuration and plan.
type base struct {
	reconcile.Wanted
	files fs.FS
	// settings are the files that config was read from. They are the default branch's if inherits is set.
	settings fs.FS
	inherits bool
	config   *config.Config
	writer   *proposal.Writer
	plan     *tracker.Plan
	history  history.Reader
	// conventions may be called once there is a plan.
	conventions func() *convention.Repository
}

// openBase fetches a branch, and checks its configuration and templates.
func (r *run) openBase(ctx context.Context, name string) (*base, error) {
	b := &base{}
	b.IsDefault = name == r.info.DefaultBranch
	b.Target, b.Tip = marker.Target{Base: name, Dir: r.Repo.Prefix()}, r.tips[name]
	if b.Tip == "" {
		return nil, fmt.Errorf("the branch %s has no commit: pull requests are made from what is committed", name)
	}
	if err := r.git.Fetch(ctx, r.upstream, b.Tip); err != nil {
		return nil, err
	}
	tree, err := r.git.Tree(ctx, b.Tip)
	if err != nil {
		return nil, err
	}
	r.trees, b.files = append(r.trees, tree), tree
	if err := r.configure(ctx, b); err != nil {
		return nil, err
	}
	files := proposal.Tree{Files: b.settings, Folder: b.Dir}
	if b.inherits {
		files.Root = tree // the branch has its own owners
	}
	checkout := tracker.Checkout{Root: tree, Folder: b.Dir}
	if b.Dir != "" {
		root, err := r.git.RootTree(ctx, b.Tip)
		if err != nil {
			return nil, err
		}
		r.trees, files.Root, checkout.Root = append(r.trees, root), root, root
	}
	b.conventions = r.conventionsOf(ctx, b, checkout)
	if b.writer, err = proposal.New(b.config, files); err != nil {
		return nil, err
	}
	b.Recipe, b.Settings = marker.FingerprintSettings(b.config.PullRequests, b.settings, r.PostEdit.Line)
	return b, nil
}

// baseNames expands the globs of the command line, or else of the configuration. They are
// alternatives: only a command line of which none matches is a mistake.
func (r *run) baseNames() ([]string, error) {
	globs := r.Bases
	if len(globs) == 0 {
		globs = r.defaultBase.config.PullRequests.Bases
	}
	if len(globs) == 0 {
		return []string{r.defaultBase.Base}, nil
	}
	var names, unmatched []string
	for _, glob := range globs {
		matches := r.branchesMatching(glob)
		if names = lists.AppendNew(names, matches...); len(matches) == 0 {
			unmatched = append(unmatched, strconv.Quote(glob))
		}
	}
	switch missing := strings.Join(unmatched, " or "); {
	case missing == "":
	case len(r.Bases) == 0:
		r.warnf("no branch matches %s of pullRequests.bases", missing)
	case len(names) == 0:
		return nil, model.UsageErrorf("no branch matches the base %s", missing)
	case !r.InFleet:
		r.warnf("no branch matches the base %s", missing)
	}
	return names, nil
}

func (r *run) branchesMatching(globs ...string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.tips)), func(name string) bool {
		matches := func(glob string) bool { return name == glob || doublestar.MatchUnvalidated(glob, name) }
		return strings.HasPrefix(name, marker.BranchPrefix) || !slices.ContainsFunc(globs, matches)
	})
}

// planBases opens each base, and calls plan to set its plan. One that fails does not stop
// the others, and a name given to --only need not be on all of them.
func (r *run) planBases(ctx context.Context, plan func(*base) error) ([]*base, error) {
	names, err := r.baseNames()
	if err != nil {
		return nil, err
	}
	var bases []*base
	var lacking []error
	for _, name := range names {
		b, err := r.defaultBase, error(nil)
		if name != b.Base {
			b, err = r.openBase(ctx, name)
		}
		if err == nil {
			err = plan(b)
		}
		_, lacks := errors.AsType[*model.UsageError](err)
		switch {
		case err == nil:
			bases = append(bases, b)
			r.warnOfPlan(b)
		case len(names) == 1:
			return nil, err
		case lacks:
			lacking = append(lacking, fmt.Errorf("%s: %w", name, err))
		default:
			if err := r.absorb(ctx, reconcile.Result{Base: name}, err); err != nil {
				return nil, err
			}
		}
	}
	if len(lacking) > 0 && len(lacking) == len(names) {
		return nil, errors.Unwrap(lacking[0])
	}
	for i := 0; i < len(lacking) && !r.InFleet; i++ {
		r.warnf("%v", lacking[i])
	}
	return bases, nil
}

func (r *run) warnOfPlan(b *base) {
	for _, warning := range b.plan.Warnings {
		// Rules that were written for the default branch need not fit an older one.
		if !b.inherits || !strings.HasPrefix(warning, config.FileName+":") {
			r.warnf("%s: %s", b.Base, warning)
		}
	}
	for i := 0; i < len(b.plan.Unmatched) && !r.InFleet; i++ {
		r.warnf("%s: %v", b.Base, b.plan.Unmatched[i])
	}
}

// planOptions keep a release branch to patches, unless the command line names a level.
func (r *run) planOptions(b *base) tracker.Options {
	opts := r.Plan
	opts.Config, opts.History, opts.MergedAt = b.config, r.historyOf(b), r.mergeTimesOf(b)
	if !b.IsDefault {
		opts.Level, opts.Moves = cmp.Or(opts.Level, min(b.config.Level, version.Patch), version.Patch), false
	}
	return opts
}
