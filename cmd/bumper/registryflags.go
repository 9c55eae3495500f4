package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/spf13/cobra"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/registry/netutil"
)

// registryFlags are the operator's settings, which no repository can change.
type registryFlags struct {
	mirrors, insecure, allowed, caFiles listFlag
	concurrency                         int
}

func (r *registryFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var(&r.mirrors, "mirror", "send a host's lookups elsewhere, as `HOST=TARGET`; * is every host; repeatable")
	flags.Var(&r.insecure, "insecure-registry", "allow plain HTTP to `HOST`; repeatable")
	flags.Var(&r.allowed, "allow-host", "allow downloads and git tags from `HOST`, though its address is private; repeatable")
	flags.Var(&r.caFiles, "ca-file", "trust the certificates in this PEM `FILE` too; repeatable")
	flags.String("cache-dir", "", "keep the cache in `DIR` (default bumper in the user's cache directory)")
	flags.IntVar(&r.concurrency, "concurrency", 0, "make at most `N` requests at a time to one registry (default 16)")
	allowEnvironment(flags, "mirror", "insecure-registry", "allow-host", "ca-file", "cache-dir", "concurrency")
}

// cacheDirOf also serves the commands that have no flag for it. It is empty for a user with no
// home, who then goes without a cache.
func (a *app) cacheDirOf(cmd *cobra.Command) string {
	given, _ := cmd.Flags().GetString("cache-dir")
	if dir := cmp.Or(given, strings.TrimSpace(a.getenv("BUMPER_CACHE_DIR"))); dir != "" {
		return dir
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "bumper")
}

func (a *app) registryClient(r *registryFlags) (*registry.Client, error) {
	if r.concurrency < 0 {
		return nil, usageErrorf("--concurrency cannot be negative: give a number of requests, such as 4")
	}
	mirrors := map[string]string{}
	for _, mirror := range r.mirrors {
		host, target, ok := strings.Cut(mirror, "=")
		if !ok {
			return nil, usageErrorf("--mirror takes HOST=TARGET, such as docker.io=mirror.example.com or '*=127.0.0.1:5000'")
		}
		mirrors[host] = target
	}
	caFiles := r.caFiles
	if _, file := netutil.PipelineCA(a.getenv); file != "" {
		caFiles = append(listFlag{file}, caFiles...) // for that server's releases and its registry
	}
	client, err := registry.New(registry.Options{
		Transport:   a.transport,
		Sleep:       a.sleep,
		Keychain:    authn.DefaultKeychain,
		Mirrors:     mirrors,
		Insecure:    r.insecure,
		Allowed:     r.allowed,
		Downloading: term.NewProgress(a.stderr, "Downloading").Transfer,
		CAFiles:     caFiles,
		Signatures:  true,
		CacheDir:    a.cacheDir,
		PerHost:     r.concurrency,
	})
	if err != nil {
		return nil, usageError{err}
	}
	return client, nil
}
