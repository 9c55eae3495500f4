package formats

import (
	"cmp"
	"path"

	"github.com/bumper/bumper/manifests"

	"github.com/bumper/bumper/manifests/internal/reason"
)

// overlays answers what the kustomizations above a file do to an image.
type overlays struct {
	includers map[string][]*kustomization // by the file or folder that they include
	known     map[imageIn]override
}

type imageIn struct{ image, path string }

// applyOverrides does what kustomize does: a pin whose tag every build replaces is
// not proposed, and one whose name they all replace goes by the new name.
func applyOverrides(pins []Pin, kustomizations []kustomization) {
	o := overlays{includers: map[string][]*kustomization{}, known: map[imageIn]override{}}
	for i := range kustomizations {
		for _, included := range kustomizations[i].includes {
			o.includers[included] = append(o.includers[included], &kustomizations[i])
		}
	}
	if len(o.includers) == 0 {
		return
	}
	for i := range pins {
		pin := &pins[i]
		// Kustomize replaces only a container's image, not one in an argument.
		if pin.Kind != manifests.Image || !pin.IsContainer {
			continue
		}
		included := pin.File.Path
		if !pin.Joined {
			included = path.Dir(included) // the pin is itself an override, so its folder is what gets included
		}
		switch effect := o.effect(pin.Upstream, included); {
		case effect.hasTag:
			pin.skip(reason.Overridden.With(effect.position))
		case effect.newName != "" && effect.newName != pin.Upstream:
			pin.Upstream, pin.NameText = effect.newName, nil
		}
	}
}

// effect returns what all builds that include a path agree on.
func (o *overlays) effect(image, included string) override {
	key := imageIn{image, included}
	if effect, known := o.known[key]; known {
		return effect
	}
	o.known[key] = override{} // ends a cycle
	var agreed override
	for i, includer := range o.includers[included] {
		effect := includer.overrides[image]
		if !effect.hasTag {
			if above := o.effect(cmp.Or(effect.newName, image), includer.folder); above != (override{}) {
				effect = above
			}
		}
		if i == 0 {
			agreed = effect
		}
		if effect.hasTag != agreed.hasTag || !effect.hasTag && effect.newName != agreed.newName {
			return override{}
		}
	}
	o.known[key] = agreed
	return agreed
}
