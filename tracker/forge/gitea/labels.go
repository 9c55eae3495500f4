package gitea

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
)

const labelColour = "#ededed" // what GitHub gives a new label

type label struct {
	ID   int64
	Name string
}

func findLabel(labels []label, name string) (label, bool) {
	if i := slices.IndexFunc(labels, func(l label) bool { return strings.EqualFold(l.Name, name) }); i >= 0 {
		return labels[i], true
	}
	return label{}, false
}

func (r *repo) AddLabels(ctx context.Context, number int, names []string) error {
	ids, err := r.labelIDs(ctx, names)
	if err == nil && len(ids) > 0 {
		err = r.call(api.Repeatable(ctx), http.MethodPost, r.path("/issues/%d/labels", number), map[string][]int64{"labels": ids}, nil)
	}
	return api.Doing(err, "label #%d", number)
}

// labelIDs creates the labels that are missing.
func (r *repo) labelIDs(ctx context.Context, names []string) ([]int64, error) {
	r.labelsMu.Lock()
	defer r.labelsMu.Unlock()
	var ids []int64
	for _, name := range names {
		if err := r.loadLabels(ctx); err != nil {
			return nil, err
		}
		l, exists := findLabel(r.labels, name)
		if !exists {
			var err error
			if l, err = r.createLabel(ctx, name); err != nil {
				return ids, err
			}
		}
		ids = append(ids, l.ID)
	}
	return ids, nil
}

// createLabel looks again when the answer is lost: Gitea would take the name twice.
func (r *repo) createLabel(ctx context.Context, name string) (created label, err error) {
	err = r.call(ctx, http.MethodPost, r.path("/labels"), map[string]string{"name": name, "color": labelColour}, &created)
	if err == nil {
		r.labels = append(r.labels, created)
	} else if api.Uncertain(err) {
		r.labels = nil
		_ = r.loadLabels(ctx) // err says more
		if l, exists := findLabel(r.labels, name); exists {
			return l, nil
		}
	}
	return created, err
}

func (r *repo) knownLabels(ctx context.Context) ([]label, error) {
	r.labelsMu.Lock()
	defer r.labelsMu.Unlock()
	err := r.loadLabels(ctx)
	return r.labels, err
}

// loadLabels reads the repository's labels and its organisation's, once.
func (r *repo) loadLabels(ctx context.Context) error {
	if r.labels != nil {
		return nil
	}
	id := func(l label) int64 { return l.ID }
	own, err := api.All(ctx, pages[label](r.host, r.path("/labels"), nil), id)
	if err != nil {
		return err
	}
	owner, _, _ := strings.Cut(r.name, "/")
	shared, err := api.All(ctx, pages[label](r.host, "orgs/"+owner+"/labels", nil), id)
	if err != nil && !errors.Is(err, forge.ErrRefused) { // the owner is a user, or the token may not ask
		return err
	}
	r.labels = append(append([]label{}, own...), shared...)
	return nil
}
