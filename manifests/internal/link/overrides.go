package link

import (
	"cmp"
	"path"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/reason"
)

// overlays answers what the kustomizations above a file do to an image.
type overlays struct {
	includers map[string][]*claim.Kustomization // by the file or folder that they include
	known     map[imageIn]claim.Override
}

type imageIn struct{ image, path string }

// applyOverrides does what kustomize does: a pin whose tag every build replaces is
// not proposed, and one whose name they all replace goes by the new name.
func applyOverrides(claims []*claim.Claim, kustomizations []claim.Kustomization) {
	o := overlays{includers: map[string][]*claim.Kustomization{}, known: map[imageIn]claim.Override{}}
	for i := range kustomizations {
		for _, included := range kustomizations[i].Includes {
			o.includers[included] = append(o.includers[included], &kustomizations[i])
		}
	}
	if len(o.includers) == 0 {
		return
	}
	for _, pin := range claims {
		// Kustomize replaces only a container's image, not one in an argument.
		if pin.Kind != manifests.Image || !pin.IsContainer {
			continue
		}
		included := pin.File.Path
		if !pin.Joined {
			included = path.Dir(included) // the pin is itself an override, so its folder is what gets included
		}
		switch effect := o.effect(pin.Upstream, included); {
		case effect.HasTag:
			pin.Doubt(claim.Tree, reason.Overridden.With(effect.Position))
		case effect.NewName != "" && effect.NewName != pin.Upstream:
			pin.Upstream, pin.NameText = effect.NewName, nil
		}
	}
}

// effect returns what all builds that include a path agree on.
func (o *overlays) effect(image, included string) claim.Override {
	key := imageIn{image, included}
	if effect, known := o.known[key]; known {
		return effect
	}
	o.known[key] = claim.Override{} // ends a cycle
	var agreed claim.Override
	for i, includer := range o.includers[included] {
		effect := includer.Overrides[image]
		if !effect.HasTag {
			if above := o.effect(cmp.Or(effect.NewName, image), includer.Folder); above != (claim.Override{}) {
				effect = above
			}
		}
		if i == 0 {
			agreed = effect
		}
		if effect.HasTag != agreed.HasTag || !effect.HasTag && effect.NewName != agreed.NewName {
			return claim.Override{}
		}
	}
	o.known[key] = agreed
	return agreed
}
