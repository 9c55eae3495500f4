package gitlab

import (
	"context"
	"regexp"
	"slices"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
)

// GitLab's own notes are the only record of who ended an auto-merge. They are not translated.
var (
	autoMergeEnded = regexp.MustCompile(`^(?:canceled|aborted|removed) .*(?:automatic merge|merge train)`)
	endedByUpdate  = regexp.MustCompile(`because (?:the )?(?:source|target) branch was updated`)
)

// Stall implements forge.AutoMergeWatcher. With the fast-forward or the semi-linear method, each
// move of the target branch ends auto-merge on what is then behind. A merge train rebases by itself.
func (r *repo) Stall(ctx context.Context, p forge.PullRequest, isBehind bool) (forge.Stall, error) {
	project, err := r.project(ctx, r.name)
	if err != nil {
		return forge.Stall{}, err
	}
	isLinear := project.MergeMethod == gitlab.FastForwardMerge || project.MergeMethod == gitlab.RebaseMerge
	mayNeedRebase := isBehind && isLinear && !project.MergeTrainsEnabled
	if p.AutoMerge {
		if !mayNeedRebase {
			return forge.Stall{}, nil
		}
		m, err := r.mergeRequest(ctx, p.Number)
		return forge.Stall{Behind: m.DetailedMergeStatus == "need_rebase"}, err
	}
	ending, err := r.lastEnding(ctx, p.Number)
	isServers := err == nil && (endedByUpdate.MatchString(ending) || ending == "" && mayNeedRebase)
	return forge.Stall{Ended: isServers, Behind: isServers && mayNeedRebase}, err
}

// lastEnding returns the newest of GitLab's notes on the end of an auto-merge, or "".
func (r *repo) lastEnding(ctx context.Context, number int) (string, error) {
	isEnding := func(n *gitlab.Note) bool { return n.System && autoMergeEnded.MatchString(n.Body) }
	notes := api.List[*gitlab.Note, int64]{Next: r.notes(number), Key: func(n *gitlab.Note) int64 { return n.ID }}
	newest, err := notes.ReadUntil(ctx, func(some []*gitlab.Note) bool { return slices.ContainsFunc(some, isEnding) })
	if i := slices.IndexFunc(newest, isEnding); i >= 0 {
		return newest[i].Body, nil
	}
	return "", api.Doing(err, "read the notes of !%d", number)
}
