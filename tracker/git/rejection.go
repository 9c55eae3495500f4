package git

import (
	"errors"
	"fmt"
)

var workflowPhrases = []string{"`workflows` permission", "`workflow` scope", "update workflow"}

// pushRules has what the forges say when a rule refuses a push, and the remedy.
// GitHub wraps most of them in "rule violations", so the general one comes last.
var pushRules = []struct {
	phrases []string
	remedy  string
}{
	{workflowPhrases,
		"changing a workflow needs an App or a personal token with the workflows permission; or list .github/workflows under exclude"},
	{[]string{"verified signature", "unverified commit", "must be signed"},
		"the branch takes only signed commits: set git's commit.gpgSign and user.signingKey, or exempt bumper/** from the rule"},
	{[]string{"contain secrets", "secret scanning", "secret detection", "secrets detected"},
		"the forge takes something in the commit for a secret: remove it, or allow it on the forge"},
	{[]string{"path is restricted", "extension is restricted", "path length", "file size", "changing file", "file name"},
		"a rule guards a file that the bump changes: let the token's user bypass it, or list the file under exclude"},
	{[]string{"dco signoff", "dco sign-off", "signed-off-by"},
		"set pullRequests.signOff to true"},
	{[]string{"author name is inconsistent", "username is inconsistent"},
		"set pullRequests.author and git's user.name to the name of the token's user"},
	{[]string{"commit message"},
		"set pullRequests.commitMessage to one that the rule allows"},
	{[]string{"author email", "committer email", "author's email", "committer's email", "private email", "is not a member of team", "your own verified emails"},
		"set pullRequests.author and git's user.email to an address that the rule allows"},
	{[]string{"protected", "rule violations", "branch name"},
		"let the token's user create and force-push branches that begin with bumper/"},
}

// explainRejection explains the server's refusal of one branch. The server took
// the credentials, so whatever its words, that is never ErrDenied.
func explainRejection(reason string, err error) error {
	if exit, ok := errors.AsType[*exitError](err); ok {
		err = exit
	}
	answer := reason + ": " + err.Error()
	// The server says the last three when the branch moves in the middle of the push.
	if containsAny(answer, "stale info", "but expected", "reference already exists", "incorrect old value") {
		return ErrStaleLease
	}
	if containsAny(answer, "added to a merge queue") {
		return ErrQueued
	}
	for _, rule := range pushRules {
		if containsAny(answer, rule.phrases...) {
			kind := ErrProtected
			if containsAny(answer, workflowPhrases...) {
				kind = ErrWorkflows
			}
			return fmt.Errorf("%w by a rule (%s); %s", kind, answer, rule.remedy)
		}
	}
	return errors.New(answer)
}
