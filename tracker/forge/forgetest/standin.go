package forgetest

import (
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/bumper/bumper/tracker/forge/connect"
)

// driverAgent marks Repo's own requests, which are neither counted nor intercepted.
const driverAgent = "forgetest"

// ActionsToken is a workflow's token on the stand-in. As in a new repository on
// GitHub, it may not create pull requests.
const ActionsToken = "actions-token"

const actionsUser = "github-actions[bot]"

// StandIn acts as GitHub Enterprise or as GitLab, with real bare repositories behind it.
type StandIn struct {
	t    testing.TB
	kind string
	url  string
	root string
	mux  *http.ServeMux

	mu        sync.Mutex
	users     map[string]string      // by token
	repos     map[string]*repository // by name in lower case
	appKey    *rsa.PublicKey
	serial    int // gives IDs, and orders updates
	requests  []string
	intercept Interceptor
}

// Interceptor answers a request in the stand-in's place, or passes it to next.
type Interceptor func(w http.ResponseWriter, r *http.Request, next http.Handler)

// GitHub starts a StandIn for the test.
func GitHub(t testing.TB) *Forge {
	t.Helper()
	f := &Forge{Kind: connect.GitHub, Token: "bot-token", Org: "org", t: t, personToken: "person-token", sizeParameter: "per_page"}
	s := &StandIn{
		t: t, kind: connect.GitHub, root: t.TempDir(), mux: http.NewServeMux(), repos: map[string]*repository{},
		users: map[string]string{f.Token: Bot, f.personToken: Person, ActionsToken: actionsUser},
	}
	for pattern, handler := range s.routes() {
		s.mux.Handle(strings.Replace(pattern, " ", " /api/v3", 1), s.endpoint(handler))
	}
	s.mux.Handle("POST /api/graphql", s.endpoint(s.graphQL))
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.url = server.URL
	f.URL, f.api, f.StandIn, f.dialect = server.URL, server.URL+"/api/v3/", s, s
	return f
}

// routes are named as in GitHub's OpenAPI description.
func (s *StandIn) routes() map[string]handler {
	const repo = " /repos/{owner}/{repo}"
	return map[string]handler{
		"GET /user":                          s.getUser,
		"GET /users/{username}":              s.getOtherUser,
		"GET /user/repos":                    s.listRepos,
		"GET /users/{username}/repos":        s.listRepos,
		"GET /orgs/{org}/repos":              s.listRepos,
		"POST /orgs/{org}/repos":             s.createRepo,
		"GET /search/issues":                 s.search,
		"GET /orgs/{org}/installation":       s.getInstallation,
		"GET /users/{username}/installation": s.getInstallation,
		"POST /app/installations/{installation_id}/access_tokens": s.createToken,

		"GET" + repo:                                               s.getRepo,
		"POST" + repo + "/forks":                                   s.fork,
		"POST" + repo + "/git/blobs":                               s.createBlob,
		"POST" + repo + "/git/trees":                               s.createTree,
		"POST" + repo + "/git/commits":                             s.createCommit,
		"GET" + repo + "/commits/{commit_sha}/pulls":               s.listPullsOfCommit,
		"GET" + repo + "/pulls":                                    s.listPulls,
		"POST" + repo + "/pulls":                                   s.createPull,
		"GET" + repo + "/pulls/{pull_number}":                      s.getPull,
		"PATCH" + repo + "/pulls/{pull_number}":                    s.edit,
		"PUT" + repo + "/pulls/{pull_number}/merge":                s.mergePull,
		"POST" + repo + "/pulls/{pull_number}/requested_reviewers": s.requestReviewers,
		"GET" + repo + "/rules/branches/{branch}":                  s.listBranchRules,
		"GET" + repo + "/labels":                                   s.listLabels,
		"DELETE" + repo + "/issues/comments/{comment_id}":          s.deleteComment,
		"GET" + repo + "/issues":                                   s.listIssues,
		"POST" + repo + "/issues":                                  s.createIssue,
		"GET" + repo + "/issues/{issue_number}":                    s.getIssue,
		"PATCH" + repo + "/issues/{issue_number}":                  s.edit,
		"POST" + repo + "/issues/{issue_number}/labels":            s.addLabels,
		"GET" + repo + "/issues/{issue_number}/comments":           s.listComments,
		"POST" + repo + "/issues/{issue_number}/comments":          s.comment,
	}
}

// Requests lists, as "METHOD path", those that got past any Interceptor.
func (s *StandIn) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Intercept routes all further requests, git's too, through i. Nil ends that.
func (s *StandIn) Intercept(i Interceptor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = i
}

func (s *StandIn) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	intercept := s.intercept
	s.mu.Unlock()
	if intercept == nil || strings.HasSuffix(r.UserAgent(), driverAgent) {
		s.dispatch(w, r)
		return
	}
	intercept(w, r, http.HandlerFunc(s.dispatch))
}

func (s *StandIn) dispatch(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !strings.HasSuffix(r.UserAgent(), driverAgent) {
		s.requests = append(s.requests, r.Method+" "+r.URL.Path)
	}
	switch {
	case !strings.HasPrefix(r.URL.Path, "/api/"):
		s.serveGit(w, r)
	case s.kind == connect.GitLab && !strings.HasPrefix(r.URL.Path, "/api/v4/") && r.UserAgent() != driverAgent:
		http.NotFound(w, r)
	default:
		s.resolveID(r)
		s.mux.ServeHTTP(w, r)
	}
}

// call is one API request, with what its path and its token name.
type call struct {
	*http.Request
	header http.Header // of the reply
	user   string
	repo   *repository
	issue  *issue
	fields fields
}

// fields is the body of any request.
type fields struct {
	Name, Title, Body, State, Base, Head, Query string
	Labels, Reviewers                           []string
	Teams                                       []string `json:"team_reviewers"`
	Variables                                   map[string]string

	Content, Message  string
	Parents           []string
	Tree              json.RawMessage // entries, or an ID
	BaseTree          string          `json:"base_tree"`
	Author, Committer *struct{}
}

type handler func(*call) (status int, reply any)

func (s *StandIn) endpoint(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		status, reply := s.answer(&call{Request: r, header: w.Header()}, handle)
		respond(w, status, reply)
	}
}

func respond(w http.ResponseWriter, status int, reply any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	if reply != nil {
		_ = json.NewEncoder(w).Encode(reply) // the client may have gone
	}
}

func (s *StandIn) answer(c *call, handle handler) (int, any) {
	if c.user = s.authenticate(c.Request); c.user == "" {
		return refuse(http.StatusUnauthorized, "Bad credentials")
	}
	if c.ContentLength != 0 && json.NewDecoder(c.Body).Decode(&c.fields) != nil {
		return refuse(http.StatusBadRequest, "Problems parsing JSON")
	}
	if name := c.PathValue("repo"); name != "" {
		if c.repo = s.repos[strings.ToLower(c.PathValue("owner")+"/"+name)]; c.repo == nil {
			return notFound()
		}
	}
	if text := c.PathValue("pull_number") + c.PathValue("issue_number"); text != "" {
		number, _ := strconv.Atoi(text)
		if c.issue = c.repo.find(number); c.issue == nil || c.PathValue("pull_number") != "" && c.issue.pull == nil {
			return notFound()
		}
	}
	if limit := 65536; len([]rune(c.fields.Body)) > limit {
		return invalid(fmt.Sprintf("body is too long (maximum is %d characters)", limit))
	}
	if limit := 256; len([]rune(c.fields.Title)) > limit {
		return invalid(fmt.Sprintf("title is too long (maximum is %d characters)", limit))
	}
	return handle(c)
}

func refuse(status int, message string) (int, any) {
	return status, object{"message": message, "documentation_url": "https://docs.github.com/rest"}
}

func notFound() (int, any) { return refuse(http.StatusNotFound, "Not Found") }

func invalid(message string) (int, any) {
	return http.StatusUnprocessableEntity, object{
		"message": "Validation Failed", "documentation_url": "https://docs.github.com/rest",
		"errors": []object{{"resource": "Issue", "code": "custom", "message": message}},
	}
}

func (s *StandIn) next() int {
	s.serial++
	return s.serial
}
