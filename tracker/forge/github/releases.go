package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/google/go-github/v50/github"

	"github.com/bumper/bumper/registry/netutil"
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
		name := projectName(repository)
		return api.Project{
			Name:     "github.com/" + name,
			Releases: api.MapPage(releasePages(client, name), release.asAPI),
			Tags:     api.MapPage(pages[tag](client, "repos/"+name+"/tags", nil), tag.asAPI),
			Release:  releaseByTag(client, name),
			IsCutOff: func(listed int) bool { return listed > maxListed-pageSize },
			Remedies: remedies,
		}, forge.CheckName(name)
	}
	return &Releases{api.Source{Locate: locate, Now: time.Now}}
}

// releasePages asks for a page again in a smaller size if it times out, as one with many assets does every time.
func releasePages(client *github.Client, project string) api.Page[release] {
	sizes := []int{pageSize, 25, 5} // each divides the one before, so that a page starts where the last ended
	listed := 0
	return func(ctx context.Context) (releases []release, more bool, err error) {
		for ; ; sizes = sizes[1:] {
			size, within := sizes[0], ctx
			if len(sizes) > 1 {
				within = netutil.Divisible(ctx)
			}
			resp, err := get(within, client, fmt.Sprintf("repos/%s/releases?page=%d&per_page=%d", project, listed/size+1, size), &releases)
			if errors.Is(err, netutil.ErrTooHeavy) {
				continue
			}
			if err != nil {
				return nil, false, err
			}
			listed += size
			_, more = netutil.NextLink(resp.Header)
			return releases, more && listed < maxListed, nil
		}
	}
}

func releaseByTag(client *github.Client, project string) func(context.Context, string) (*api.Release, error) {
	return func(ctx context.Context, tag string) (*api.Release, error) {
		var found release
		switch _, err := get(ctx, client, "repos/"+project+"/releases/tags/"+url.PathEscape(tag), &found); {
		case api.AsError(err).Status == http.StatusNotFound:
			return nil, nil
		case err != nil:
			return nil, err
		}
		return new(found.asAPI()), nil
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
