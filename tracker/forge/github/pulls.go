package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/google/go-github/v50/github"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
	"github.com/bumper/bumper/tracker/lists"
)

func (r *repo) finder() api.Finder {
	return api.Finder{Repo: r, List: r.listPulls, Older: r.olderPulls}
}

func (r *repo) Pulls(ctx context.Context, q forge.Query) ([]forge.PullRequest, error) {
	return r.finder().Pulls(ctx, q)
}

func (r *repo) listPulls(state forge.State) api.Page[forge.PullRequest] {
	order := "updated"
	if state == forge.Open {
		order = "created" // this order is stable across pages
	}
	query := url.Values{"state": {string(state)}, "sort": {order}, "direction": {"desc"}}
	return api.MapPage(pages[*github.PullRequest](r.client, r.path("/pulls"), query), toPull)
}

// olderPulls also searches by branch, because a bot that pushes to its own fork may not set labels.
func (r *repo) olderPulls(ctx context.Context, q forge.Query) ([]forge.Issue, error) {
	info, err := r.Info(ctx)
	if err != nil {
		return nil, err
	}
	query := fmt.Sprintf("repo:%s is:pr is:closed head:%s", info.Name, q.BranchPrefix)
	search := follow[github.IssuesSearchResult](r.client, "search/issues", url.Values{"q": {query}, "sort": {"created"}, "order": {"desc"}})
	found, err := api.All(ctx, cutOff(func(ctx context.Context) ([]*github.Issue, bool, error) {
		result, more, err := search(ctx)
		if result.GetIncompleteResults() && !strings.EqualFold(q.HeadRepo, info.Name) {
			err = errors.New("GitHub's search timed out, and may have left out a declined one; run again")
		}
		return result.Issues, more, err
	}), (*github.Issue).GetNumber)
	if err != nil || q.Label == "" {
		return lists.Map(found, toIssue), err
	}
	labelled, err := r.listIssues(ctx, url.Values{"state": {"closed"}, "labels": {q.Label}}, true)
	return append(labelled, lists.Map(found, toIssue)...), err
}

func (r *repo) Pull(ctx context.Context, number int) (forge.PullRequest, error) {
	p, _, err := r.client.PullRequests.Get(ctx, r.owner, r.name, number)
	if err != nil {
		return forge.PullRequest{}, api.Doing(err, "read #%d", number)
	}
	return toPull(p), nil
}

// newPull adds a field that came after go-github v50.
type newPull struct {
	github.NewPullRequest
	HeadRepo string `json:"head_repo,omitempty"`
}

func (r *repo) toNewPull(p forge.NewPullRequest) newPull {
	request := newPull{NewPullRequest: github.NewPullRequest{Title: &p.Title, Body: &p.Body, Base: &p.Base, Head: &p.Head}}
	if owner, _, _ := strings.Cut(p.HeadRepo, "/"); owner != "" && !strings.EqualFold(p.HeadRepo, r.owner+"/"+r.name) {
		request.Head = new(owner + ":" + p.Head)
		// Unless this is off, GitHub refuses a fork whose owner is not the token's user.
		request.MaintainerCanModify = new(false)
		if strings.EqualFold(owner, r.owner) {
			request.HeadRepo = p.HeadRepo
		}
	}
	return request
}

func (r *repo) CreatePull(ctx context.Context, p forge.NewPullRequest) (forge.PullRequest, error) {
	req, err := r.client.NewRequest(http.MethodPost, r.path("/pulls"), r.toNewPull(p))
	if err != nil {
		return forge.PullRequest{}, err
	}
	created := new(github.PullRequest)
	_, err = r.client.Do(api.Repeatable(ctx), req, created) // GitHub refuses a duplicate, so asking twice is harmless
	switch refusal := api.AsError(err); {
	case err == nil:
		return toPull(created), nil
	case refusal.Says("a pull request already exists"):
		return r.finder().Existing(ctx, p, err)
	case refusal.Says("github actions is not permitted to create"):
		err = fmt.Errorf(`%w: GitHub Actions may not create pull requests here; switch on "Allow GitHub Actions to create and approve pull requests" `+
			"under Settings → Actions → General, or use an App or a personal token", forge.ErrRefused)
	case errors.Is(err, forge.ErrRefused) && refusal.Says("not accessible by integration"):
		err = fmt.Errorf(`%w; in a workflow, grant "pull-requests: write" under permissions`, err)
	}
	return forge.PullRequest{}, api.Doing(err, "open a pull request for %s", p.Head)
}

func (r *repo) EditPull(ctx context.Context, number int, e forge.Edit) error {
	edit := toIssueRequest(e)
	_, _, err := r.client.PullRequests.Edit(ctx, r.owner, r.name, number, &github.PullRequest{Title: edit.Title, Body: edit.Body, State: edit.State})
	return api.Doing(err, "edit #%d", number)
}

func toPull(p *github.PullRequest) forge.PullRequest {
	pull := forge.PullRequest{
		Number:     p.GetNumber(),
		ID:         p.GetNodeID(),
		URL:        p.GetHTMLURL(),
		Title:      p.GetTitle(),
		Body:       p.GetBody(),
		State:      forge.State(p.GetState()),
		Author:     p.GetUser().GetLogin(),
		Labels:     lists.Map(p.Labels, (*github.Label).GetName),
		Base:       p.GetBase().GetRef(),
		Head:       p.GetHead().GetRef(),
		HeadRepo:   p.GetHead().GetRepo().GetFullName(),
		HeadCommit: p.GetHead().GetSHA(),
		AutoMerge:  p.AutoMerge != nil,
	}
	if p.MergedAt != nil { // lists have no "merged"
		pull.State = forge.Merged
	}
	return pull
}
