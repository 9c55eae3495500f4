package forge_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/forgetest"
	"github.com/bumper/bumper/tracker/forge/gitea"
)

// Pages of one item make a few pull requests a large history.
func TestGiteaPages(t *testing.T) {
	t.Parallel()
	s := newScene(t, forgetest.Gitea(t))
	host, err := gitea.New(gitea.Options{URL: s.forge.URL + "/api/v1/", Token: s.forge.Token, Network: forge.Network{
		Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
			r.URL.RawQuery = strings.Replace(r.URL.RawQuery, "limit=50", "limit=1", 1)
			return http.DefaultTransport.RoundTrip(r)
		}),
	}})
	s.ok(err)
	s.repo = host.Repo(s.person.Name)
	s.open("bumper/a")
	s.open("bumper/b")
	s.person.Close(s.open("bumper/unlabelled").Number)
	s.person.Commit("bumper/labelled", "Bump", map[string]string{"x": "1"})
	number := s.person.OpenPull(forge.NewPullRequest{Title: "Under another token", Head: "bumper/labelled"})
	s.ok(s.repo.AddLabels(t.Context(), number, []string{"a", "bumper"}))
	s.person.Close(number)
	s.person.Close(s.open("feature").Number)

	s.repo = host.Repo(s.person.Name)
	s.equal("ours", s.ours(forge.Query{}), []string{"bumper/labelled closed", "bumper/unlabelled closed", "bumper/b open", "bumper/a open"})
	s.equal("known for a Gitea", gitea.Serves(t.Context(), s.forge.URL, forge.Network{}), true)
}

func TestGiteaFindsByALabelThatExistsTwice(t *testing.T) {
	t.Parallel()
	s := newScene(t, forgetest.Gitea(t))
	s.person.OpenIssue("Unlabelled", "")
	for _, title := range []string{"First", "Second"} {
		// A run that never sees a label makes its own, and keeps it.
		blind, err := gitea.New(gitea.Options{URL: s.forge.URL, Token: s.forge.Token, Network: forge.Network{
			Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
				if r.Method == http.MethodGet {
					r.URL.RawQuery = "page=2"
				}
				return http.DefaultTransport.RoundTrip(r)
			}),
		}})
		s.ok(err)
		s.ok(blind.Repo(s.person.Name).AddLabels(t.Context(), s.person.OpenIssue(title, ""), []string{"bumper"}))
	}
	s.ok(s.repo.AddLabels(t.Context(), s.open("bumper/a").Number, []string{"bumper"}))
	s.equal("labels", s.person.Labels(), []string{"bumper", "bumper"})
	found, err := s.repo.Issues(t.Context(), "bumper")
	s.ok(err)
	s.equal("another user's labelled issues", found, []forge.Issue{s.person.Issues()[2], s.person.Issues()[1]})
}

// A clone's remote keeps the old name, and git follows that without a word.
func TestGiteaFollowsARename(t *testing.T) {
	t.Parallel()
	s := newScene(t, forgetest.Gitea(t))
	s.person.Rename()
	s.ok(s.repo.EditPull(t.Context(), s.open("bumper/a").Number, forge.Edit{Close: true}))
	s.equal("ours", s.ours(forge.Query{}), []string{"bumper/a closed"})
}

func TestGiteaIsGivenTimeToNoticeAFirstPush(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		empty                bool
		readyAfter, wantNaps int
		wantErr              bool
	}{{true, 3, 3, false}, {true, 100, 14, true}, {false, 100, 0, true}} {
		var naps atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			switch {
			case r.URL.Path == "/api/v1/repos/acme/new":
				fmt.Fprintf(w, `{"full_name": "acme/new", "empty": %t}`, c.empty)
			case int(naps.Load()) < c.readyAfter:
				http.Error(w, `{"message": "not found"}`, http.StatusNotFound)
			default:
				fmt.Fprint(w, "[]")
			}
		}))
		t.Cleanup(server.Close)
		nap := func(context.Context, time.Duration) error { naps.Add(1); return nil }
		host, err := gitea.New(gitea.Options{URL: server.URL, Network: forge.Network{Sleep: nap}})
		if err != nil {
			t.Fatal(err)
		}
		_, err = host.Repo("acme/new").Pulls(t.Context(), forge.Query{BranchPrefix: "bumper/", Label: "bumper"})
		if (err != nil) != c.wantErr || int(naps.Load()) != c.wantNaps {
			t.Errorf("%+v: %d naps, %v", c, naps.Load(), err)
		}
	}
}
