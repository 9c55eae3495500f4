// Package forge describes what bumper needs of a code host: pull requests,
// one issue and a few facts. Programs get a [Host] from connect.New, and pass its
// [Repo] to pulls.Sync.
package forge

import (
	"context"
	"errors"
)

// Errors that callers branch on, with errors.Is. The wrapping message has the remedy.
var (
	// ErrRefused is an answer that asking again will not change: no
	// permission, no such thing, or a request that is not valid.
	ErrRefused = errors.New("refused")
	// ErrBadToken is a token or an App key that the forge does not accept.
	ErrBadToken    = errors.New("the credentials were rejected")
	ErrRateLimited = errors.New("rate limited")
	// ErrNotYet is an auto-merge that cannot be set now, and may be by a later run.
	ErrNotYet = errors.New("not yet")
)

// Host is one forge server. It is safe for concurrent use.
type Host interface {
	// Repo addresses the repository "owner/name" and makes no request. On GitLab
	// an owner may be a subgroup, with slashes of its own.
	Repo(name string) Repo
	// Repositories lists those of an organisation or a user.
	Repositories(ctx context.Context, owner string) ([]Repository, error)
}

// Repo is one repository on a Host.
type Repo interface {
	Info(ctx context.Context) (Repository, error)
	// Token is the password for git over HTTP. It may change during a run.
	Token(ctx context.Context) (string, error)
	// BodyLimit is the most characters that a body or a comment may have.
	BodyLimit() int
	PullRequests
	Triage
	Issues
}

// PullRequests reads and writes pull requests.
type PullRequests interface {
	// Pulls lists the open, closed and merged pull requests that match, newest first.
	Pulls(ctx context.Context, q Query) ([]PullRequest, error)
	Pull(ctx context.Context, number int) (PullRequest, error)
	// CreatePull opens a pull request. If one is open for the same head and
	// base, it returns that one unchanged.
	CreatePull(ctx context.Context, p NewPullRequest) (PullRequest, error)
	EditPull(ctx context.Context, number int, e Edit) error
}

// Triage brings a pull request to the right people and on its way.
type Triage interface {
	// AddLabels creates the labels that the repository lacks.
	AddLabels(ctx context.Context, number int, labels []string) error
	// RequestReviews asks each login or "org/team" that can be asked, and
	// returns the others.
	RequestReviews(ctx context.Context, number int, reviewers []string) (refused []string, err error)
	// SetAutoMerge tells the forge to merge p once its checks pass, or not to.
	SetAutoMerge(ctx context.Context, p PullRequest, on bool) error
}

// AutoMergeEnder is a Repo that may switch auto-merge off at each push to the branch.
type AutoMergeEnder interface {
	PushEndsAutoMerge() bool
}

// AutoMergeWatcher is a Repo on which an auto-merge can stall or end with no person's doing.
type AutoMergeWatcher interface {
	// Stall is for an open pull request that was set to merge. isBehind says that its base has moved on.
	Stall(ctx context.Context, p PullRequest, isBehind bool) (Stall, error)
}

// Stall is what keeps an auto-merge from happening.
type Stall struct {
	Behind bool // the branch must be up to date with its base, and is not
	Ended  bool // the server switched it off
}

// Issues reads and writes issues.
type Issues interface {
	// Issues lists the open and closed issues that have the label, newest first.
	// Where the token's user may have been unable to set it, theirs are listed too.
	Issues(ctx context.Context, label string) ([]Issue, error)
	// CreateIssue sets the labels in the same write.
	CreateIssue(ctx context.Context, title, body string, labels []string) (Issue, error)
	Issue(ctx context.Context, number int) (Issue, error)
	EditIssue(ctx context.Context, number int, e Edit) error
	// Comment adds a comment to a pull request, unless one with that very text is
	// there. Where issues share their numbers, which is not on GitLab, it takes those too.
	Comment(ctx context.Context, number int, body string) error
}

// Edit changes a pull request or an issue in one write. Empty fields stay as they are.
type Edit struct {
	Title, Body string
	Close       bool
}

// Repository is what a forge says of a repository.
type Repository struct {
	Name          string // "owner/name", as it is spelled today
	DefaultBranch string
	URL           string // the web page
	CloneURL      string // HTTP, on the host that Token belongs to
	Archived      bool   // or otherwise read-only, as a mirror is
	Fork          bool
	Empty         bool // false where the forge does not tell
	HasIssues     bool
}

// Issue is an issue that is no pull request.
type Issue struct {
	Number      int
	URL         string
	Title, Body string
	Author      string
	Open        bool
}
