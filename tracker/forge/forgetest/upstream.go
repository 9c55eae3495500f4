package forgetest

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// UpstreamTag is a tag of a project on github.com.
type UpstreamTag struct {
	Name                   string
	Prerelease, Unreleased bool
	Assets                 []string
}

// Upstream acts as github.com and its API behind the mirror "*". Every project there has the same tags.
type Upstream struct {
	Tags []UpstreamTag // newest first
	// LargestPage, if set, is the most releases that fit on a page before it times out.
	LargestPage int
	// Private hides the projects from git.
	Private bool

	mu    sync.Mutex
	asked []string
}

// APIRequests returns what has been asked of the API, after the project's name.
func (u *Upstream) APIRequests() []string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.Clone(u.asked)
}

func (u *Upstream) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch parts := strings.SplitN(r.URL.RequestURI(), "/", 6); {
	case len(parts) == 6 && parts[1] == "api.github.com":
		u.mu.Lock()
		u.asked = append(u.asked, parts[5])
		u.mu.Unlock()
		status, reply := u.answer(&call{Request: r, header: w.Header()}, parts[5])
		respond(w, status, reply)
	case !strings.HasSuffix(r.URL.Path, "/info/refs"):
		http.NotFound(w, r)
	case !strings.HasPrefix(r.UserAgent(), "git/") && !strings.HasSuffix(r.URL.Path, ".git/info/refs"):
		http.NotFound(w, r) // without ".git", GitHub answers only git
	case u.Private:
		http.Error(w, "Repository not found.", http.StatusUnauthorized)
	default:
		fmt.Fprint(w, "001e# service=git-upload-pack\n0000")
		for i, tag := range u.Tags {
			line := fmt.Sprintf("%040x refs/tags/%s\n", i+1, tag.Name)
			fmt.Fprintf(w, "%04x%s", len(line)+4, line)
		}
		fmt.Fprint(w, "0000")
	}
}

func (u *Upstream) answer(c *call, route string) (int, any) {
	const mostListed = 1000
	releases := slices.DeleteFunc(slices.Clone(u.Tags), func(tag UpstreamTag) bool { return tag.Unreleased })
	if name, isOne := strings.CutPrefix(route, "releases/tags/"); isOne {
		if i := slices.IndexFunc(releases, func(tag UpstreamTag) bool { return tag.Name == name }); i >= 0 {
			return http.StatusOK, renderRelease(releases[i])
		}
		return notFound()
	}
	size, _ := strconv.Atoi(c.FormValue("per_page"))
	number, _ := strconv.Atoi(c.FormValue("page"))
	switch {
	case strings.HasPrefix(route, "tags"):
		return http.StatusOK, page(c, u.Tags, func(tag UpstreamTag) object { return object{"name": tag.Name} })
	case u.LargestPage > 0 && size > u.LargestPage:
		return refuse(http.StatusGatewayTimeout, "We couldn't respond to your request in time.")
	case (number-1)*size >= mostListed:
		return refuse(http.StatusUnprocessableEntity, "Only the first 1000 results are available.")
	}
	return http.StatusOK, page(c, releases, renderRelease)
}

func renderRelease(tag UpstreamTag) object {
	assets := append([]object{}, named("name", tag.Assets)...)
	return object{"tag_name": tag.Name, "prerelease": tag.Prerelease, "published_at": mergeTime, "body": "Notes of " + tag.Name, "assets": assets}
}
