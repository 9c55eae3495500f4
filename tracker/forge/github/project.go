package github

import (
	"time"

	"github.com/google/go-github/v50/github"

	"github.com/bumper/bumper/tracker/forge/internal/api"
)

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

func newProject(client *github.Client, name string) *api.Upstream {
	return api.NewUpstream(
		api.MapPage(cutOff(pages[release](client, "repos/"+name+"/releases", nil)), release.asAPI),
		api.MapPage(pages[tag](client, "repos/"+name+"/tags", nil), func(t tag) api.Release { return api.Release{Tag: t.Name, Commit: t.Commit.SHA} }),
	)
}
