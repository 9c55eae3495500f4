package pulls

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/git"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/proposal"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

// minText is the least room in which a description is of any use.
const minText = 1000

// write renders the offer's texts, with a body of at most limit bytes; 0 is the default.
func (j *job) write(generated []string, limit int) (proposal.Proposal, error) {
	request := proposal.Request{
		Bumps: j.Offer.Bumps(), Changes: j.Offer.Changes(), Evidence: j.Offer.Evidence,
		Group: j.Offer.Group, Generated: generated, Limit: limit, AutoMerge: j.isWithinAutoMerge(),
		Form: j.base.conventions().FormOf(j.Offer.Bumps()...),
	}
	if !j.base.IsDefault {
		request.Base = j.base.Base
	}
	text, err := j.base.writer.Write(request)
	for _, warning := range text.Warnings {
		j.warnf("%v", warning)
	}
	return text, err
}

// describe puts the offer's text and marker into a body, within the forge's limit,
// and returns it with the title.
func (j *job) describe(old marker.Body, generated []string) (marker.Body, string, error) {
	for limit := 0; ; {
		text, err := j.write(generated, limit)
		if err != nil {
			return marker.Body{}, "", err
		}
		b := old.WithText(text.Body).WithNeverBox()
		j.mark(&b.Marker, text)
		excess := 0
		if j.Forge != nil {
			// Striking what is pending may lengthen the marker a little.
			excess = len(b.String()) + len(`"given":{}`) - j.Forge.BodyLimit()
		}
		if excess <= 0 {
			j.result.Title, j.result.CommitMessage, j.result.Body = text.Title, text.CommitMessage, text.Body
			j.result.Labels, j.result.Reviewers, j.result.Unfinished = text.Labels, text.Reviewers, nil
			for _, change := range j.Offer.Changes() {
				j.result.Unfinished = append(j.result.Unfinished, lists.Map(change.Unfinished, func(t manifests.Task) reconcile.Task { return reconcile.Task{File: t.File, Line: t.Line, Text: t.Text} })...)
			}
			return b, text.Title, nil
		}
		if shorter := len(text.Body) - excess; shorter >= minText && (limit == 0 || shorter < limit) {
			limit = shorter
			continue
		}
		return marker.Body{}, "", fmt.Errorf("the description cannot be made to fit the forge's %d characters: shorten the text that was added to it, or split the group", j.Forge.BodyLimit())
	}
}

func (j *job) mark(m *marker.Marker, text proposal.Proposal) {
	o := j.Offer
	m.Format, m.Base, m.Dir, m.Branch = marker.Format, j.base.Base, j.base.Dir, j.Branch
	m.Default, m.Level = j.base.IsDefault, j.Plan.Level
	m.Track, m.Group, m.Members, m.Text, m.Title = o.Track, o.Group, o.Members(), o.Text, text.Title
	m.Incomplete, m.Finished = o.IsIncomplete(), o.Finished
	due := marker.Extras{
		Labels:    append([]string{label}, text.Labels...),
		Reviewers: text.Reviewers,
		AutoMerge: j.mayAutoMerge(),
	}
	m.Given.AutoMerge = m.Given.AutoMerge && due.AutoMerge
	m.Pending = due.Without(m.Given)
}

// push brings the branch up to date. It returns bumper's commit on it, and the
// files that the post-edit command changed there.
func (j *job) push(ctx context.Context) (commit string, generated []string, err error) {
	commit = j.Head.Sealed
	if j.Rebuild {
		if commit, err = j.commit(ctx); err != nil {
			return "", nil, err
		}
		if err := j.git.Push(ctx, j.origin, git.Update{Branch: j.Branch, Commit: commit, Lease: j.Head.Commit}); err != nil {
			return "", nil, err
		}
	}
	if j.PostEdit.Line == "" {
		return commit, nil, nil
	}
	generated, err = j.git.Files(ctx, commit)
	for _, change := range j.Offer.Changes() {
		generated = lists.Without(change.Paths(), generated)
	}
	if err == nil && len(generated) > 0 {
		err = j.strikeDoneTasks(ctx, commit, generated)
	}
	return commit, generated, err
}

func (j *job) strikeDoneTasks(ctx context.Context, commit string, generated []string) error {
	tree, err := j.git.Tree(ctx, commit)
	if err != nil {
		return err
	}
	j.Offer.Strike(func(task manifests.Task) bool {
		if !slices.Contains(generated, task.File) {
			return false
		}
		content, err := tree.ReadFile(task.File)
		return errors.Is(err, fs.ErrNotExist) || err == nil && task.IsDoneIn(content)
	})
	return tree.Close()
}

func (j *job) commit(ctx context.Context) (string, error) {
	text, err := j.write(nil, 0)
	if err != nil {
		return "", err
	}
	files, err := j.base.plan.Rewrite(j.Offer.Changes()...)
	if err != nil {
		return "", err
	}
	settings := j.base.config.PullRequests
	name, email, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(settings.Author), ">"), "<")
	draft := git.Draft{
		Parent:  j.base.Tip,
		Files:   lists.Map(files, func(f manifests.File) git.File { return git.File{Path: f.Path, Content: f.New, Removed: f.Removed} }),
		Message: strings.TrimSpace(text.CommitMessage) + "\n\n" + marker.EditsTrailer + j.Offer.Edits,
		Author:  git.Person{Name: strings.TrimSpace(name), Email: email},
		SignOff: j.base.signsOff(),
	}
	if j.PostEdit.Line != "" {
		draft.PostEdit = func(dir string) error { return j.PostEdit.Run(ctx, dir, j.Offer.Bumps(), files) }
	}
	return j.commitSigned(ctx, draft)
}
