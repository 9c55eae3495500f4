package relation

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
)

// removal is a version of an API that Kubernetes stops serving in a minor version, and what to use.
type removal struct {
	In, API, Use string
	Kinds        []string
}

//go:embed removed.yaml
var removedFile []byte

var removals = sync.OnceValue(func() (all []removal) {
	if err := yaml.Unmarshal(removedFile, &all); err != nil {
		panic(err)
	}
	return all
})

// RemovedAPIs names the objects of the tree that a step of Kubernetes stops serving, in one caution for each API.
func RemovedAPIs(from, to version.Tag, files Files) (cautions []string) {
	isBefore := func(tag version.Tag, line string) bool {
		return slices.Compare(tag.Numbers(), version.Parse(line).Numbers()) < 0
	}
	crossed := slices.DeleteFunc(slices.Clone(removals()), func(r removal) bool { return !isBefore(from, r.In) || isBefore(to, r.In) })
	var apis []manifests.API
	for _, r := range crossed {
		for _, kind := range r.Kinds {
			apis = append(apis, manifests.API{Version: r.API, Kind: kind})
		}
	}
	if len(apis) == 0 {
		return nil
	}
	objects := files.Objects(apis)
	for _, r := range crossed {
		using := slices.DeleteFunc(slices.Clone(objects), func(o manifests.Object) bool { return o.Version != r.API || !slices.Contains(r.Kinds, o.Kind) })
		if len(using) > 0 {
			cautions = append(cautions, fmt.Sprintf("Kubernetes %s no longer serves `%s`. Move to %s first: %s.", r.In, r.API, r.Use, NameObjects(using)))
		}
	}
	return cautions
}

// NameObjects lists objects with their places, as many as leave room in a description.
func NameObjects(objects []manifests.Object) string {
	const most = 40
	var names []string
	for _, o := range objects[:min(len(objects), most)] {
		name := o.Kind
		if o.Name != "" && !strings.ContainsAny(o.Name, "{$`") {
			name += " `" + o.Name + "`"
		}
		names = append(names, name+" ("+place(o.File, o.Line)+")")
	}
	if len(objects) > most {
		names = append(names, fmt.Sprintf("and %d more", len(objects)-most))
	}
	return strings.Join(names, ", ")
}
