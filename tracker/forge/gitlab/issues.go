package gitlab

import (
	"context"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
)

func toIssue(i *gitlab.Issue) forge.Issue {
	issue := forge.Issue{Number: int(i.IID), URL: i.WebURL, Title: i.Title, Body: i.Description, Open: i.State == opened}
	if i.Author != nil {
		issue.Author = i.Author.Username
	}
	return issue
}

func (r *repo) Issues(ctx context.Context, label string) ([]forge.Issue, error) {
	issues, err := r.labelledOrOwn(ctx, label, func(labels *gitlab.LabelOptions, author *string) api.Page[forge.Issue] {
		filter := &gitlab.ListProjectIssuesOptions{ListOptions: fullPages(), Labels: labels, AuthorUsername: author}
		return api.MapPage(pages(r.client.Issues.ListProjectIssues, r.id(), filter), toIssue)
	})
	return issues, api.Doing(err, "list issues")
}

// labelledOrOwn also lists by author, because GitLab silently drops the labels of
// a user who may not set them.
func (r *repo) labelledOrOwn(ctx context.Context, label string, list func(labels *gitlab.LabelOptions, author *string) api.Page[forge.Issue]) ([]forge.Issue, error) {
	number := func(i forge.Issue) int { return i.Number }
	var labelled, own []forge.Issue
	self, err := r.login(ctx)
	if err == nil && label != "" {
		labelled, err = api.All(ctx, list(&gitlab.LabelOptions{label}, nil), number)
	}
	if err == nil && self != "" {
		own, err = api.All(ctx, list(nil, &self), number)
	}
	return api.Newest(append(labelled, own...)), err
}

func (r *repo) Issue(ctx context.Context, number int) (forge.Issue, error) {
	issue, err := one(r.client.Issues.GetIssue(r.id(), int64(number), gitlab.WithContext(ctx)))
	return toIssue(issue), api.Doing(err, "read #%d", number)
}

func (r *repo) CreateIssue(ctx context.Context, title, body string, labels []string) (forge.Issue, error) {
	request := &gitlab.CreateIssueOptions{Title: &title, Description: &body}
	if len(labels) > 0 {
		request.Labels = new(gitlab.LabelOptions(labels))
	}
	issue, err := one(r.client.Issues.CreateIssue(r.id(), request, gitlab.WithContext(ctx)))
	if err != nil {
		return api.RecoverIssue(ctx, r, body, labels, err)
	}
	return toIssue(issue), nil
}

func (r *repo) EditIssue(ctx context.Context, number int, e forge.Edit) error {
	title, description, event := toEdit(e)
	change := &gitlab.UpdateIssueOptions{Title: title, Description: description, StateEvent: event}
	_, _, err := r.client.Issues.UpdateIssue(r.id(), int64(number), change, gitlab.WithContext(ctx))
	return api.Doing(err, "edit #%d", number)
}
