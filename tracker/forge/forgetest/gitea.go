package forgetest

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/bumper/bumper/tracker/forge/connect"
)

// Gitea uses the server that the environment names, or skips the test.
func Gitea(t testing.TB) *Forge {
	t.Helper()
	address, token, password := os.Getenv("BUMPER_TEST_GITEA_URL"), os.Getenv("BUMPER_TEST_GITEA_TOKEN"), os.Getenv("BUMPER_TEST_GITEA_PASSWORD")
	if address == "" || token == "" || password == "" {
		t.Skip("no real Gitea: set BUMPER_TEST_GITEA_URL, BUMPER_TEST_GITEA_TOKEN and BUMPER_TEST_GITEA_PASSWORD")
	}
	address = strings.TrimSuffix(address, "/")
	f := &Forge{
		Kind: connect.Gitea, URL: address, Token: token, Org: uniqueName("org"),
		t: t, api: address + "/api/v1/", sizeParameter: "limit", dialect: gitea{},
	}
	f.call(Bot, "POST orgs", object{"username": f.Org}, nil)
	var created struct{ SHA1 string }
	status, body := f.send(basic(Person, password), "POST users/"+Person+"/tokens", object{"name": f.Org, "scopes": []string{"all"}}, &created)
	if status != http.StatusCreated {
		t.Fatalf("make a token for %s: %d %s", Person, status, body)
	}
	f.personToken = created.SHA1
	return f
}

type gitea struct{}

func (gitea) addPerson(r *Repo) {
	r.forge.call(Bot, r.route("PUT", "/collaborators/%s", Person), object{"permission": "admin"}, nil)
}

func (gitea) mirror(r *Repo) (string, map[string]string) {
	branches, err := readBranches(r.fetch())
	r.forge.check(err)
	return r.dir, branches
}

func (gitea) publish(r *Repo, branch string) {
	r.gitIn(r.dir, "push", "--quiet", "origin", "refs/heads/"+branch)
	await(r, func() (bool, []byte) {
		var reply struct{ Empty bool }
		r.forge.call(r.writer, r.route("GET", ""), nil, &reply)
		return !reply.Empty, []byte("the repository is still empty")
	})
}

func (gitea) merge(r *Repo, number int) {
	await(r, func() (bool, []byte) {
		status, body := r.forge.send("token "+r.forge.personToken, r.route("POST", "/pulls/%d/merge", number), object{"Do": "merge", "force_merge": true}, nil)
		return status == http.StatusOK, body
	})
}

// await waits for the work that Gitea queues after a push.
func await(r *Repo, try func() (done bool, why []byte)) {
	r.forge.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(200 * time.Millisecond) {
		done, why := try()
		if done {
			return
		}
		if time.Now().After(deadline) {
			r.forge.t.Fatalf("%s: %s", r.Name, why)
		}
	}
}

func (gitea) protect(r *Repo, glob string) {
	r.forge.call(Bot, r.route("POST", "/branch_protections"), object{"rule_name": glob}, nil)
}

func (gitea) requireChecks(r *Repo) {
	r.forge.call(Bot, r.route("POST", "/branch_protections"),
		object{"rule_name": "main", "enable_push": true, "enable_status_check": true, "status_check_contexts": []string{"ci"}}, nil)
}

func (gitea) requireUpToDate(r *Repo) {
	r.forge.call(Bot, r.route("PATCH", "/branch_protections/main"), object{"block_on_outdated_branch": true}, nil)
}

func (gitea) autoMerge(r *Repo, number int) (on bool) {
	var events []struct{ Type string }
	r.forge.call(Person, r.route("GET", "/issues/%d/timeline", number), nil, &events)
	for _, event := range events {
		on = event.Type == "pull_scheduled_merge" || on && event.Type != "pull_cancel_scheduled_merge"
	}
	return on
}
