//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bumper/bumper/tracker/forge/forgetest"
)

// shell runs a script in the runner's clone, with its environment.
func (s *scene) shell(script string, args ...string) string {
	s.t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command("sh", append([]string{"-ec", script, "sh"}, args...)...) // also during the clean-up
	cmd.Dir, cmd.Env, cmd.Stderr = s.clone, s.env, &stderr
	out, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", script, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// signWith gives the runner a key of the program, has git sign with it, and returns its public half.
func (s *scene) signWith(program string) string {
	s.t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		s.t.Skipf("no %s to sign with", program)
	}
	s.shell(`git config user.name Bot; git config user.email bot@example.com; git config commit.gpgSign true`)
	if program == "ssh-keygen" {
		return s.shell(`ssh-keygen -q -t ed25519 -N '' -f .git/key
			echo "* $(cat .git/key.pub)" >~/allowed
			git config gpg.format ssh; git config user.signingKey .git/key; git config gpg.ssh.allowedSignersFile ~/allowed
			cat .git/key.pub`)
	}
	keys, err := os.MkdirTemp("", "gpg") // the agent's socket needs a short path
	if err != nil {
		s.t.Fatal(err)
	}
	s.env = append(s.env, "GNUPGHOME="+keys)
	s.t.Cleanup(func() { s.shell(`cd /; gpgconf --kill gpg-agent; rm -rf "$GNUPGHOME"`) })
	return s.shell(`gpg --quiet --batch --passphrase '' --quick-generate-key 'Bot <bot@example.com>' ed25519; gpg --armor --export`)
}

// verify has git check the signature at a branch's tip.
func (s *scene) verify(branch string) {
	s.t.Helper()
	s.shell(`git fetch --quiet "$1" "refs/heads/$2"; git verify-commit FETCH_HEAD`, strings.TrimSpace(s.Git("rev-parse", "--absolute-git-dir")), branch)
}

// staysSafe plays what must hold however commits are signed. check looks at each new tip.
func (s *scene) staysSafe(check func(branch string)) {
	s.publish("db:1.0.1", "web:1.0.1")
	s.sync("opened db:1.0.1, opened web:1.0.1")
	db, web := s.pull(1).Head, s.pull(2).Head
	check(db)
	s.Commit("main", "Move on", map[string]string{"README": "Hello.\n"})
	s.updateBranch(db, "merge", nil)
	s.idle("unchanged db:1.0.1, unchanged web:1.0.1")

	var during string
	s.before(func(c call) bool { return c.isWrite() }, func() { during = s.Commit(web, "Adapt", map[string]string{"fix": "x"}) })
	s.publish("db:1.0.2", "web:1.0.2")
	s.sync("updated db:1.0.2, left web:1.0.2")
	check(db)
	s.equal("the person's commit", s.Branches()[web], during)
	s.equal("the edit", s.File(db, "db.yaml"), pod("db:1.0.2"))
	s.idle("left web:1.0.1, unchanged db:1.0.2")

	s.updateBranch(db, "rebase", map[string]string{"README": "Amended.\n"})
	s.publish("db:1.0.3")
	s.idle("left db:1.0.2, left web:1.0.1")
}

func TestPRSignsWithGitsSSHKey(t *testing.T) {
	s := onStandIn(t, cluster("", "db", "web"))
	s.signWith("ssh-keygen")
	s.staysSafe(s.verify)
}

func TestPRSignsWithGitsGPGKey(t *testing.T) {
	s := onStandIn(t, cluster("", "db"))
	s.signWith("gpg")
	s.publish("db:1.0.1")
	s.verify(s.sync("opened db:1.0.1").Results[0].Branch)
	s.idle("unchanged db:1.0.1")
}

func TestPRPushesNothingThatItCouldNotSign(t *testing.T) {
	s := onStandIn(t, cluster("", "db"))
	s.signWith("ssh-keygen")
	s.shell(`rm .git/key`)
	s.publish("db:1.0.1")
	s.contains(s.idle("error db:1.0.1").Results[0].Reason, "check gpg.format and user.signingKey")
}

func TestPRMeetsGiteasRuleForSignedCommits(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"ssh-keygen", "gpg"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			s := newScene(t, forgetest.Gitea(t), cluster("", "db"))
			s.askGitea("POST repos/"+s.Name+"/branch_protections",
				map[string]any{"rule_name": "bumper/**", "enable_push": true, "enable_force_push": true, "require_signed_commits": true})
			s.publish("db:1.0.1")
			s.contains(s.sync("error db:1.0.1").Results[0].Reason, "commit.gpgSign")

			s.trustOnGitea(s.signWith(program))
			s.sync("opened db:1.0.1")
			s.idle("unchanged db:1.0.1")
			s.publish("db:1.0.2")
			branch := s.sync("updated db:1.0.2").Results[0].Branch
			s.verify(branch)
			s.contains(s.askGitea("GET repos/"+s.Name+"/git/commits/"+s.Branches()[branch], nil), `"verified":true`)
		})
	}
}

func (s *scene) read(resp *http.Response, err error) string {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil || resp.StatusCode >= http.StatusBadRequest {
		s.t.Fatalf("%s: %s, %v\n%s", resp.Request.URL, resp.Status, err, body)
	}
	return string(body)
}

func (s *scene) askGitea(route string, request map[string]any) string {
	s.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	body, _ := json.Marshal(request)
	req, _ := http.NewRequest(method, s.forge.URL+"/api/v1/"+path, bytes.NewReader(body)) // also during the clean-up
	req.Header = http.Header{"Authorization": {"token " + s.forge.Token}, "Content-Type": {"application/json"}}
	return s.read(http.DefaultClient.Do(req))
}

// trustOnGitea adds a key to the bot's account. An SSH key counts only once its owner
// has signed a token with it, which Gitea offers on its web pages alone.
func (s *scene) trustOnGitea(public string) {
	s.t.Helper()
	list, request := "user/gpg_keys", map[string]any{"armored_public_key": public}
	if strings.HasPrefix(public, "ssh-") {
		list, request = "user/keys", map[string]any{"title": s.forge.Org, "key": public}
	}
	var key struct {
		ID          int
		Fingerprint string
	}
	s.equal("the key", fmt.Sprint(json.Unmarshal([]byte(s.askGitea("POST "+list, request)), &key)), "<nil>")
	s.t.Cleanup(func() { s.askGitea(fmt.Sprint("DELETE ", list, "/", key.ID), nil) })
	if key.Fingerprint == "" {
		return
	}
	jar, _ := cookiejar.New(nil)
	browser := &http.Client{Jar: jar}
	submit := func(page string, form url.Values) {
		if token := regexp.MustCompile(`name="_csrf" value="([^"]+)"`).FindStringSubmatch(s.read(browser.Get(s.forge.URL + page))); token != nil {
			form.Set("_csrf", token[1])
		}
		s.read(browser.PostForm(s.forge.URL+page, form))
	}
	submit("/user/login", url.Values{"user_name": {forgetest.Bot}, "password": {os.Getenv("BUMPER_TEST_GITEA_PASSWORD")}})
	signature := s.shell(`printf %s "$1" | ssh-keygen -q -Y sign -n gitea -f .git/key`, s.askGitea("GET user/gpg_key_token", nil))
	submit("/user/settings/keys", url.Values{"type": {"verify_ssh"}, "title": {"none"}, "content": {public}, "fingerprint": {key.Fingerprint}, "signature": {signature}})
}

func (s *scene) asApp() *scene {
	id, key := s.forge.StandIn.InstallApp()
	s.env = append(s.env, "BUMPER_APP_ID="+id, "BUMPER_APP_PRIVATE_KEY="+string(key))
	return s
}

func (s *scene) signedByGitHub(branch string) {
	s.t.Helper()
	s.contains(s.Git("cat-file", "commit", branch), "\ncommitter GitHub <", "\ngpgsig ")
}

func TestPRAsAnAppHasGitHubSign(t *testing.T) {
	s := onStandIn(t, cluster("pullRequests: {signOff: true}", "db", "web")).asApp()
	s.staysSafe(func(branch string) {
		s.signedByGitHub(branch)
		author, signOff, _ := strings.Cut(s.Git("log", "-1", "--format=%an <%ae>%n%(trailers:key=Signed-off-by,valueonly)", branch), "\n")
		s.equal("the sign-off", strings.TrimSpace(signOff), author)
	})
}

func TestPRAsAnAppCommitsEveryKindOfFile(t *testing.T) {
	files := map[string]string{"in/db.yaml": "\ufeff" + strings.ReplaceAll(pod("db:1.0.0"), "\n", "\r\n"), "in/gone/old": "1", "run": "1"}
	s := onStandIn(t, files).asApp()
	s.clone = filepath.Join(s.clone, "in")
	s.publish("db:1.0.1")
	const generate = `rm -r gone; chmod +x ../run; ln -s db.yaml link; : >empty; printf '\377\0' >'é bin'; head -c 1100000 /dev/zero | tr '\0' x >large`
	branch := s.sync("opened db:1.0.1", "--post-edit", generate).Results[0].Branch
	s.signedByGitHub(branch)
	s.equal("the tree", s.Git("-c", "core.quotePath=false", "ls-tree", "-r", "--format=%(objectmode) %(objectsize) %(path)", branch),
		fmt.Sprintf("100644 %d in/db.yaml\n100644 0 in/empty\n100644 1100000 in/large\n120000 7 in/link\n100644 2 in/é bin\n100755 1 run\n", len(files["in/db.yaml"])))
	s.idle("unchanged db:1.0.1", "--post-edit", generate)
}

func TestPRAsAnAppTrustsNoOtherCommit(t *testing.T) {
	s := onStandIn(t, cluster("", "db")).asApp()
	s.env = append(s.env, skipPauses+"=1")
	s.publish("db:1.0.1")
	answer := func(status int, body string) {
		s.disturb(func(c call, w http.ResponseWriter, pass func()) {
			if strings.HasSuffix(c.path, "/git/commits") {
				http.Error(w, body, status)
			} else {
				pass()
			}
		})
	}
	answer(http.StatusCreated, `{"sha":"`+s.Commit("other", "Another commit", map[string]string{"x": "1"})+`","verification":{"verified":true}}`)
	s.contains(s.sync("error db:1.0.1").Results[0].Reason, "not the one that it was asked for")
	answer(http.StatusBadGateway, "")
	s.sync("error db:1.0.1")
	s.equal("branches", fmt.Sprint(len(s.Branches())), "2")

	answer(http.StatusCreated, `{"sha":"0","verification":{"verified":false,"reason":"unsigned"}}`)
	s.contains(fmt.Sprint(s.sync("opened db:1.0.1").Warnings), "goes unsigned", "web commit signing")
	s.idle("unchanged db:1.0.1")
}

func TestPRAsAnAppKeepsTheOperatorsAuthorAndKey(t *testing.T) {
	s := onStandIn(t, cluster("pullRequests: {author: 'Ops <ops@example.com>'}", "db")).asApp()
	s.publish("db:1.0.1")
	branch := s.sync("opened db:1.0.1").Results[0].Branch
	s.equal("the author", s.Git("log", "-1", "--format=%an", branch), "Ops\n")
	s.signWith("ssh-keygen")
	s.Commit("main", "Drop the author", map[string]string{".bumper.yaml": ""})
	s.sync("updated db:1.0.1")
	s.verify(branch)
}

func TestPRSigningLeavesWhatTheFirstReleaseStored(t *testing.T) {
	t.Parallel()
	for name, begin := range map[string]func(*scene) (check func(string)){
		"git": func(s *scene) func(string) { s.signWith("ssh-keygen"); return s.verify },
		"App": func(s *scene) func(string) { return s.asApp().signedByGitHub },
	} {
		t.Run(name, func(t *testing.T) {
			s := storedByFirstRelease(t)
			check, db := begin(s), s.pull(1).Head
			s.idle("left api:1.0.1 web:1.1.0, left mesh:2.0.0, unchanged db:1.0.1", "--only", "db")
			s.publish("db:1.0.2")
			s.sync("left api:1.0.1 web:1.1.0, left mesh:2.0.0, updated db:1.0.2", "--only", "db")
			check(db)
		})
	}
}
