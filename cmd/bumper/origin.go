package main

import (
	"cmp"
	"context"
	"io/fs"
	"net/url"
	"strings"
	"sync"

	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/registry/netutil"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/connect"
	"github.com/bumper/bumper/tracker/git"
)

// origin gets shared rules from beside a work tree's remote. It starts nothing until it is used.
type origin struct {
	root string

	once    sync.Once
	scratch *git.Workspace
	err     error
}

func (o *origin) open(ctx context.Context) error {
	o.once.Do(func() {
		var repo *git.Repo
		if repo, o.err = git.Open(ctx, o.root); o.err == nil {
			o.scratch, o.err = repo.Workspace(ctx)
		}
	})
	return o.err
}

func (o *origin) close() {
	if o.scratch != nil {
		_ = o.scratch.Close() // it was only read
	}
}

// remote is origin. It also returns the repository's name, where that is not all of its path. It has the
// forge's token if one is given and the address has none; otherwise git uses its own credentials.
func (a *app) remote(ctx context.Context) (remote git.Remote, name string) {
	remote.URL = a.origin(ctx)
	address, err := url.Parse(remote.URL)
	if err != nil || !strings.HasPrefix(address.Scheme, "http") {
		return remote, ""
	}
	hasToken := a.hasToken()
	if !hasToken && strings.Count(strings.Trim(address.Path, "/"), "/") == 1 {
		return remote, ""
	}
	network := forge.Network{Transport: a.transport, Sleep: a.sleep}
	host, err := connect.New(ctx, connect.Options{Remote: remote.URL, Getenv: a.getenv, Anonymous: true, Network: network})
	if err != nil {
		return remote, ""
	}
	location, _ := host.Locate(remote.URL) // without a name, all of the path is taken for it
	if _, hasPassword := address.User.Password(); hasToken && !hasPassword {
		remote.Token = host.Repo(location.Name).Token
	}
	return remote, location.Name
}

// history reads the commits of a work tree, from when it is first asked. Plain files have none.
func (a *app) history(w *workspace) history.Reader {
	var opened netutil.Memo[history.Reader]
	return func(ctx context.Context, query history.Query) (history.Log, error) {
		reader, _ := opened.Do(ctx, "", func() (history.Reader, error) { // without a repository or a commit there is none
			repo, err := git.Open(ctx, w.root)
			if err != nil {
				return nil, err
			}
			head, err := repo.Resolve(ctx, "HEAD")
			if err != nil {
				return nil, err
			}
			remote := func(ctx context.Context) git.Remote {
				remote, _ := a.remote(ctx)
				return remote
			}
			return (&git.History{Repo: repo, Tip: head, WorkTree: w.files(), Remote: remote, CacheDir: a.cacheDir}).Read, nil
		})
		log, err := reader.Read(ctx, query)
		return log, cmp.Or(ctx.Err(), err)
	}
}

// configuration loads that of a tree of the repository at root, with all that it extends.
func (a *app) configuration(ctx context.Context, root string, tree fs.FS) (*config.Config, error) {
	o := &origin{root: root}
	defer o.close()
	return config.LoadWith(tree, func(file config.Shared, limit int) ([]byte, error) {
		if err := o.open(ctx); err != nil {
			return nil, err
		}
		remote, name := a.remote(ctx)
		return o.scratch.ReadRemoteFile(ctx, remote.Beside(name, file.Repository), file.Ref, file.Path, limit)
	})
}
