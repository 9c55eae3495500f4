package git

import (
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/tracker/lists"
)

// History reads the log of one branch. It starts nothing until it is asked, and is safe for concurrent use.
type History struct {
	Repo *Repo
	// Tip is the ID of the commit that the log starts at. The Repo need not have it.
	Tip string
	// WorkTree, if set, has the files as they are now. How they differ from the tip is the newest revision.
	WorkTree fs.FS
	// Remote is asked for what the Repo lacks, if a query allows that. The Repo stays as it is.
	Remote func(context.Context) Remote
	// CacheDir is the user's cache, or empty for none.
	CacheDir string

	mu    sync.Mutex
	cache *historyCache
}

// Read is a [history.Reader].
func (h *History) Read(ctx context.Context, query history.Query) (log history.Log, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.cache == nil {
		h.cache = loadHistoryCache(h.CacheDir, h.Repo.gitDir)
	}
	w := &walk{History: h, mayFetch: query.Fetch}
	defer w.close()
	records, err := w.commits(ctx, max(query.Depth, history.DefaultDepth))
	if err != nil {
		return log, err
	}
	log.Files = map[string][]history.Revision{}
	for _, file := range query.Files {
		log.Files[file] = nil
	}
	for _, file := range h.cache.editedByHand(records, h.Repo.prefix, query.IfEditedByHand) {
		log.Files[file] = nil
	}
	if h.WorkTree != nil && len(query.Commits) == 0 {
		if err := w.addUncommitted(ctx, log.Files); err != nil {
			return log, err
		}
	}
	isWanted := lists.Map(h.cache.Paths.Texts, func(path string) bool {
		file, isWithin := strings.CutPrefix(path, h.Repo.prefix)
		_, isAsked := log.Files[file]
		return isWithin && isAsked
	})
	var touches []touch
	for i, r := range records {
		isTouched := slices.ContainsFunc(r.Files, func(index int) bool { return isWanted[index] })
		if isOldest := i == len(records)-1; !isTouched && !isOldest && !query.ListsCommits {
			continue
		}
		commit := h.cache.within(h.Repo.prefix, r)
		commit.Distance, log.Oldest = i+1, commit
		if query.ListsCommits {
			log.Commits = append(log.Commits, commit)
		}
		if len(query.Commits) > 0 && !slices.Contains(query.Commits, commit.ID) {
			continue
		}
		for k, index := range r.Files {
			if isWanted[index] {
				touches = append(touches, touch{commit, h.cache.Paths.Texts[index][len(h.Repo.prefix):], r.blobsOf(k)})
			}
		}
	}
	if err := w.compare(ctx, touches); err != nil {
		return log, err
	}
	for _, t := range touches {
		diff, isRead := h.cache.diff(t.blobs)
		revision := history.Revision{Commit: t.commit, IsNew: t.Old == "", IsGone: t.New == "", IsUnread: t.isEdit() && !isRead, Diff: diff}
		log.Files[t.file] = append(log.Files[t.file], revision)
	}
	h.cache.save()
	log.Missing = w.missing
	return log, ctx.Err()
}

// editedByHand returns those of the files that a small commit has edited.
func (c *historyCache) editedByHand(records []*record, prefix string, files []string) []string {
	if len(files) == 0 {
		return nil
	}
	isEdited := map[string]bool{}
	for _, r := range records {
		for i := 0; r.Changed <= history.MaxFilesByHand && i < len(r.Files); i++ {
			if r.blobsOf(i).Old != "" {
				isEdited[c.Paths.Texts[r.Files[i]]] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !isEdited[prefix+file] })
}

// touch is one commit's change to a file that was asked for.
type touch struct {
	commit *history.Commit
	file   string
	blobs
}

// within returns a commit as it is seen from a folder.
func (c *historyCache) within(prefix string, r *record) *history.Commit {
	commit := r.Commit
	commit.Paths = slices.Grow(commit.Paths, len(r.Files))
	for _, index := range r.Files {
		if name, isWithin := strings.CutPrefix(c.Paths.Texts[index], prefix); isWithin {
			commit.Paths = append(commit.Paths, name)
		}
	}
	return &commit
}

// addUncommitted gives a first revision to each file that differs from the tip's.
func (w *walk) addUncommitted(ctx context.Context, files map[string][]history.Revision) (err error) {
	if w.cache.Tip != w.Tip {
		w.cache.Tip, w.cache.AtTip = w.Tip, map[string][sha256.Size]byte{}
	}
	var objects *objectReader
	commit := &history.Commit{Parent: w.Tip}
	for file := range files {
		after, unreadable := fs.ReadFile(w.WorkTree, file)
		if unreadable == nil && w.cache.AtTip[w.Repo.prefix+file] == sha256.Sum256(after) {
			continue
		}
		if objects == nil {
			if objects, err = w.objects(ctx); err != nil {
				return err
			}
			defer func() { _ = objects.close() }()
		}
		revision := history.Revision{Commit: commit, IsUnread: true}
		if !strings.ContainsAny(file, "\r\n") { // git reads one name a line
			before, err := objects.read(w.Tip + ":" + w.Repo.prefix + file)
			if err != nil && !errors.Is(err, errNoObject) {
				return err
			}
			revision = history.Revision{Commit: commit, IsNew: err != nil, IsGone: unreadable != nil}
			if !revision.IsNew && !revision.IsGone {
				revision.Diff = history.Compare(before, after)
			}
		}
		isChanged := revision.IsNew != revision.IsGone || len(revision.Added)+len(revision.Removed) > 0
		if isChanged || revision.IsUnread {
			files[file], commit.Paths = []history.Revision{revision}, append(commit.Paths, file)
		} else if !revision.IsGone {
			w.cache.AtTip[w.Repo.prefix+file], w.cache.isChanged = sha256.Sum256(after), true
		}
	}
	slices.Sort(commit.Paths)
	commit.Changed = len(commit.Paths)
	return nil
}
