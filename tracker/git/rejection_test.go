//go:build unix

package git

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestARefusedBranchGetsItsOwnRemedy(t *testing.T) {
	const ruleset = "error: GH013: Repository rule violations found for refs/heads/bumper/a.\n- "
	origin := newFolder(t, map[string]string{"a": "1"})
	f := origin.clone()
	_, w := f.open("")
	commit := f.draft(w, f.head(), "a", "2")
	for answer, remedy := range map[string]string{
		"refusing to allow a GitHub App to create or update workflow `.github/workflows/ci.yml` without `workflows` permission": "workflows permission",
		ruleset + "Commits must have verified signatures.":                                                                      "commit.gpgSign",
		"Gitea: branch bumper/a is protected from unverified commit 0123abc":                                                    "commit.gpgSign",
		ruleset + "Push cannot contain secrets":                                                                                 "for a secret",
		ruleset + "File path is restricted":                                                                                     "guards a file",
		"Gitea: branch bumper/a is protected from changing file a":                                                              "guards a file",
		ruleset + "Commit message must match a given regex pattern":                                                             "pullRequests.commitMessage",
		ruleset + "Cannot create ref due to creations being restricted.":                                                        "begin with bumper/",
		"GitLab: Commit must be signed with a GPG key":                                                                          "commit.gpgSign",
		"GitLab: Author 'bumper@noreply.invalid' is not a member of team":                                                       "pullRequests.author",
		"GitLab: You are not allowed to force push code to a protected branch on this project.":                                 "begin with bumper/",
		"GitLab: Commit message must contain a DCO signoff":                                                                     "pullRequests.signOff",
		"GitLab: Your git author name is inconsistent with GitLab account name":                                                 "user.name",
		"GitLab: Your git username is inconsistent with GitLab account name":                                                    "user.name",
		"permission denied (ask the platform team)":                                                                             "ask the platform team",
	} {
		origin.write(".git/hooks/pre-receive", "#!/bin/sh\ncat <<'END'\n"+answer+"\nEND\nexit 1\n")
		f.ok(os.Chmod(filepath.Join(origin.dir, ".git/hooks/pre-receive"), 0o700))
		err := w.Push(t.Context(), origin.remote(), Update{Branch: "bumper/a", Commit: commit})
		if err == nil || errors.Is(err, ErrDenied) || !strings.Contains(err.Error(), remedy) {
			t.Errorf("%s:\ngot %v, want %q", answer, err, remedy)
		}
	}
}
