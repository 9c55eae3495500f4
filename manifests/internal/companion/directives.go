package companion

import (
	"cmp"
	"slices"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/reason"
)

// userRules obeys the comments on a line, and include and exclude in .bumper.yaml.
func userRules(o *occurrence) (*edit, *veto) {
	switch text := o.before() + o.written() + o.after(); {
	case o.file.Ignored(o.line), o.Excludes != nil && o.Excludes(o.file.Path, text):
		return nil, &veto{}
	case o.file.OwnedByFlux(o.line):
		return nil, o.mentionIfRelated(reason.OwnedByFlux)
	case o.Includes != nil && o.Includes(o.file.Path, text) && !o.IsLonger():
		return &edit{why: reason.Included, isTag: true}, nil
	}
	return nil, nil
}

// zeitgeistListing follows dependencies.yaml, whose check fails on a partial bump.
func zeitgeistListing(o *occurrence) (*edit, *veto) {
	for _, listed := range o.listings {
		if !slices.Contains(listed.components, o.component) {
			continue
		}
		if slices.ContainsFunc(o.owners, func(pin *claim.Claim) bool { return pin.Digest != "" }) || o.IsLonger() && !o.HasOnlyRebuild() {
			return nil, &veto{why: reason.ListedUnsafe.With(listed.Name, listed.File.Path)}
		}
		e := cmp.Or(imageReference(o), &edit{})
		e.why = reason.Listed.With(listed.Name, listed.File.Path)
		return e, nil
	}
	if len(o.listings) > 0 && len(o.owners) == 0 {
		return nil, o.mentionIfRelated(reason.OtherEntry.With(o.listings[0].Name, o.listings[0].File.Path))
	}
	return nil, nil
}

// kustomizeOverride moves a resource's tag with the images entry that replaces it.
func kustomizeOverride(o *occurrence) (*edit, *veto) {
	if len(o.owners) > 0 && o.owners[0].IsOverridden() && o.owners[0].Tag == o.from && slices.Contains(o.images, o.owners[0].Upstream) {
		return &edit{why: reason.FollowsOverride, isTag: true}, nil
	}
	return nil, nil
}
