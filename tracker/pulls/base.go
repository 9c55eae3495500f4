package pulls

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/proposal"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

// base is one base branch as it stands, with its own configuration and plan.
type base struct {
	reconcile.Wanted
	files   fs.FS
	config  *config.Config
	writer  *proposal.Writer
	plan    *tracker.Plan
	history history.Reader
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
	settings := r.settingsOf(b)
	if b.config, err = config.LoadWith(settings, r.readShared(ctx)); err != nil {
		return nil, err
	}
	files := proposal.Tree{Files: settings, Folder: b.Dir}
	if b.Dir != "" {
		root, err := r.git.RootTree(ctx, b.Tip)
		if err != nil {
			return nil, err
		}
		r.trees, files.Root = append(r.trees, root), root
	}
	if b.writer, err = proposal.New(b.config, files); err != nil {
		return nil, err
	}
	b.Recipe, b.Settings = marker.FingerprintSettings(b.config.PullRequests, settings, r.PostEdit.Line)
	return b, nil
}

// baseNames expands the globs of the command line, or else of the configuration.
func (r *run) baseNames(home *base) ([]string, error) {
	globs := r.Bases
	if len(globs) == 0 {
		globs = home.config.PullRequests.Bases
	}
	if len(globs) == 0 {
		return []string{home.Base}, nil
	}
	var names []string
	for _, glob := range globs {
		switch matches := r.branchesMatching(glob); {
		case len(matches) > 0:
			names = append(names, lists.Without(names, matches)...)
		case len(r.Bases) > 0:
			return nil, &model.UsageError{Message: fmt.Sprintf("no branch matches the base %q", glob)}
		default:
			r.warnf("no branch matches %q of pullRequests.bases", glob)
		}
	}
	return names, nil
}

func (r *run) branchesMatching(globs ...string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.tips)), func(name string) bool {
		matches := func(glob string) bool { return name == glob || doublestar.MatchUnvalidated(glob, name) }
		return strings.HasPrefix(name, marker.BranchPrefix) || !slices.ContainsFunc(globs, matches)
	})
}

// planBases plans each base. One that fails does not stop the others, and a name
// given to --only need not be on all of them.
func (r *run) planBases(ctx context.Context, home *base, asked map[string]bool) ([]*base, error) {
	names, err := r.baseNames(home)
	if err != nil {
		return nil, err
	}
	var bases []*base
	for i, name := range names {
		b, err := home, error(nil)
		if name != home.Base {
			b, err = r.openBase(ctx, name)
		}
		if err == nil {
			b.Asked = asked
			err = r.check(ctx, b)
		}
		_, absent := errors.AsType[*model.UsageError](err)
		switch {
		case err == nil:
			bases = append(bases, b)
			for _, warning := range b.plan.Warnings {
				r.warnf("%s: %s", name, warning)
			}
		case len(names) == 1, absent && len(bases) == 0 && i == len(names)-1:
			return nil, err
		case absent:
			r.warnf("%s: %v", name, err)
		default:
			if err := r.absorb(ctx, reconcile.Result{Base: name}, err); err != nil {
				return nil, err
			}
		}
	}
	return bases, nil
}
