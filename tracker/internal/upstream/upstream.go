// Package upstream lends the sources of a plan to the finishing of its bumps.
package upstream

import (
	"context"
	"errors"
	"io/fs"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/internal/lookup"
	"github.com/bumper/bumper/tracker/model"
)

// Archives returns one version of a chart.
type Archives func(ctx context.Context, chart, version string) ([]byte, error)

// New needs a fetcher that has Downloads.
func New(fetcher *lookup.Fetcher, archives Archives) manifests.Upstream {
	return upstream{fetcher, archives}
}

type upstream struct {
	fetcher  *lookup.Fetcher
	archives Archives
}

func (u upstream) Release(ctx context.Context, repository, tagPrefix, tag string) (manifests.Assets, error) {
	var image registry.Image
	err := lookup.Settle(ctx, u.fetcher, func(known *lookup.Facts) (err error) {
		image, err = known.Inspect(model.Repository{Kind: manifests.Release, Name: repository, TagPrefix: tagPrefix}, tag)
		return err
	})
	return manifests.Assets{Tag: tagPrefix + image.Release.Tag, Assets: image.Release.Assets}, markLasting(err)
}

func (u upstream) Commit(ctx context.Context, repository, tagPrefix, tag string) (string, error) {
	return u.resolve(ctx, model.Repository{Kind: manifests.Action, Name: repository, TagPrefix: tagPrefix}, tag)
}

func (u upstream) Digest(ctx context.Context, image, tag string) (string, error) {
	return u.resolve(ctx, model.Repository{Kind: manifests.Image, Name: image}, tag)
}

// resolve returns what a tag points to.
func (u upstream) resolve(ctx context.Context, repo model.Repository, tag string) (digest string, _ error) {
	err := lookup.Settle(ctx, u.fetcher, func(known *lookup.Facts) (err error) {
		digest, err = known.Digest(repo, tag)
		return err
	})
	return digest, markLasting(err)
}

func (u upstream) Sums(ctx context.Context, url string) (manifests.Sums, error) {
	sums, err := u.fetcher.Downloads.Sums(ctx, url)
	return manifests.Sums(sums), markLasting(err)
}

func (u upstream) Read(ctx context.Context, url string) ([]byte, error) {
	content, err := u.fetcher.Downloads.Read(ctx, url)
	return content, markLasting(err)
}

func (u upstream) Chart(ctx context.Context, chart, version string) ([]byte, error) {
	archive, err := u.archives(ctx, chart, version)
	return archive, markLasting(err)
}

// markLasting makes fs.ErrNotExist of an error that the next run would meet again.
func markLasting(err error) error {
	if err == nil || model.MayPass(err) || errors.Is(err, context.Canceled) {
		return err
	}
	return errors.Join(fs.ErrNotExist, err)
}
