package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/tracker/lists"
)

// firstFetch is how many commits are fetched before the rest. A cache or a clone that is a few
// days behind lacks no more.
const firstFetch = 64

// walk puts into a History's cache what one query needs and the cache lacks.
type walk struct {
	*History
	mayFetch bool
	// missing is why something could not be had.
	missing error

	// These are made when they are first needed.
	workspace *Workspace
	fetched   partial
}

func (w *walk) close() {
	if w.workspace != nil {
		_ = w.workspace.Close() // all that was read is in the cache
	}
}

// reader runs git on the objects of the Repo and those fetched. It stands outside the Repo, where
// the git of a partial clone would download each object that it misses, or fail.
func (w *walk) reader(ctx context.Context) (git runner, err error) {
	if w.workspace == nil {
		if w.workspace, err = w.Repo.Workspace(ctx); err != nil {
			return git, err
		}
	}
	stores := strconv.Quote(filepath.Join(w.Repo.gitDir, "objects"))
	if w.fetched.git.dir != "" {
		stores += string(os.PathListSeparator) + strconv.Quote(filepath.Join(w.fetched.git.dir, "objects"))
	}
	return w.workspace.git.withEnv("GIT_ALTERNATE_OBJECT_DIRECTORIES=" + stores), nil
}

func (w *walk) objects(ctx context.Context) (*objectReader, error) {
	git, err := w.reader(ctx)
	if err != nil {
		return nil, err
	}
	return newObjectReader(ctx, git)
}

// fetch runs a download. If that fails, it notes why and allows no further one.
func (w *walk) fetch(ctx context.Context, download func(partial) error) {
	var err error
	if w.fetched.git.dir == "" {
		if remote := w.Remote(ctx); remote.URL == "" {
			err = fmt.Errorf("%w: origin", ErrNoRemote)
		} else {
			w.fetched, err = w.workspace.newPartial(ctx, remote, w.Repo.objectFormat)
		}
	}
	if err == nil {
		err = download(w.fetched)
	}
	if err != nil {
		w.mayFetch, w.missing = false, fmt.Errorf("the history that this clone lacks cannot be fetched: %w", err)
	}
}

// commits returns so many along first parents, or as many as can be had.
func (w *walk) commits(ctx context.Context, depth int) (records []*record, err error) {
	fetchedAt := ""
	for at := w.Tip; at != "" && len(records) < depth; {
		if _, isKnown := w.cache.Commits[at]; !isKnown {
			if err := w.readCommits(ctx, at, depth-len(records)); err != nil {
				return nil, err
			}
		}
		r, isKnown := w.cache.Commits[at]
		switch {
		case isKnown:
			records, at = append(records, r), r.Parent
		case w.mayFetch && at != fetchedAt:
			count := firstFetch
			if fetchedAt != "" {
				count = depth - len(records)
			}
			w.fetch(ctx, func(p partial) error { return p.fetchCommits(ctx, at, count+1) }) // the last is compared with its parent
			fetchedAt = at
		default:
			w.missing = cmp.Or(w.missing, fmt.Errorf("the history before %.12s is not in this clone", at))
			return records, nil
		}
	}
	return records, nil
}

// readCommits caches commits from one on, until it meets a cached one or lacks an object.
func (w *walk) readCommits(ctx context.Context, at string, limit int) error {
	objects, err := w.objects(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = objects.close() }()
	var commits []history.Commit
	var pairs []string
	for at != "" && len(commits) < limit && w.cache.Commits[at] == nil {
		commit, err := describeCommit(objects, at)
		if errors.Is(err, errNoObject) {
			break
		} else if err != nil {
			return err
		}
		commits, pairs, at = append(commits, commit), append(pairs, strings.TrimSpace(at+" "+commit.Parent)), commit.Parent
	}
	if len(commits) == 0 {
		return nil
	}
	git, _ := w.reader(ctx) // it has just run
	changes, err := diff(ctx, git, pairs)
	if exitCode(err) > 0 { // a clone without trees has commits that it cannot compare
		for len(commits) > 0 && changes[commits[len(commits)-1].ID] == nil {
			commits = commits[:len(commits)-1]
		}
	} else if err != nil {
		return err
	}
	for _, commit := range commits {
		w.cache.addCommit(commit, changes[commit.ID])
	}
	return nil
}

// describeCommit fails unless the commit's parents are there too.
func describeCommit(objects *objectReader, id string) (history.Commit, error) {
	raw, err := objects.read(id)
	if err != nil {
		return history.Commit{}, err
	}
	c := parseCommit(id, string(raw))
	commit, work := history.Commit{ID: id, Time: time.Unix(c.committed, 0), IsMerge: len(c.Parents) > 1}, c
	for i, parent := range c.Parents {
		if raw, err = objects.read(parent); err != nil {
			return commit, err
		}
		if i == 0 {
			commit.Parent = parent
		} else {
			work = parseCommit(parent, string(raw))
		}
	}
	subject, _, _ := strings.Cut(strings.TrimSpace(work.Message), "\n")
	commit.Author, commit.Subject = work.author, strings.TrimSpace(subject)
	commit.SignedOff = strings.Contains(work.Message, "\nSigned-off-by: ")
	commit.IsBumpers = madeByBumper.MatchString(work.Message) || madeByBumper.MatchString(c.Message)
	return commit, nil
}

// madeByBumper finds the trailer of its commits, or the marker of a description that a squash took for the message.
var madeByBumper = regexp.MustCompile(`(?m)^\s*(?:Bumper-Edits: |<!-- bumper:end )`)

// compare caches the diffs of the edits whose blobs can be had. Those that the Repo lacks come in one fetch.
func (w *walk) compare(ctx context.Context, touches []touch) error {
	lacking, err := w.compareAtHand(ctx, touches)
	if err != nil || len(lacking) == 0 || !w.mayFetch {
		return err
	}
	w.fetch(ctx, func(p partial) error { return p.fetch(ctx, lists.Union(lacking)) })
	_, err = w.compareAtHand(ctx, touches)
	return err
}

func (w *walk) compareAtHand(ctx context.Context, touches []touch) (lacking []string, err error) {
	touches = slices.DeleteFunc(slices.Clone(touches), func(t touch) bool {
		_, isKnown := w.cache.Diffs[t.blobs]
		return isKnown || !t.isEdit()
	})
	if len(touches) == 0 {
		return nil, nil
	}
	objects, err := w.objects(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { _ = objects.close() }()
	for _, t := range touches {
		var contents [][]byte
		for _, id := range []string{t.Old, t.New} {
			switch content, err := objects.read(id); {
			case err == nil:
				contents = append(contents, content)
			case errors.Is(err, errNoObject):
				lacking = append(lacking, id)
			default:
				return nil, err
			}
		}
		if len(contents) == 2 {
			w.cache.addDiff(t.blobs, history.Compare(contents[0], contents[1]))
		}
	}
	return lacking, nil
}
