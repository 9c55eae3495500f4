package gitea

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
	"github.com/bumper/bumper/tracker/lists"
)

type issue struct {
	Number             int
	URL                string `json:"html_url"`
	Title, Body, State string
	User               user
	Labels             []label
}

func (i issue) convert() forge.Issue {
	return forge.Issue{Number: i.Number, URL: i.URL, Title: i.Title, Body: i.Body, Author: i.User.Login, Open: i.State == string(forge.Open)}
}

type edit struct {
	Title string      `json:"title,omitempty"`
	Body  string      `json:"body,omitempty"`
	State forge.State `json:"state,omitempty"`
}

func toEdit(e forge.Edit) edit {
	converted := edit{Title: e.Title, Body: e.Body}
	if e.Close {
		converted.State = forge.Closed
	}
	return converted
}

func (r *repo) Issues(ctx context.Context, label string) ([]forge.Issue, error) {
	issues, err := r.labelledOrOwn(ctx, "issues", "all", label)
	return issues, api.Doing(err, "list issues")
}

// labelledOrOwn lists the issues or pull requests that have the label or that we opened.
func (r *repo) labelledOrOwn(ctx context.Context, kind, state, labelName string) ([]forge.Issue, error) {
	self, err := r.host.login(ctx)
	if err != nil {
		return nil, err
	}
	known, err := r.knownLabels(ctx)
	if err != nil {
		return nil, err
	}
	var filters []url.Values
	if self != "" {
		filters = append(filters, url.Values{"created_by": {self}})
	}
	// Gitea ignores a label that it does not know, and would list everything.
	switch own, shared := named(known.own, labelName), named(known.shared, labelName); {
	case len(own) > 1: // it would list only what has every label of that name
		filters = []url.Values{{}}
	case len(own)+len(shared) > 0:
		filters = append(filters, url.Values{"labels": {append(own, shared...)[0].Name}})
	}
	var found []issue
	for _, query := range filters {
		query.Set("type", kind)
		query.Set("state", state)
		issues, err := api.All(ctx, pages[issue](r.host, r.path("/issues"), query), func(i issue) int { return i.Number })
		// The user of an Actions token is not one that can be looked up.
		if err != nil && (!query.Has("created_by") || api.AsError(err).Status != http.StatusNotFound) {
			return nil, err
		}
		found = append(found, issues...)
	}
	found = slices.DeleteFunc(found, func(i issue) bool {
		return len(named(i.Labels, labelName)) == 0 && !strings.EqualFold(i.User.Login, self)
	})
	return api.Newest(lists.Map(found, issue.convert)), nil
}

func (r *repo) Issue(ctx context.Context, number int) (forge.Issue, error) {
	var i issue
	err := r.call(ctx, http.MethodGet, r.path("/issues/%d", number), nil, &i)
	return i.convert(), api.Doing(err, "read #%d", number)
}

func (r *repo) CreateIssue(ctx context.Context, title, body string, labels []string) (forge.Issue, error) {
	ids, err := r.labelIDs(ctx, labels)
	if err != nil && !errors.Is(err, forge.ErrRefused) { // who may not make labels may still open issues
		return forge.Issue{}, err
	}
	request := struct {
		edit
		Labels []int64 `json:"labels"`
	}{edit{Title: title, Body: body}, ids}
	var created issue
	if err := r.call(ctx, http.MethodPost, r.path("/issues"), request, &created); err != nil {
		return api.RecoverIssue(ctx, r, body, labels, err)
	}
	return created.convert(), nil
}

func (r *repo) EditIssue(ctx context.Context, number int, e forge.Edit) error {
	return api.Doing(r.call(ctx, http.MethodPatch, r.path("/issues/%d", number), toEdit(e), nil), "edit #%d", number)
}

func (r *repo) Comment(ctx context.Context, number int, body string) error {
	path := r.path("/issues/%d/comments", number)
	_, err := api.Unique{
		Find: func() ([]int64, error) {
			var comments []api.Comment // Gitea does not page this list
			err := r.call(ctx, http.MethodGet, path, nil, &comments)
			return api.WithText(comments, body), err
		},
		Create: func() (int64, error) { return r.create(ctx, path, edit{Body: body}) },
		Delete: func(id int64) error {
			return r.call(ctx, http.MethodDelete, r.path("/issues/comments/%d", id), nil, nil)
		},
	}.Ensure()
	return api.Doing(err, "comment on #%d", number)
}
