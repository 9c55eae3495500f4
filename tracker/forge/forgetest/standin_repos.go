package forgetest

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/forge/connect"
)

type repository struct {
	id            int
	owner, name   string
	dir           string
	parent        *repository
	branches      map[string]string
	issues        []*issue // oldest first
	numberedApart int      // how many of them are GitLab's issues
	protected     []string
	checks        bool // a check is required
	botReads      bool // Bot has no more than read access
	mergeRules
}

func (r *repository) fullName() string { return r.owner + "/" + r.name }

func (r *repository) mayWrite(user string) bool {
	if r.parent != nil {
		return user == r.owner
	}
	return user != jobUser && (user != Bot || !r.botReads)
}

func (s *StandIn) renderRepo(r *repository) object {
	return object{
		"name": r.name, "full_name": r.fullName(), "owner": object{"login": r.owner}, "default_branch": "main",
		"html_url": s.url + "/" + r.fullName(), "fork": r.parent != nil, "archived": false, "has_issues": r.parent == nil,
	}
}

func (s *StandIn) getRepo(c *call) (int, any) {
	rendered := s.renderRepo(c.repo)
	rendered["allow_squash_merge"], rendered["allow_merge_commit"], rendered["allow_rebase_merge"] = true, true, true
	return http.StatusOK, rendered
}

func (s *StandIn) listRepos(c *call) (int, any) {
	if isUser(c.PathValue("org")) {
		return notFound()
	}
	owner := cmp.Or(c.PathValue("org"), c.PathValue("username"), c.user)
	var repos []*repository
	for _, name := range slices.Sorted(maps.Keys(s.repos)) {
		if strings.EqualFold(s.repos[name].owner, owner) {
			repos = append(repos, s.repos[name])
		}
	}
	if len(repos) == 0 && !isUser(owner) {
		return notFound()
	}
	return http.StatusOK, page(c, repos, s.renderRepo)
}

func (s *StandIn) createRepo(c *call) (int, any) {
	r := s.addRepo(c.PathValue("org"), c.fields.Name, "init", "--initial-branch=main")
	return http.StatusCreated, s.renderRepo(r)
}

func (s *StandIn) fork(c *call) (int, any) {
	r := s.addRepo(c.user, c.repo.name, "clone", c.repo.dir)
	r.parent = c.repo
	s.sync(r)
	return http.StatusAccepted, s.renderRepo(r)
}

func (s *StandIn) addRepo(owner, name string, command ...string) *repository {
	r := &repository{id: s.next(), owner: owner, name: name, dir: filepath.Join(s.root, owner, name+".git")}
	s.git(s.root, append(command, "--bare", "--template=", r.dir)...)
	s.repos[strings.ToLower(r.fullName())] = r
	return r
}

// git runs a command that must succeed.
func (s *StandIn) git(dir string, args ...string) string {
	out, err := runGit(dir, nil, args...)
	if err != nil {
		s.t.Error(err)
	}
	return strings.TrimSpace(out)
}

// gitService is what follows a repository's name. actions/checkout leaves ".git" out.
var gitService = regexp.MustCompile(`(?:\.git)?/(?:info/refs|git-\w+-pack)$`)

func (s *StandIn) serveGit(w http.ResponseWriter, req *http.Request) {
	name := gitService.ReplaceAllString(strings.TrimPrefix(req.URL.Path, "/"), "")
	repo, user := s.repos[strings.ToLower(name)], s.authenticate(req)
	pushes := strings.HasSuffix(req.URL.RequestURI(), "git-receive-pack")
	switch {
	case user == "":
		w.Header().Set("WWW-Authenticate", `Basic realm="GitHub"`)
		http.Error(w, "Invalid username or token.", http.StatusUnauthorized)
	case repo == nil:
		http.Error(w, "Repository not found.", http.StatusNotFound)
	case pushes && !repo.mayWrite(user):
		http.Error(w, fmt.Sprintf("Permission to %s.git denied to %s.", name, user), http.StatusForbidden)
	default:
		s.runBackend(w, req, user)
		if pushes && req.Method == http.MethodPost {
			s.sync(repo)
		}
	}
}

func (s *StandIn) runBackend(w http.ResponseWriter, req *http.Request, user string) {
	body, err := io.ReadAll(req.Body) // CGI takes no chunks
	if err != nil {
		return
	}
	req.Body, req.ContentLength, req.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	git, _ := exec.LookPath("git") // it has made the repository
	backend := cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Dir: s.root, Stderr: io.Discard,
		Env: append(gitEnv(), "GIT_PROJECT_ROOT="+s.root, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER="+user),
	}
	backend.ServeHTTP(w, req)
}

// sync makes open pull requests follow their branches, and closes those that lost theirs.
func (s *StandIn) sync(r *repository) {
	var err error
	if r.branches, err = readBranches(r.dir); err != nil {
		s.t.Error(err)
	}
	for _, i := range cmp.Or(r.parent, r).issues {
		if i.pull == nil || i.closed || i.pull.headRepo != r {
			continue
		}
		if commit, exists := r.branches[i.pull.head]; !exists {
			i.closed, i.updated = true, s.next()
		} else if commit != i.pull.commit {
			s.follow(i)
		} else if i.mustRebase() && !i.repo.train {
			s.endAutoMerge(i, "aborted the automatic merge because the target branch was updated.")
		}
	}
}

// Demote leaves Bot only read access to r, as a bot has that works from a fork.
func (s *StandIn) Demote(r *Repo) { s.change(r, func(r *repository) { r.botReads = true }) }

func (s *StandIn) change(r *Repo, change func(*repository)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(s.repos[strings.ToLower(r.Name)])
}

func (s *StandIn) addPerson(*Repo)           {}
func (s *StandIn) publish(r *Repo, _ string) { s.change(r, s.sync) }
func (s *StandIn) requireChecks(r *Repo)     { s.change(r, func(r *repository) { r.checks = true }) }

func (s *StandIn) mirror(r *Repo) (dir string, branches map[string]string) {
	s.change(r, func(r *repository) { dir, branches = r.dir, maps.Clone(r.branches) })
	return dir, branches
}

func (s *StandIn) merge(r *Repo, number int) {
	r.forge.call(Person, r.route("PUT", "/pulls/%d/merge", number), object{}, nil)
}

func (s *StandIn) autoMerge(r *Repo, number int) (on bool) {
	s.change(r, func(r *repository) { on = r.find(number).pull.mergeMethod != "" })
	return on
}

const protectionHook = `#!/bin/sh
case "$1" in %s) echo "%s" >&2; exit 1;; esac
`

func (s *StandIn) protect(repo *Repo, glob string) {
	s.change(repo, func(r *repository) {
		r.protected = append(r.protected, "refs/heads/"+glob)
		refusal := "error: GH006: Protected branch update failed for $1."
		if s.kind == connect.GitLab {
			refusal = "GitLab: You are not allowed to create protected branches on this project."
		}
		refuseUpdates(repo, r, strings.Join(r.protected, "|"), refusal)
	})
}

func refuseUpdates(repo *Repo, r *repository, references, refusal string) {
	hook := fmt.Sprintf(protectionHook, references, refusal)
	repo.forge.check(os.MkdirAll(filepath.Join(r.dir, "hooks"), 0o700))
	repo.forge.check(os.WriteFile(filepath.Join(r.dir, "hooks", "update"), []byte(hook), 0o700))
}
