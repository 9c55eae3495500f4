package chartplan

import (
	"context"
	"fmt"
	"path"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/internal/charts"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/relation"
)

// Bundles returns the planner's CompareBundles. Like archives, they are read only for bumps that are about to be made.
func (r *Reader) Bundles(ctx context.Context) func(from, to string) []string {
	if !r.Opens || r.Fetcher.Downloads == nil {
		return nil
	}
	return func(from, to string) []string {
		return r.bundles.Get(from+" "+to, func() []string { return r.compareBundles(ctx, from, to) })
	}
}

func (r *Reader) compareBundles(ctx context.Context, from, to string) []string {
	unknown := []string{fmt.Sprintf("Check that the CRDs in %s still serve what you use: it could not be read.", path.Base(to))}
	before, err := r.Fetcher.Downloads.Read(ctx, from)
	if model.MayPass(err) {
		return unknown
	}
	if err != nil || !charts.HasCRDs(before) {
		return nil
	}
	after, err := r.Fetcher.Downloads.Read(ctx, to)
	if err != nil {
		return unknown
	}
	cautions, unserved := charts.CompareBundles(before, after)
	return append(cautions, r.stillInUse(ctx, unserved)...)
}

// stillInUse has a caution if objects of the tree use the APIs.
func (r *Reader) stillInUse(ctx context.Context, unserved []manifests.API) []string {
	if len(unserved) == 0 {
		return nil
	}
	objects := r.Inventory.Objects(ctx, unserved)
	if len(objects) == 0 {
		return nil
	}
	return []string{"These objects use a version that is no longer served: " + relation.NameObjects(objects) + "."}
}
