package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/forge"
)

// Unique is something that must exist once, though the forge would take it twice.
type Unique struct {
	// Find returns the IDs of the copies that the forge has now.
	Find   func() ([]int64, error)
	Create func() (int64, error)
	Delete func(id int64) error
}

// Ensure returns the ID of the oldest copy, and makes one if there is none. It
// then looks again, since the answer may be lost or another run may have made
// one too. It never creates twice, and deletes no copy but its own.
func (u Unique) Ensure() (int64, error) {
	found, err := u.Find()
	if err != nil {
		return 0, err
	}
	if len(found) > 0 {
		return slices.Min(found), nil
	}
	own, err := u.Create()
	if err != nil && !Uncertain(err) {
		return 0, err
	}
	if found, _ = u.Find(); len(found) == 0 { // Create's result is then all that is known
		return own, err
	}
	oldest := slices.Min(found)
	if err == nil && own > oldest {
		_ = u.Delete(own) // a copy that stays is untidy, and no reason to fail
	}
	return oldest, nil
}

// Comment is a comment on any forge.
type Comment struct {
	ID   int64
	Body string
}

// WithText returns the IDs of the comments that have the text.
func WithText(comments []Comment, text string) (ids []int64) {
	for _, c := range comments {
		if sameText(c.Body, text) {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

// RecoverIssue looks for the issue whose creation ended in err, and returns err
// if it is not there.
func RecoverIssue(ctx context.Context, issues forge.Issues, body string, labels []string, err error) (forge.Issue, error) {
	if Uncertain(err) {
		found, _ := issues.Issues(ctx, cmp.Or(labels...))
		for _, issue := range found {
			if issue.Open && sameText(issue.Body, body) {
				return issue, nil
			}
		}
	}
	return forge.Issue{}, Doing(err, "open an issue")
}

func sameText(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }

// RequestReviews asks for all reviewers at once, and singly if that is refused:
// one who cannot be asked fails a whole request.
func RequestReviews(reviewers []string, request func(users, teams []string) error) (refused []string, err error) {
	if len(reviewers) == 0 {
		return nil, nil
	}
	var users, teams []string
	for _, reviewer := range reviewers {
		if _, team, isTeam := strings.Cut(reviewer, "/"); isTeam {
			teams = append(teams, team)
		} else {
			users = append(users, reviewer)
		}
	}
	if err := request(users, teams); !errors.Is(err, forge.ErrRefused) {
		return nil, Doing(err, "request reviews")
	}
	if len(reviewers) == 1 {
		return reviewers, nil
	}
	for _, reviewer := range reviewers {
		one, err := RequestReviews([]string{reviewer}, request)
		if err != nil {
			return refused, err
		}
		refused = append(refused, one...)
	}
	return refused, nil
}

// Doing wraps err, if there is one, with the action that failed.
func Doing(err error, format string, args ...any) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), err)
}
