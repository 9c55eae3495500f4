package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/forge/connect"
	"github.com/bumper/bumper/tracker/forge/github"
	"github.com/bumper/bumper/tracker/forge/gitlab"
	"github.com/bumper/bumper/tracker/model"
)

// byHost is a source for git repositories that asks the forges' APIs about their own, and git about the others.
type byHost struct {
	github, other model.Source
	gitlab        *gitlab.Releases // nil where only git tags will do
}

func (s byHost) of(repository string) model.Source {
	if strings.HasPrefix(strings.ToLower(repository), "github.com/") {
		return s.github
	}
	if s.gitlab != nil {
		if name, _ := s.gitlab.Project(repository); name != "" {
			return s.gitlab
		}
	}
	return s.other
}

func (s byHost) Tags(ctx context.Context, repository string) ([]string, error) {
	source := s.of(repository)
	tags, err := source.Tags(ctx, repository)
	// A mirror of a GitLab may serve git and no API.
	if _, isGitLab := source.(*gitlab.Releases); isGitLab && errors.Is(err, registry.ErrNotFound) {
		return s.other.Tags(ctx, repository)
	}
	return tags, err
}

func (s byHost) Inspect(ctx context.Context, repository, tag string) (registry.Image, error) {
	return s.of(repository).Inspect(ctx, repository, tag)
}

func (s byHost) Digest(ctx context.Context, repository, tag string) (string, error) {
	return s.of(repository).Digest(ctx, repository, tag)
}

// connect gives a plan of the work tree its sources.
func (a *app) connect(plan *tracker.Options, r *registryFlags) (*registry.Client, error) {
	client, err := a.registryClient(r)
	if err != nil {
		return nil, err
	}
	opts := connect.Options{Getenv: a.getenv}
	if a.hasToken() {
		// The remote shows which server the credentials are for. Reading it is too quick to need cancelling.
		opts.Remote = a.origin(context.Background())
	}
	plan.Sources = sources(client, upstreamReleases(client, opts, ""), connect.GitLabReleases(client.HTTP(), opts))
	plan.Downloads, plan.Public = client.Downloads(), client.Public()
	return client, nil
}

// connectBeside is connect for a run whose flags name a forge, which may be nil. The credentials
// are for that forge, which need not be github.com or gitlab.com.
func (a *app) connectBeside(plan *tracker.Options, flags *planFlags, f *forgeFlags, origin string, host *connect.Forge) (*registry.Client, releaseNotes, error) {
	client, err := a.registryClient(&flags.registry)
	if err != nil {
		return nil, releaseNotes{}, err
	}
	connection := a.connection(f, origin)
	if host != nil {
		connection.Kind, connection.URL = host.Kind, host.URL
	}
	owner, _, _ := strings.Cut(f.repo, "/")
	releases := upstreamReleases(client, connection, cmp.Or(owner, cmp.Or(f.fleet.owners...)))
	onGitLab := connect.GitLabReleases(client.HTTP(), connection)
	plan.Sources = sources(client, releases, onGitLab)
	plan.Downloads, plan.Public = client.Downloads(), client.Public()
	return client, releaseNotes{releases, onGitLab}, a.readAdvisories(plan, flags, client)
}

func sources(client *registry.Client, releases *github.Releases, onGitLab *gitlab.Releases) map[manifests.Kind]model.Source {
	git := client.GitTags()
	if isMirrored(client, gitHubAPI) && !isMirrored(client, "github.com") {
		git = nil // the operator has said where GitHub is to be read
	}
	onGitHub := releases.Versions(git)
	return map[manifests.Kind]model.Source{
		manifests.Image:   client,
		manifests.Chart:   client.Charts(),
		manifests.Release: byHost{onGitHub, client.GitTags(), onGitLab},
		manifests.Action:  byHost{onGitHub.GitTags(), client.GitTags(), nil},
	}
}

// upstreamReleases asks for no App token where a mirror, which gets no
// credentials, stands in for github.com.
func upstreamReleases(client *registry.Client, opts connect.Options, owner string) *github.Releases {
	if isMirrored(client, gitHubAPI) {
		return github.NewReleases(client.HTTP(), "")
	}
	return connect.Releases(client.HTTP(), opts, owner)
}

const gitHubAPI = "api.github.com"

func isMirrored(client *registry.Client, host string) bool {
	direct := host + "/repos"
	where, _ := client.Locate(direct)
	return where != direct
}

func (a *app) hasToken() bool {
	return slices.ContainsFunc(connect.Secrets(), func(name string) bool { return a.getenv(name) != "" })
}
