// Package history is what a repository's commits did to some files, as plain data. It knows
// nothing of git: whoever runs a scan lends a [Reader].
package history

import (
	"context"
	"iter"
	"time"
)

// DefaultDepth is how many commits a log covers. They are counted along first parents, so that
// every clone sees the same ones and a merge is one change.
const DefaultDepth = 2000

// MaxFilesByHand is the most files that a commit changes which bumps one version by hand.
const MaxFilesByHand = 3

// Reader returns a log. Where there is no history the log is empty, and that is no error.
// A Reader is safe for concurrent use, and remembers what it has read.
type Reader func(context.Context, Query) (Log, error)

// Query asks for the history of some files. Each call may start git, so ask for all at once.
type Query struct {
	Files []string
	// IfEditedByHand has more files. Each is left out unless some commit to it changed at most MaxFilesByHand.
	IfEditedByHand []string
	// Commits, if there are any, leaves out all others. Such a log cannot follow a line.
	Commits []string
	// ListsCommits asks for the log's Commits, and needs no Files.
	ListsCommits bool
	// Depth replaces DefaultDepth.
	Depth int
	// Fetch lets any command download what its clone lacks. Otherwise only `bumper pr` does.
	Fetch bool
}

// Log is the history of some files.
type Log struct {
	// Files has the revisions of each file, newest first. A renamed file counts as a new one.
	Files map[string][]Revision
	// Commits are all that were looked at, newest first, if the query asks for them.
	Commits []*Commit
	// Oldest is the last commit that was looked at, or nil if there was none.
	Oldest *Commit
	// Missing says why commits within the depth are left out, as they are from a shallow clone.
	Missing error
}

// Commit is one step of the branch. Changes that are not committed yet are a Commit with no ID.
type Commit struct {
	ID string
	// Parent is the first parent, and empty for the repository's first commit.
	Parent string
	// Distance counts the commits from the branch's tip, which has 1.
	Distance int
	// Time is the committer's. Only for a merge is it sure to be when the branch took the change.
	Time    time.Time
	IsMerge bool
	// For a merge, these three are those of the last commit that it brought in.
	Author, Subject string
	SignedOff       bool
	// IsBumpers is set for one that bumper made, also after a merge or a squash.
	IsBumpers bool
	// Changed counts the files of the whole repository, of which some were Added or Removed.
	Changed, Added, Removed int
	// Paths are the changed files within the tree, sorted.
	Paths []string
}

// Revision is what one commit did to one file.
type Revision struct {
	Commit *Commit
	// IsNew and IsGone are set where the commit added or removed the whole file, and IsUnread
	// where the clone lacks its content. The Diff is then empty.
	IsNew, IsGone, IsUnread bool
	Diff
}

// Read calls a Reader that may be nil, unless the query asks for nothing.
func (r Reader) Read(ctx context.Context, query Query) (Log, error) {
	if r == nil || len(query.Files)+len(query.IfEditedByHand) == 0 && !query.ListsCommits {
		return Log{}, nil
	}
	return r(ctx, query)
}

// AllOrNothing is Read, but returns an empty log in place of one that lacks commits.
func (r Reader) AllOrNothing(ctx context.Context, query Query) (Log, error) {
	log, err := r.Read(ctx, query)
	if log.Missing != nil {
		return Log{}, err
	}
	return log, err
}

// IsWhole reports whether the log goes back to the repository's first commit.
func (l Log) IsWhole() bool { return l.Oldest != nil && l.Oldest.Parent == "" }

// Deepening yields ever longer logs, until the caller has enough or there are no more commits.
func (r Reader) Deepening(ctx context.Context, query Query) iter.Seq2[Log, error] {
	const growth = 4
	return func(yield func(Log, error) bool) {
		for query.Depth = DefaultDepth; ; query.Depth *= growth {
			log, err := r.Read(ctx, query)
			hasMore := log.Oldest != nil && log.Oldest.Distance == query.Depth && !log.IsWhole()
			if !yield(log, err) || err != nil || !hasMore {
				return
			}
		}
	}
}
