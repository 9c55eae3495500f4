package inventory

import (
	"context"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
)

// Objects returns the objects of the tree that use one of the APIs.
func (inv *Inventory) Objects(ctx context.Context, apis []manifests.API) []manifests.Object {
	var versions []string
	for _, api := range apis {
		versions = append(versions, api.Version)
	}
	return collectObjects(ctx, inv, source.Whole, slices.Compact(versions), func(file *source.File, object *outline.Node) (manifests.Object, bool) {
		version := object.Get("apiVersion")
		api := manifests.API{Version: version.Text(), Kind: object.Get("kind").Text()}
		// A template that asks what the cluster serves chooses for itself.
		isUsed := slices.Contains(apis, api) && !file.HasAny(".Capabilities.")
		return manifests.Object{API: api, Name: object.Name(), File: file.Path, Line: file.LineAt(version.Offset).Number}, isUsed
	})
}

// Fields takes a kind of object and the keys below it, joined by dots, and returns that field of each such object.
func (inv *Inventory) Fields(ctx context.Context, path string) []manifests.Field {
	keys := strings.Split(path, ".")
	how := source.WithoutSchemas
	if keys[0] == "CustomResourceDefinition" {
		how = source.Whole
	}
	return collectObjects(ctx, inv, how, keys[:1], func(file *source.File, object *outline.Node) (manifests.Field, bool) {
		field := object.Get(keys[1:]...).Scalar()
		if field == nil || object.Get("kind").Text() != keys[0] {
			return manifests.Field{}, false
		}
		return manifests.Field{Value: field.Value, File: file.Path, Line: file.LineAt(field.Offset).Number}, true
	})
}

// collectObjects visits the objects in the manifests that have one of the words, apart from those of tests and examples.
func collectObjects[T any](ctx context.Context, inv *Inventory, how source.Reading, words []string, visit func(*source.File, *outline.Node) (T, bool)) []T {
	isManifest := func(file string) bool {
		return naming.RoleOf(file) == naming.Manifest && !naming.Frozen(file).IsSet() && !inv.tree.IsOnTheSide(file)
	}
	read := func(file string) (*source.File, error) { return inv.scanned.Library.File(file, how) }
	// The scan has reported the files that cannot be read, or are past a limit.
	all, _, _ := source.CollectWith(ctx, inv.tree, read, isManifest, func(file *source.File) (found []T, _ error) {
		if !file.HasAny(words...) {
			return nil, nil
		}
		parsed, _ := outline.Parse(file)
		for _, node := range parsed.Nodes {
			// A reference to an object has no metadata.
			if !node.Is("apiVersion") || node.Parent.Get("metadata") == nil {
				continue
			}
			if item, isWanted := visit(file, node.Parent); isWanted {
				found = append(found, item)
			}
		}
		return found, nil
	})
	return all
}
