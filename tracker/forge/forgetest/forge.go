// Package forgetest gives tests a forge to work on, and a person to work
// beside: an in-process stand-in for GitHub or GitLab, or a real Gitea.
package forgetest

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/connect"
)

// The users of a test forge. Both may write to its repositories.
const (
	Bot    = "bot"      // whom bumper runs as
	Person = "reviewer" // whom Repo's methods act as
)

// Forge is a server, with an organisation that is the test's own. Its methods,
// and Repo's, fail the test on an error.
type Forge struct {
	Kind  string // as --forge takes it
	URL   string
	Token string // Bot's
	Org   string
	// StandIn is nil for Gitea.
	StandIn *StandIn

	t             testing.TB
	api           string
	personToken   string
	sizeParameter string
	dialect       dialect
}

// dialect is what GitHub's and Gitea's APIs do not have in common.
type dialect interface {
	// addPerson lets Person write to the repository.
	addPerson(r *Repo)
	// mirror returns a git directory that has the forge's branches. The stand-in's
	// is the repository itself, which spares a test most of its processes.
	mirror(r *Repo) (dir string, branches map[string]string)
	// publish makes a branch of the mirror known to the forge.
	publish(r *Repo, branch string)
	merge(r *Repo, number int)
	protect(r *Repo, glob string)
	requireChecks(r *Repo)
	requireUpToDate(r *Repo)
	autoMerge(r *Repo, number int) bool
}

// Each runs test on both stand-ins and on Gitea, in parallel.
func Each(t *testing.T, test func(*testing.T, *Forge)) {
	t.Helper()
	for kind, start := range map[string]func(testing.TB) *Forge{connect.GitHub: GitHub, connect.GitLab: GitLab, connect.Gitea: Gitea} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			test(t, start(t))
		})
	}
}

// Getenv is an environment with Bot's token in it.
func (f *Forge) Getenv(name string) string {
	if name == strings.ToUpper(f.Kind)+"_TOKEN" {
		return f.Token
	}
	return ""
}

// Host connects as Bot.
func (f *Forge) Host() forge.Host {
	f.t.Helper()
	host, err := connect.New(f.t.Context(), connect.Options{Kind: f.Kind, URL: f.URL, Getenv: f.Getenv})
	f.check(err)
	return host
}

// NewRepo makes a private repository whose main branch has the files. With
// none, it stays empty.
func (f *Forge) NewRepo(files map[string]string) *Repo {
	f.t.Helper()
	name := uniqueName("repo") // one user forks the repositories of every test
	f.call(Bot, "POST orgs/"+url.PathEscape(f.Org)+"/repos", object{"name": name, "private": true}, nil)
	r := f.repo(f.Org + "/" + name)
	f.dialect.addPerson(r)
	if len(files) > 0 {
		r.Commit("main", "Start", files)
	}
	return r
}

func (f *Forge) repo(name string) *Repo {
	return &Repo{Name: name, CloneURL: f.URL + "/" + name + ".git", forge: f, writer: Person}
}

func uniqueName(prefix string) string { return prefix + "-" + strings.ToLower(rand.Text()[:10]) }

// object is a JSON object.
type object = map[string]any

func (f *Forge) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *Forge) tokenOf(user string) string {
	if user == Bot {
		return f.Token
	}
	return f.personToken
}

// call makes a request, given as "METHOD path", that must succeed.
func (f *Forge) call(user, route string, request, reply any) {
	f.t.Helper()
	if status, body := f.send("token "+f.tokenOf(user), route, request, reply); status >= http.StatusMultipleChoices {
		f.t.Fatalf("%s: %d %s", route, status, body)
	}
}

func (f *Forge) send(authorization, route string, request, reply any) (status int, body []byte) {
	f.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	var err error
	if request != nil {
		body, err = json.Marshal(request)
		f.check(err)
	}
	req, err := http.NewRequestWithContext(f.t.Context(), method, f.api+path, bytes.NewReader(body))
	f.check(err)
	req.Header.Set("Authorization", authorization)
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", driverAgent)
	resp, err := http.DefaultClient.Do(req)
	f.check(err)
	defer func() { _ = resp.Body.Close() }()
	body, err = io.ReadAll(resp.Body)
	f.check(err)
	if reply != nil && resp.StatusCode < http.StatusMultipleChoices {
		f.check(json.Unmarshal(body, reply))
	}
	return resp.StatusCode, body
}
