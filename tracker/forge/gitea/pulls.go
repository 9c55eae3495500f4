package gitea

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
	"github.com/bumper/bumper/tracker/lists"
)

type pull struct {
	issue
	Base, Head struct {
		Label string // the branch; "ref" stops naming it once it is deleted
		SHA   string
		Repo  repository
	}
	Merged bool
}

func (p pull) convert() forge.PullRequest {
	converted := forge.PullRequest{
		Number:     p.Number,
		URL:        p.URL,
		Title:      p.Title,
		Body:       p.Body,
		State:      forge.State(p.State),
		Author:     p.User.Login,
		Labels:     lists.Map(p.Labels, func(l label) string { return l.Name }),
		Base:       p.Base.Label,
		Head:       p.Head.Label,
		HeadRepo:   p.Head.Repo.FullName,
		HeadCommit: p.Head.SHA,
	}
	if p.Merged {
		converted.State = forge.Merged
	}
	return converted
}

func (r *repo) finder() api.Finder {
	return api.Finder{Repo: r, List: r.listPulls, Older: func(ctx context.Context, q forge.Query) ([]forge.Issue, error) {
		return r.labelledOrOwn(ctx, "pulls", "closed", q.Label)
	}}
}

func (r *repo) Pulls(ctx context.Context, q forge.Query) ([]forge.PullRequest, error) {
	// For a few seconds after its first push Gitea still calls a repository empty,
	// and an empty one has no list of pull requests.
	const maxTries = 15
	for try := 1; ; try++ {
		pulls, err := r.finder().Pulls(ctx, q)
		if api.AsError(err).Status != http.StatusNotFound || try == maxTries {
			return pulls, err
		}
		if details, _ := r.get(ctx); !details.Empty {
			return nil, err
		}
		if err := r.host.sleep(ctx, time.Second); err != nil {
			return nil, err
		}
	}
}

func (r *repo) listPulls(state forge.State) api.Page[forge.PullRequest] {
	query := url.Values{"state": {string(state)}}
	if state == forge.Closed {
		query.Set("sort", "recentupdate")
	}
	return api.MapPage(pages[pull](r.host, r.path("/pulls"), query), pull.convert)
}

func (r *repo) Pull(ctx context.Context, number int) (forge.PullRequest, error) {
	var p pull
	err := r.call(ctx, http.MethodGet, r.path("/pulls/%d", number), nil, &p)
	return p.convert(), api.Doing(err, "read #%d", number)
}

func (r *repo) CreatePull(ctx context.Context, p forge.NewPullRequest) (forge.PullRequest, error) {
	request := map[string]string{"title": p.Title, "body": p.Body, "base": p.Base, "head": p.Head}
	if !strings.EqualFold(cmp.Or(p.HeadRepo, r.name), r.name) {
		owner, _, _ := strings.Cut(p.HeadRepo, "/")
		request["head"] = owner + ":" + p.Head
	}
	var created pull
	// Gitea refuses a duplicate, so asking twice is harmless.
	err := r.call(api.Repeatable(ctx), http.MethodPost, r.path("/pulls"), request, &created)
	if api.AsError(err).Status == http.StatusConflict {
		return r.finder().Existing(ctx, p, err)
	}
	return created.convert(), api.Doing(err, "open a pull request for %s", p.Head)
}

func (r *repo) EditPull(ctx context.Context, number int, e forge.Edit) error {
	return api.Doing(r.call(ctx, http.MethodPatch, r.path("/pulls/%d", number), toEdit(e), nil), "edit #%d", number)
}

func (r *repo) RequestReviews(ctx context.Context, number int, reviewers []string) ([]string, error) {
	return api.RequestReviews(reviewers, func(users, teams []string) error {
		request := map[string][]string{"reviewers": users, "team_reviewers": teams}
		return r.call(api.Repeatable(ctx), http.MethodPost, r.path("/pulls/%d/requested_reviewers", number), request, nil)
	})
}

func (r *repo) SetAutoMerge(ctx context.Context, p forge.PullRequest, on bool) error {
	path := r.path("/pulls/%d/merge", p.Number)
	if !on {
		err := r.call(ctx, http.MethodDelete, path, nil, nil)
		if api.AsError(err).Status == http.StatusNotFound { // it was off
			return nil
		}
		return api.Doing(err, "switch auto-merge off for #%d", p.Number)
	}
	details, err := r.get(ctx)
	if err != nil {
		return err
	}
	request := struct {
		Style     string `json:"Do"`
		Scheduled bool   `json:"merge_when_checks_succeed"`
	}{cmp.Or(details.DefaultMergeStyle, "merge"), true}
	err = r.host.whileChecking(ctx, func() error { return r.call(api.Repeatable(ctx), http.MethodPost, path, request, nil) })
	if api.AsError(err).Says("already scheduled") {
		return nil
	}
	return api.Doing(err, "switch auto-merge on for #%d", p.Number)
}

// whileChecking repeats a call for as long as Gitea tests a fresh push for conflicts.
func (h *host) whileChecking(ctx context.Context, call func() error) error {
	const maxChecks = 10
	for try := 1; ; try++ {
		err := call()
		if !api.AsError(err).Says("try again later") {
			return err
		}
		if try == maxChecks {
			return errors.New("the server is still checking for conflicts, or has found one")
		}
		if err := h.sleep(ctx, time.Duration(try)*250*time.Millisecond); err != nil {
			return err
		}
	}
}
