package gitlab

import (
	"cmp"
	"context"
	"net/http"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
)

const opened = "opened"

// toPull names the head's project only if it has been looked up: GitLab gives just its ID.
func (r *repo) toPull(m *gitlab.BasicMergeRequest) forge.PullRequest {
	p := forge.PullRequest{
		Number:     int(m.IID),
		URL:        m.WebURL,
		Title:      m.Title,
		Body:       m.Description,
		State:      forge.State(m.State),
		Labels:     m.Labels,
		Base:       m.TargetBranch,
		Head:       m.SourceBranch,
		HeadCommit: m.SHA,
		AutoMerge:  m.MergeWhenPipelineSucceeds,
	}
	if m.State == opened || m.State == "locked" { // it is locked while GitLab merges it, which may fail
		p.State = forge.Open
	}
	if m.Author != nil {
		p.Author = m.Author.Username
	}
	if name, known := r.names.Load(m.SourceProjectID); known {
		p.HeadRepo = name.(string)
	}
	return p
}

func (r *repo) finder() api.Finder {
	return api.Finder{Repo: r, List: r.listPulls, Older: r.olderPulls}
}

func (r *repo) Pulls(ctx context.Context, q forge.Query) ([]forge.PullRequest, error) {
	head, err := r.project(ctx, cmp.Or(q.HeadRepo, r.name))
	if err != nil {
		return nil, err
	}
	q.HeadRepo = head.PathWithNamespace
	return r.finder().Pulls(ctx, q)
}

func (r *repo) mergeRequests(filter gitlab.ListProjectMergeRequestsOptions) api.Page[forge.PullRequest] {
	filter.ListOptions = fullPages()
	return api.MapPage(pages(r.client.MergeRequests.ListProjectMergeRequests, r.id(), &filter), r.toPull)
}

// listPulls gives all states for closed, which on GitLab leaves out the merged ones.
func (r *repo) listPulls(state forge.State) api.Page[forge.PullRequest] {
	if state == forge.Open {
		return r.mergeRequests(gitlab.ListProjectMergeRequestsOptions{State: new(opened)})
	}
	return r.mergeRequests(gitlab.ListProjectMergeRequestsOptions{State: new("all"), OrderBy: new("updated_at")})
}

func (r *repo) olderPulls(ctx context.Context, q forge.Query) ([]forge.Issue, error) {
	return r.labelledOrOwn(ctx, q.Label, func(labels *gitlab.LabelOptions, author *string) api.Page[forge.Issue] {
		filter := gitlab.ListProjectMergeRequestsOptions{State: new("all"), Labels: labels, AuthorUsername: author}
		return api.MapPage(r.mergeRequests(filter), func(p forge.PullRequest) forge.Issue { return forge.Issue{Number: p.Number, Body: p.Body} })
	})
}

func (r *repo) mergeRequest(ctx context.Context, number int) (*gitlab.MergeRequest, error) {
	m, err := one(r.client.MergeRequests.GetMergeRequest(r.id(), int64(number), nil, gitlab.WithContext(ctx)))
	return m, api.Doing(err, "read !%d", number)
}

func (r *repo) Pull(ctx context.Context, number int) (forge.PullRequest, error) {
	if _, err := r.project(ctx, r.name); err != nil {
		return forge.PullRequest{}, err
	}
	m, err := r.mergeRequest(ctx, number)
	return r.toPull(&m.BasicMergeRequest), err
}

// CreatePull asks the project that has the branch, as GitLab wants for a fork.
func (r *repo) CreatePull(ctx context.Context, p forge.NewPullRequest) (forge.PullRequest, error) {
	target, err := r.project(ctx, r.name)
	if err != nil {
		return forge.PullRequest{}, err
	}
	source, err := r.project(ctx, cmp.Or(p.HeadRepo, r.name))
	if err != nil {
		return forge.PullRequest{}, err
	}
	created, err := one(r.client.MergeRequests.CreateMergeRequest(source.ID, &gitlab.CreateMergeRequestOptions{
		Title: &p.Title, Description: &p.Body, SourceBranch: &p.Head, TargetBranch: &p.Base, TargetProjectID: &target.ID,
		// The web form starts from the project's setting, but the API does not.
		RemoveSourceBranch: &target.RemoveSourceBranchAfterMerge,
	}, gitlab.WithContext(api.Repeatable(ctx)))) // GitLab refuses a duplicate, so asking twice is harmless
	if api.AsError(err).Status == http.StatusConflict {
		p.HeadRepo = source.PathWithNamespace
		return r.finder().Existing(ctx, p, err)
	}
	return r.toPull(&created.BasicMergeRequest), api.Doing(err, "open a merge request for %s", p.Head)
}

func (r *repo) EditPull(ctx context.Context, number int, e forge.Edit) error {
	title, description, event := toEdit(e)
	_, err := r.update(ctx, number, gitlab.UpdateMergeRequestOptions{Title: title, Description: description, StateEvent: event})
	return api.Doing(err, "edit !%d", number)
}

func (r *repo) update(ctx context.Context, number int, change gitlab.UpdateMergeRequestOptions) (*gitlab.MergeRequest, error) {
	return one(r.client.MergeRequests.UpdateMergeRequest(r.id(), int64(number), &change, gitlab.WithContext(ctx)))
}

func toEdit(e forge.Edit) (title, description, stateEvent *string) {
	if e.Title != "" {
		title = &e.Title
	}
	if e.Body != "" {
		description = &e.Body
	}
	if e.Close {
		stateEvent = new("close")
	}
	return title, description, stateEvent
}

// notes lists a merge request's notes, newest first.
func (r *repo) notes(number int) api.Page[*gitlab.Note] {
	list := func(project any, opts *gitlab.ListMergeRequestNotesOptions, more ...gitlab.RequestOptionFunc) ([]*gitlab.Note, *gitlab.Response, error) {
		return r.client.Notes.ListMergeRequestNotes(project, int64(number), opts, more...)
	}
	return pages(list, r.id(), &gitlab.ListMergeRequestNotesOptions{ListOptions: fullPages()})
}

func (r *repo) Comment(ctx context.Context, number int, body string) error {
	notes, iid, within := r.client.Notes, int64(number), gitlab.WithContext(ctx)
	_, err := api.Unique{
		Find: func() ([]int64, error) {
			page := api.MapPage(r.notes(number), func(n *gitlab.Note) api.Comment { return api.Comment{ID: n.ID, Body: n.Body} })
			comments, err := api.All(ctx, page, func(c api.Comment) int64 { return c.ID })
			return api.WithText(comments, body), err
		},
		Create: func() (int64, error) {
			created, err := one(notes.CreateMergeRequestNote(r.id(), iid, &gitlab.CreateMergeRequestNoteOptions{Body: &body}, within))
			return created.ID, err
		},
		Delete: func(id int64) error {
			_, err := notes.DeleteMergeRequestNote(r.id(), iid, id, within)
			return err
		},
	}.Ensure()
	return api.Doing(err, "comment on !%d", number)
}
