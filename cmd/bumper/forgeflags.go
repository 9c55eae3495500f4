package main

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/connect"
	"github.com/bumper/bumper/tracker/git"
	"github.com/bumper/bumper/tracker/pulls"
)

const localForge = "local"

// forgeFlags choose repositories and their branches, as a forge has them.
type forgeFlags struct {
	fleet          fleetFlags
	forge          choice
	forgeURL, repo string
	bases          listFlag
	// pushRepo is pr's alone.
	pushRepo string
	// readOnly is a run that writes nothing, and so needs no token for what is public.
	readOnly bool
}

// chosenBranches are the flags that choose repositories and branches.
var chosenBranches = []string{"repo", "repos", "org", "shard", "base"}

// register lets only the forge come from the environment. The variables that choose
// repositories and branches are pr's, whose post-edit command may well call scan or check.
func (f *forgeFlags) register(cmd *cobra.Command) {
	f.fleet.register(cmd)
	f.forge.words = []string{connect.GitHub, connect.GitLab, connect.Gitea, "forgejo", localForge}
	flags := cmd.Flags()
	flags.Var(&f.forge, "forge", "the `KIND` of forge: github, gitlab, gitea (also for Forgejo), or local for branches only (default: origin's)")
	flags.StringVar(&f.forgeURL, "forge-url", "", "the forge's `URL` (default: origin's)")
	flags.StringVar(&f.repo, "repo", "", "the repository, as `OWNER/NAME` (default: origin's)")
	flags.Var(&f.bases, "base", "a base `BRANCH` or a glob; repeatable (default: as configured, or the default branch)")
	allowEnvironment(flags, "forge", "forge-url")
	completeWords(cmd, "forge", connect.GitHub, connect.GitLab, connect.Gitea, localForge)
}

// choosesBranches is false for a scan or a check of the work tree.
func (f *forgeFlags) choosesBranches() bool {
	return f.fleet.given() || f.repo != "" || len(f.bases) > 0
}

// checkout is the repository that is checked out, and its forge.
type checkout struct {
	*workspace
	repo   *git.Repo
	origin string
	// host is nil for local branches, and so are the two repositories on it.
	host           *connect.Forge
	upstream, fork forge.Repo
}

func (a *app) openCheckout(ctx context.Context, f *forgeFlags, paths []string) (c checkout, err error) {
	for _, name := range []string{f.repo, f.pushRepo} {
		if err := forge.CheckNestedName(name); name != "" && err != nil {
			return c, usageError{err}
		}
	}
	if c.workspace, err = a.open(paths); err != nil {
		return c, err
	}
	if c.repo, err = git.Open(ctx, c.root); err != nil {
		return c, err
	}
	if c.origin, err = c.repo.RemoteURL(ctx, "origin"); err != nil && !errors.Is(err, git.ErrNoRemote) {
		return c, err
	}
	if c.host, err = a.connectFor(ctx, f, c.origin); err != nil {
		return c, err
	}
	c.upstream, c.fork, err = f.repos(c.host, c.origin)
	return c, err
}

// fill points a run at the checkout.
func (c checkout) fill(opts *pulls.Options) {
	opts.Repo, opts.Forge, opts.Fork = c.repo, c.upstream, c.fork
	opts.WorkTree, opts.Plan.Paths = c.files(), c.paths
}

func (a *app) connection(f *forgeFlags, origin string) connect.Options {
	waiting := func(pause time.Duration) { a.warnf("the forge limits our rate; waiting %v", pause.Round(time.Second)) }
	return connect.Options{
		Kind: f.forge.value, URL: f.forgeURL, Remote: origin, Getenv: a.getenv, Anonymous: f.readOnly,
		Network: forge.Network{Transport: a.transport, Sleep: a.sleep, Waiting: waiting},
	}
}

// connectFor returns nil for a run that makes or previews local branches.
func (a *app) connectFor(ctx context.Context, f *forgeFlags, origin string) (*connect.Forge, error) {
	location, unknown := forge.ParseRemote(origin)
	name := cmp.Or(f.repo, location.Name)
	switch {
	case f.forge.value == localForge, name == "" && f.readOnly && f.forge.value+f.forgeURL == "":
		return nil, nil
	case name == "" && origin == "":
		return nil, usageErrorf("there is no remote named origin: pass --repo OWNER/NAME, or --forge local for branches here")
	case name == "":
		return nil, usageErrorf("origin names no repository (%w): pass --repo OWNER/NAME, or --forge local for branches here", unknown)
	}
	host, err := connect.New(ctx, a.connection(f, origin))
	if err != nil {
		return nil, usageError{err}
	}
	return host, nil
}

// repos returns the repository and the fork to push to. Only the forge's kind tells
// how much of origin's path is the name.
func (f *forgeFlags) repos(host *connect.Forge, origin string) (repo, fork forge.Repo, err error) {
	if host == nil {
		return nil, nil, nil
	}
	location, err := host.Locate(origin)
	if err != nil && f.repo == "" {
		return nil, nil, usageErrorf("origin names no repository (%w): pass --repo OWNER/NAME", err)
	}
	for _, name := range []string{f.repo, f.pushRepo} {
		if err := host.CheckName(name); name != "" && err != nil {
			return nil, nil, usageError{err}
		}
	}
	if f.pushRepo != "" {
		fork = host.Repo(f.pushRepo)
	}
	return host.Repo(cmp.Or(f.repo, location.Name)), fork, nil
}
