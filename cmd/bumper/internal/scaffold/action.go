package scaffold

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// Action is the copy of bumper's repository that a workflow builds and runs.
type Action struct {
	Repository string // OWNER/NAME on the same forge, with subgroups on GitLab; empty when the owner is unknown
	Ref        string
}

var actionName = regexp.MustCompile(`^(\w[\w.-]*(?:/\w[\w.-]*)+)(?:@(\w[\w./-]*))?$`)

// FindAction reads OWNER/NAME[@REF]. The default is "bumper" under the given
// repository's owner, or top group: bumper has no public home, and a name under another
// owner would let whoever takes it run code with the workflow's token.
func FindAction(given, repository string) (Action, error) {
	const defaultRef = "main"
	if given == "" {
		if owner, _, ok := strings.Cut(repository, "/"); ok {
			return Action{owner + "/bumper", defaultRef}, nil
		}
		return Action{Ref: defaultRef}, nil
	}
	match := actionName.FindStringSubmatch(given)
	if match == nil {
		return Action{}, fmt.Errorf("%q does not name a copy of bumper on your forge: write OWNER/NAME or OWNER/NAME@REF", given)
	}
	return Action{match[1], cmp.Or(match[2], defaultRef)}, nil
}
