// Package pulls keeps a repository's pull requests in step with its plan.
//
// The forge holds all state, and each write leaves it such that the next run can
// go on from there. A run surveys the bases and the forge, reconciles the two in a
// pure function, and carries out the actions that result. Programs call [Sync].
package pulls

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/evidence"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/git"
	"github.com/bumper/bumper/tracker/pulls/internal/dashboard"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

// label is on everything that bumper opens, so that it is found again cheaply.
const label = "bumper"

// Options say which repository to work on, and how.
type Options struct {
	// Repo lends its objects and git's settings. It may be bare or shallow.
	Repo *git.Repo
	// Forge is nil for a run that makes branches in Repo and opens nothing.
	Forge forge.Repo
	// Fork, if set, takes the branches instead of Forge.
	Fork forge.Repo
	// Bases are names or globs of branches, in place of the configured ones.
	Bases []string
	// InFleet says that the bases and the names are for many repositories, so that one which fits none here is no slip.
	InFleet bool
	// Plan is for every base. Sync sets its Config, MajorsApart, Requested, Released, History and MergedAt.
	Plan tracker.Options
	// Collector gathers the evidence for descriptions. Nil leaves it out.
	Collector *evidence.Collector
	// PostEdit, if it has a Line, runs before each commit.
	PostEdit Command
	// Limit replaces the configured limit on open pull requests; 0 is none.
	Limit *int
	// CacheDir keeps what was read of the history. It may be empty.
	CacheDir string
	// DryRun writes nothing, and puts the text of each pull request in the report.
	DryRun bool
	// WorkTree is the user's files. A dry or local run takes the default branch's
	// configuration from there, so that it can be tried before it is committed.
	WorkTree fs.FS
}

// run is one Sync.
type run struct {
	Options
	git *git.Workspace
	// upstream has the bases, and origin bumper's branches.
	upstream, origin git.Remote
	info             forge.Repository
	fork             string            // "owner/name", or empty
	tips             map[string]string // of upstream's branches
	trees            []*git.Tree
	defaultBase      *base
	// sharedHolds are the default branch's, as they are for the other bases. It is nil until one is opened.
	sharedHolds []config.Hold
	report      Report
}

// Sync opens, updates and closes the pull requests of one repository. What fails
// for one component or base is a result in the report. The error is for what ends
// the run, and the report then holds what was done until then.
func Sync(ctx context.Context, opts Options) (Report, error) {
	return withRun(ctx, opts, func(r *run) error { return r.sync(ctx) })
}

// withRun calls work once the default branch is open, and cleans up after it.
func withRun(ctx context.Context, opts Options, work func(*run) error) (Report, error) {
	workspace, err := opts.Repo.Workspace(ctx)
	if err != nil {
		return Report{}, err
	}
	r := &run{Options: opts, git: workspace}
	if err = r.connect(ctx); err == nil {
		r.defaultBase, err = r.openBase(ctx, r.info.DefaultBranch)
	}
	if err == nil {
		err = work(r)
	}
	for _, tree := range r.trees {
		_ = tree.Close() // it was only read
	}
	return r.report, errors.Join(err, workspace.Close())
}

func (r *run) sync(ctx context.Context) error {
	board, err := r.findDashboard(ctx, r.defaultBase.config)
	if err != nil {
		return err
	}
	bases, err := r.planBases(ctx, func(b *base) error {
		b.Asked = board.asked
		return r.check(ctx, b)
	})
	if err != nil {
		return err
	}
	pulls, heads, err := r.survey(ctx, bases)
	if err != nil {
		return err
	}
	for i, b := range bases {
		own := slices.DeleteFunc(slices.Clone(pulls), func(p reconcile.Pull) bool { return p.Target != b.Target })
		if err := r.takeBackNever(ctx, b, own); err != nil {
			return err
		}
		if bases[i], err = r.catchUp(ctx, b, own); err == nil {
			err = r.syncBase(ctx, bases[i], reconcile.Shown{Pulls: own, Heads: maps.Clone(heads), Local: r.Forge == nil})
		}
		if err := r.absorb(ctx, reconcile.Result{Base: b.Base}, err); err != nil {
			return err
		}
	}
	return r.absorb(ctx, reconcile.Result{Title: dashboard.Title}, r.writeDashboard(ctx, board, bases))
}

func (r *run) syncBase(ctx context.Context, b *base, s reconcile.Shown) error {
	r.markUpdated(ctx, b, s)
	if err := r.obeyNever(ctx, b, s); err != nil {
		return err
	}
	if err := r.markConflicts(ctx, b, s); err != nil {
		return err
	}
	if err := r.markStalls(ctx, b, s); err != nil {
		return err
	}
	if b.IsDefault {
		r.report.Plan = b.plan
	}
	r.report.Results = slices.Concat(r.report.Results, b.failures(), b.unproposed())
	for _, c := range b.Scope.Components {
		if c.Missing != nil {
			r.warnf("%s: %s: %s", b.Base, c.Name, c.Missing)
		}
	}
	actions := reconcile.Actions(b.Wanted, s)
	r.warnOfUnfixed(b, actions)
	for i := range actions {
		if err := r.absorb(ctx, resultOf(b, actions[i]), r.endAutoMerge(ctx, b, &actions[i])); err != nil {
			return err
		}
	}
	room := r.room(b, s, actions)
	r.research(ctx, b, actions, room)
	for i := 0; i < len(actions) && len(r.Plan.Only) == 0; i++ {
		actions[i] = b.OnSchedule(actions[i], cmp.Or(r.Plan.Now, time.Now()))
	}
	offers := finisher{r, b, map[*reconcile.Offer]error{}}
	offers.order(ctx, actions, room)
	for i := range actions {
		if a := &actions[i]; a.Verb == reconcile.Create && room <= 0 && !a.Asked {
			a.Verb, a.Outcome = reconcile.NoAction, reconcile.Waiting
		}
		a, err := offers.finish(ctx, actions[i:], room)
		result := resultOf(b, a)
		if err == nil {
			result, err = r.carryOut(ctx, b, a)
		}
		if a.Verb == reconcile.Create && (err == nil && result.Outcome != reconcile.Waiting || result.Number != 0) {
			room--
		}
		if err == nil {
			r.report.Results = append(r.report.Results, result)
		} else if err := r.absorb(ctx, result, err); err != nil {
			return err
		}
	}
	return nil
}

// absorb reports an error as a failed result, unless it is one that every
// further request would meet too.
func (r *run) absorb(ctx context.Context, result reconcile.Result, err error) error {
	if err == nil || endsRun(ctx, err) {
		return err
	}
	result.Outcome, result.Reason = reconcile.Failed, err.Error()
	result.Body, result.CommitMessage = "", ""
	r.report.Results = append(r.report.Results, result)
	return nil
}

func endsRun(ctx context.Context, err error) bool {
	return ctx.Err() != nil || errors.Is(err, forge.ErrBadToken) || errors.Is(err, forge.ErrRateLimited) || errors.Is(err, git.ErrDenied)
}

func (r *run) warnf(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(r.report.Warnings, warning) {
		r.report.Warnings = append(r.report.Warnings, warning)
	}
}
