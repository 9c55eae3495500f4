package gitea

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
	"github.com/bumper/bumper/tracker/lists"
)

const labelColour = "#ededed" // what GitHub gives a new label

type label struct {
	ID   int64
	Name string
}

// labels are those of a repository and of its organisation. Names may repeat.
type labels struct{ own, shared []label }

// ids prefers the repository's own.
func (l labels) ids(name string) []int64 {
	found := named(l.own, name)
	if len(found) == 0 {
		found = named(l.shared, name)
	}
	return lists.Map(found, label.id)
}

func (l label) id() int64 { return l.ID }

func named(all []label, name string) []label {
	return slices.DeleteFunc(slices.Clone(all), func(l label) bool { return !strings.EqualFold(l.Name, name) })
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
		if r.labels != nil && len(r.labels.ids(name)) == 0 {
			r.labels = nil // another run may have made it since
		}
		id, err := api.Unique{
			Find: func() ([]int64, error) {
				known, err := r.loadLabels(ctx)
				return known.ids(name), err
			},
			Create: func() (int64, error) {
				r.labels = nil
				return r.create(ctx, r.path("/labels"), map[string]string{"name": name, "color": labelColour})
			},
			Delete: func(id int64) error {
				r.labels = nil
				return r.call(ctx, http.MethodDelete, r.path("/labels/%d", id), nil, nil)
			},
		}.Ensure()
		if err != nil {
			return ids, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

func (r *repo) knownLabels(ctx context.Context) (labels, error) {
	r.labelsMu.Lock()
	defer r.labelsMu.Unlock()
	return r.loadLabels(ctx)
}

// loadLabels asks the forge unless the labels are known.
func (r *repo) loadLabels(ctx context.Context) (labels, error) {
	if r.labels != nil {
		return *r.labels, nil
	}
	own, err := api.All(ctx, pages[label](r.host, r.path("/labels"), nil), label.id)
	if err != nil {
		return labels{}, err
	}
	owner, _, _ := strings.Cut(r.name, "/")
	shared, err := api.All(ctx, pages[label](r.host, "orgs/"+owner+"/labels", nil), label.id)
	if err != nil && !errors.Is(err, forge.ErrRefused) { // the owner is a user, or the token may not ask
		return labels{}, err
	}
	r.labels = &labels{own, shared}
	return *r.labels, nil
}
