package forge

import (
	"fmt"
	"strings"
)

// PullRequest is a pull request as the forge shows it.
type PullRequest struct {
	Number      int
	ID          string // the forge's own name for it, if the number is not enough
	URL         string
	Title, Body string
	State       State
	Author      string
	Labels      []string
	Base        string
	Head        string // the branch
	HeadRepo    string // "owner/name"; empty when the fork is gone, and on GitLab for a stranger's
	HeadCommit  string
	AutoMerge   bool // always false on Gitea, which does not tell
}

// Reference is how text on a forge refers to its pull request at url. GitLab numbers
// them apart from issues, and keeps "#" for those.
func Reference(number int, url string) string {
	if strings.HasSuffix(url, fmt.Sprint("/merge_requests/", number)) {
		return fmt.Sprint("!", number)
	}
	return fmt.Sprint("#", number)
}

// State is where a pull request stands.
type State string

// The states. Closed means closed without a merge.
const (
	Open   State = "open"
	Closed State = "closed"
	Merged State = "merged"
)

// NewPullRequest is a pull request to open.
type NewPullRequest struct {
	Title, Body string
	Base, Head  string
	HeadRepo    string // "owner/name" of a fork; empty for the repository itself
}

// Query selects the pull requests from one repository's branches.
//
// Open and recently closed ones are found by their branch alone, so neither a
// missing label nor a lagging search index hides them. Older ones are found by
// label and by search.
type Query struct {
	HeadRepo     string // "owner/name" of a fork; empty for the repository itself
	BranchPrefix string
	Label        string
	// Matters, if set, picks by their bodies the older closed pull requests
	// that are worth a request each.
	Matters func(body string) bool
}
