package gitlab

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
	"github.com/bumper/bumper/tracker/lists"
)

// AddLabels relies on GitLab to create the missing ones. It leaves out those with
// a comma, which GitLab would take for two.
func (r *repo) AddLabels(ctx context.Context, number int, labels []string) error {
	labels = lists.Map(labels, strings.TrimSpace)
	whole := slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return strings.Contains(label, ",") })
	if len(whole) > 0 {
		m, err := r.update(ctx, number, gitlab.UpdateMergeRequestOptions{AddLabels: new(gitlab.LabelOptions(whole))})
		if err != nil {
			return api.Doing(err, "label !%d", number)
		}
		labels = lists.Without(m.Labels, labels)
	}
	if len(labels) > 0 {
		return fmt.Errorf("%w: GitLab did not set %q; that takes the Developer role, and a name with no comma", forge.ErrRefused, labels)
	}
	return nil
}

// RequestReviews keeps those who are reviewers already, since GitLab takes the whole
// list. It reads who was asked from the answer: the Free tier keeps only the first.
func (r *repo) RequestReviews(ctx context.Context, number int, reviewers []string) ([]string, error) {
	if len(reviewers) == 0 {
		return nil, nil
	}
	m, err := r.mergeRequest(ctx, number)
	if err != nil {
		return nil, err
	}
	ids := lists.Map(m.Reviewers, func(u *gitlab.BasicUser) int64 { return u.ID })
	for _, login := range reviewers {
		id, err := r.member(ctx, login)
		if err != nil {
			return nil, api.Doing(err, "look up the member %s", login)
		}
		if id != 0 && !slices.Contains(ids, id) && (m.Author == nil || id != m.Author.ID) {
			ids = append(ids, id)
		}
	}
	if len(ids) > len(m.Reviewers) {
		if m, err = r.update(ctx, number, gitlab.UpdateMergeRequestOptions{ReviewerIDs: &ids}); err != nil {
			return nil, api.Doing(err, "request reviews")
		}
	}
	return slices.DeleteFunc(slices.Clone(reviewers), func(login string) bool {
		return slices.ContainsFunc(m.Reviewers, func(u *gitlab.BasicUser) bool { return strings.EqualFold(u.Username, login) })
	}), nil
}

// member returns the ID of a member of the project, direct or inherited, or 0. Only
// members are asked: on a public server, any other name may be a stranger's.
func (r *repo) member(ctx context.Context, login string) (int64, error) {
	if strings.Contains(login, "/") { // a group cannot review
		return 0, nil
	}
	return r.members.Try(ctx, login, func() (int64, error) {
		filter := &gitlab.ListProjectMembersOptions{ListOptions: fullPages(), Query: &login}
		similar, err := api.All(ctx, pages(r.client.ProjectMembers.ListAllProjectMembers, r.id(), filter), func(m *gitlab.ProjectMember) int64 { return m.ID })
		for _, m := range similar {
			if strings.EqualFold(m.Username, login) {
				return m.ID, nil
			}
		}
		if errors.Is(err, forge.ErrRefused) {
			return 0, nil
		}
		return 0, err
	})
}
