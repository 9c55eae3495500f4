package github

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/google/go-github/v50/github"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
)

// Releases reads the releases of projects on github.com, named "github.com/OWNER/NAME" or "OWNER/NAME".
type Releases struct{ api.Source }

// NewReleases leaves retries, deadlines and mirrors to client. The token, which
// may be empty, must be one for github.com.
func NewReleases(client *http.Client, token string) *Releases {
	return newReleases(publicClient(client, api.Bearer(token)), api.Remedies{
		Limited: "set GITHUB_TOKEN to raise GitHub's limit, or run again later",
		Absent:  "check the name, and set GITHUB_TOKEN if it is private",
		Denied:  "check GITHUB_TOKEN",
	})
}

// NewAppReleases is NewReleases for an App on github.com. It reads with a token
// of the App's installation for owner or, if there is none, of its first one.
func NewAppReleases(client *http.Client, appID string, appKey []byte, owner string) (*Releases, error) {
	a, err := newApp(appID, appKey, time.Now, func(c api.Credentials) *github.Client { return publicClient(client, c) })
	if err != nil {
		return nil, err
	}
	return newReleases(publicClient(client, a.anyCredentials(owner)), api.Remedies{
		Limited: "run again later",
		Absent:  "check the name, and that App " + appID + " may read it if it is private",
		Denied:  "check the key and the installation of App " + appID,
	}), nil
}

func newReleases(client *github.Client, remedies api.Remedies) *Releases {
	locate := func(repository string) (api.Project, error) {
		name := strings.TrimPrefix(strings.ToLower(repository), "github.com/")
		return api.Project{
			Name:     "github.com/" + name,
			Releases: api.MapPage(cutOff(pages[release](client, "repos/"+name+"/releases", nil)), release.asAPI),
			Tags:     api.MapPage(pages[tag](client, "repos/"+name+"/tags", nil), tag.asAPI),
			Unlisted: unlisted(client, name),
			Remedies: remedies,
		}, forge.CheckName(name)
	}
	return &Releases{api.Source{Locate: locate, Now: time.Now}}
}

// unlisted asks for a release by its tag if the list, drafts included, may have reached GitHub's limit.
func unlisted(client *github.Client, project string) func(context.Context, string, int) (api.Release, bool, error) {
	return func(ctx context.Context, tag string, listed int) (api.Release, bool, error) {
		if listed <= (cutOffPages-1)*pageSize {
			return api.Release{}, false, nil
		}
		owner, name, _ := strings.Cut(project, "/")
		older, _, err := client.Repositories.GetReleaseByTag(ctx, owner, name, url.PathEscape(tag))
		if api.AsError(err).Status == http.StatusNotFound {
			return api.Release{}, false, nil
		}
		return api.Release{Published: older.GetPublishedAt().Time}, true, err
	}
}

// release leaves out most of what GitHub sends.
type release struct {
	Tag               string    `json:"tag_name"`
	Published         time.Time `json:"published_at"`
	Body              string
	Draft, Prerelease bool
	Assets            []struct{ Name, Digest string }
}

func (r release) asAPI() api.Release {
	assets := map[string]string{}
	for _, asset := range r.Assets {
		assets[asset.Name] = asset.Digest
	}
	return api.Release{Tag: r.Tag, Published: r.Published, Body: r.Body, Draft: r.Draft, Prerelease: r.Prerelease, Assets: assets}
}

type tag struct {
	Name   string
	Commit struct{ SHA string }
}

func (t tag) asAPI() api.Release { return api.Release{Tag: t.Name, Commit: t.Commit.SHA} }
