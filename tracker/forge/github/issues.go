package github

import (
	"context"
	"net/url"
	"slices"

	"github.com/google/go-github/v50/github"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
	"github.com/bumper/bumper/tracker/lists"
)

// Issues also asks by author, because GitHub silently drops the labels of a
// user who may not push.
func (r *repo) Issues(ctx context.Context, label string) ([]forge.Issue, error) {
	self, err := r.host.login(ctx, r.client)
	if err != nil {
		return nil, err
	}
	var issues []forge.Issue
	if label != "" {
		issues, err = r.listIssues(ctx, url.Values{"state": {"all"}, "labels": {label}}, false)
	}
	// The list by author has all the user's pull requests in it too, so skip it where labels work.
	if err == nil && self != "" && !slices.ContainsFunc(issues, func(i forge.Issue) bool { return i.Open && i.Author == self }) {
		var own []forge.Issue
		own, err = r.listIssues(ctx, url.Values{"state": {"all"}, "creator": {self}}, false)
		issues = append(issues, own...)
	}
	return api.Newest(issues), api.Doing(err, "list issues")
}

// listIssues keeps either the pull requests or the true issues: GitHub lists them together.
func (r *repo) listIssues(ctx context.Context, filter url.Values, pulls bool) ([]forge.Issue, error) {
	issues, err := api.All(ctx, pages[*github.Issue](r.client, r.path("/issues"), filter), (*github.Issue).GetNumber)
	return lists.Map(slices.DeleteFunc(issues, func(i *github.Issue) bool { return i == nil || i.IsPullRequest() != pulls }), toIssue), err
}

func (r *repo) Issue(ctx context.Context, number int) (forge.Issue, error) {
	issue, _, err := r.client.Issues.Get(ctx, r.owner, r.name, number)
	return toIssue(issue), api.Doing(err, "read #%d", number)
}

func (r *repo) CreateIssue(ctx context.Context, title, body string, labels []string) (forge.Issue, error) {
	issue, _, err := r.client.Issues.Create(ctx, r.owner, r.name,
		&github.IssueRequest{Title: &title, Body: &body, Labels: new(append([]string{}, labels...))})
	if err != nil {
		return api.RecoverIssue(ctx, r, body, labels, err)
	}
	return toIssue(issue), nil
}

func (r *repo) EditIssue(ctx context.Context, number int, e forge.Edit) error {
	_, _, err := r.client.Issues.Edit(ctx, r.owner, r.name, number, toIssueRequest(e))
	return api.Doing(err, "edit #%d", number)
}

func (r *repo) Comment(ctx context.Context, number int, body string) error {
	_, err := api.Unique{
		Find: func() ([]int64, error) {
			comments, err := api.All(ctx, pages[api.Comment](r.client, r.path("/issues/%d/comments", number), nil), func(c api.Comment) int64 { return c.ID })
			return api.WithText(comments, body), err
		},
		Create: func() (int64, error) {
			created, _, err := r.client.Issues.CreateComment(ctx, r.owner, r.name, number, &github.IssueComment{Body: &body})
			return created.GetID(), err
		},
		Delete: func(id int64) error {
			_, err := r.client.Issues.DeleteComment(ctx, r.owner, r.name, id)
			return err
		},
	}.Ensure()
	return api.Doing(err, "comment on #%d", number)
}

func toIssueRequest(e forge.Edit) *github.IssueRequest {
	var request github.IssueRequest
	if e.Title != "" {
		request.Title = &e.Title
	}
	if e.Body != "" {
		request.Body = &e.Body
	}
	if e.Close {
		request.State = new(string(forge.Closed))
	}
	return &request
}

func toIssue(i *github.Issue) forge.Issue {
	return forge.Issue{
		Number: i.GetNumber(),
		URL:    i.GetHTMLURL(),
		Title:  i.GetTitle(),
		Body:   i.GetBody(),
		Author: i.GetUser().GetLogin(),
		Open:   i.GetState() == string(forge.Open),
	}
}
