package tracker

import (
	"context"
	"errors"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/lists"
)

// listGuesses returns the function with which a scan asks the upstreams that it guesses, or nil
// offline. It never fails: an upstream that does not answer leaves its version untracked.
func (p *Plan) listGuesses(ctx context.Context) func([]manifests.Address) map[manifests.Address]manifests.Listing {
	public := p.options.Public
	if public == nil {
		return nil
	}
	listers := map[manifests.Kind]func(context.Context, string) ([]string, error){
		manifests.Image: public.ImageTags, manifests.Chart: public.ChartVersions, manifests.Release: public.GitTags,
	}
	list := func(a manifests.Address) manifests.Listing {
		tags, err := listers[a.Kind](ctx, a.Upstream)
		return manifests.Listing{Tags: tags, IsAnswered: err == nil || errors.Is(err, registry.ErrNotFound) || errors.Is(err, registry.ErrDenied)}
	}
	return func(addresses []manifests.Address) map[manifests.Address]manifests.Listing {
		listings := map[manifests.Address]manifests.Listing{}
		for i, listing := range lists.MapConcurrently(addresses, maxBatchesAtOnce, list) {
			listings[addresses[i]] = listing
		}
		return listings
	}
}
