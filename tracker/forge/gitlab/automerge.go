package gitlab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
)

// maxChecks gives GitLab 22 seconds to take in a push and to start its pipeline.
const maxChecks = 10

// settledAfter is the age past which a commit's pipeline is not worth waiting for within a run.
const settledAfter = 30 * time.Minute

var (
	errNotReady = errors.New("GitLab is still preparing it; the next run tries again")
	errNoChecks = fmt.Errorf(`%w: no pipeline runs for it, so GitLab would merge it at once; add one, and switch on "Pipelines must succeed" under Settings → Merge requests`,
		forge.ErrNotYet)
	errFailed = fmt.Errorf("%w: its pipeline did not pass", forge.ErrNotYet)
)

// PushEndsAutoMerge implements forge.AutoMergeEnder.
func (r *repo) PushEndsAutoMerge() bool { return true }

func (r *repo) SetAutoMerge(ctx context.Context, p forge.PullRequest, on bool) error {
	if !on {
		return api.Doing(r.cancelAutoMerge(ctx, p.Number), "switch auto-merge off for !%d", p.Number)
	}
	for try := 1; ; try++ {
		err := r.tryAutoMerge(ctx, p.Number, try == maxChecks)
		if !errors.Is(err, errNotReady) || try == maxChecks {
			return api.Doing(err, "switch auto-merge on for !%d", p.Number)
		}
		if err := r.sleep(ctx, time.Duration(try)*500*time.Millisecond); err != nil {
			return err
		}
	}
}

// tryAutoMerge looks before it asks. GitLab has one call for both kinds of merge, and
// merges at once if the pipeline, which it starts in the background, is not there yet.
func (r *repo) tryAutoMerge(ctx context.Context, number int, last bool) error {
	m, isSettled, err := r.caughtUp(ctx, number)
	if err != nil || m.State != opened || m.MergeWhenPipelineSucceeds {
		return err
	}
	project, err := r.project(ctx, r.name)
	switch checked := hasPipeline(m); {
	case err != nil:
		return err
	case slices.Contains([]string{"preparing", "unchecked", "checking", "approvals_syncing"}, m.DetailedMergeStatus), !checked && !last && !isSettled:
		return errNotReady
	case !checked && !project.OnlyAllowMergeIfPipelineSucceeds && m.DetailedMergeStatus != "not_approved":
		return errNoChecks
	case checked && (m.HeadPipeline.Status == "failed" || m.HeadPipeline.Status == "canceled"):
		return errFailed
	}
	err = r.accept(ctx, m, project.MergeTrainsEnabled)
	switch status := api.AsError(err).Status; {
	case status == http.StatusUnauthorized: // the token has just been accepted
		return fmt.Errorf("%w: the token's user may not merge into %s; allow that under Settings → Repository → Protected branches", forge.ErrRefused, m.TargetBranch)
	case status == http.StatusConflict, status == http.StatusMethodNotAllowed && !last: // also the answer while its checks lag
		return errNotReady
	case status == http.StatusMethodNotAllowed:
		return fmt.Errorf("%w; its merge status is %s", err, api.Printable(m.DetailedMergeStatus))
	}
	return err
}

// accept also sends the older name of auto_merge, without which a GitLab before 17.11 would not wait.
// Before 19.1 the plain call is refused where there is a merge train, or merges past it.
func (r *repo) accept(ctx context.Context, m *gitlab.MergeRequest, hasTrain bool) (err error) {
	if hasTrain {
		options := gitlab.AddMergeRequestToMergeTrainOptions{AutoMerge: new(true), WhenPipelineSucceeds: new(true), SHA: &m.SHA}
		_, _, err = r.client.MergeTrains.AddMergeRequestToMergeTrain(r.id(), m.IID, &options, gitlab.WithContext(ctx))
		return err
	}
	options := gitlab.AcceptMergeRequestOptions{AutoMerge: new(true), MergeWhenPipelineSucceeds: new(true), SHA: &m.SHA}
	_, _, err = r.client.MergeRequests.AcceptMergeRequest(r.id(), m.IID, &options, gitlab.WithContext(ctx))
	return err
}

// caughtUp returns the merge request if it shows the last push to its branch, and whether that commit is an earlier run's.
func (r *repo) caughtUp(ctx context.Context, number int) (m *gitlab.MergeRequest, isSettled bool, err error) {
	if m, err = r.mergeRequest(ctx, number); err != nil || m.State != opened {
		return m, false, err
	}
	branch, err := one(r.client.Branches.GetBranch(m.SourceProjectID, m.SourceBranch, gitlab.WithContext(ctx)))
	if err != nil || branch.Commit == nil || branch.Commit.ID != m.SHA {
		return m, false, cmp.Or(err, errNotReady)
	}
	made := branch.Commit.CommittedDate
	return m, made != nil && r.now().Sub(*made) > settledAfter, nil
}

// hasPipeline reports whether the pipeline is that of the present commit. One for
// merged results has a commit of its own, so only its running shows that it is new.
func hasPipeline(m *gitlab.MergeRequest) bool {
	p := m.HeadPipeline
	return p != nil && (p.SHA == m.SHA || strings.HasSuffix(p.Ref, "/merge") && p.FinishedAt == nil)
}

// cancelAutoMerge goes by the merge request afterwards: GitLab answers 201 also when it fails.
func (r *repo) cancelAutoMerge(ctx context.Context, number int) error {
	//nolint:staticcheck // its successor came with GitLab 19.5
	_, _, err := r.client.MergeRequests.CancelMergeWhenPipelineSucceeds(r.id(), int64(number), gitlab.WithContext(api.Repeatable(ctx)))
	if api.Transient(err) {
		return err
	}
	m, err := r.mergeRequest(ctx, number)
	if err == nil && m.State == opened && m.MergeWhenPipelineSucceeds {
		return fmt.Errorf("%w: GitLab keeps it on; cancel it on the merge request's page", forge.ErrRefused)
	}
	return err
}
