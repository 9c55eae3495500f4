package report

import (
	"cmp"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	cdx "github.com/CycloneDX/cyclonedx-go"
	purl "github.com/package-url/packageurl-go"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/registry/imagename"
	"github.com/bumper/bumper/tracker/advisory"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
)

// CycloneDX writes a bill of materials of the tree with this name.
func (scan Scan) CycloneDX(w io.Writer, subject, toolVersion string) error {
	b := newBill()
	b.add(scan.Plan.Components, "")
	return b.write(w, subject, toolVersion)
}

// CycloneDX writes one bill of materials, whose places are REPOSITORY@BRANCH:FILE.
func (b Branches) CycloneDX(w io.Writer, toolVersion string) error {
	all := newBill()
	var names []string
	for _, repository := range b.Repositories {
		for _, branch := range repository.Branches {
			all.add(branch.components, repository.Name+"@"+branch.Name+":")
			names = lists.AppendNew(names, repository.Name)
		}
	}
	return all.write(w, someNames(names, 1), toolVersion)
}

// bill has one entry for each package URL.
type bill struct {
	pinned, modules map[string]*cdx.Component
	// builtFrom has the module of a pinned entry, where that is known.
	builtFrom map[string]string
}

func newBill() *bill {
	return &bill{map[string]*cdx.Component{}, map[string]*cdx.Component{}, map[string]string{}}
}

func (b *bill) add(components []model.Component, placePrefix string) {
	for _, c := range components {
		for _, pin := range c.Pins {
			if pin.Unresolved != "" {
				continue
			}
			entry := newEntry(pin)
			entry = cmp.Or(b.pinned[entry.BOMRef], entry)
			b.pinned[entry.BOMRef] = entry
			*entry.Evidence.Occurrences = append(*entry.Evidence.Occurrences, cdx.EvidenceOccurrence{Location: placePrefix + pin.File, Line: &pin.Line})
			if !pin.Unused && !pin.InTable {
				entry.Scope = cdx.ScopeRequired
				b.addModule(entry.BOMRef, &c)
			}
		}
	}
}

// addModule is for scanners, which know no advisory by an image's or a repository's name, but do by its module's.
func (b *bill) addModule(of string, c *model.Component) {
	if module, release := advisory.ModuleOf(c); module != "" {
		namespace, name := path.Split(module)
		address := purl.NewPackageURL(purl.TypeGolang, strings.TrimSuffix(namespace, "/"), name, release, nil, "").ToString()
		b.builtFrom[of], b.modules[address] = address, &cdx.Component{BOMRef: address, PackageURL: address, Type: cdx.ComponentTypeLibrary, Name: module, Version: release}
	}
}

func newEntry(pin manifests.Pin) *cdx.Component {
	pin.Upstream = model.WithoutCredentials(pin.Upstream)
	if pin.Range != "" {
		pin.Tag = "" // only a lookup could tell its version
	}
	address := packageURL(pin).ToString()
	entry := &cdx.Component{
		BOMRef: address, PackageURL: address, Type: cdx.ComponentTypeApplication, Name: pin.Upstream, Version: cmp.Or(pin.Tag, pin.Digest),
		Scope: cdx.ScopeExcluded, Evidence: &cdx.Evidence{Occurrences: &[]cdx.EvidenceOccurrence{}},
		Properties: &[]cdx.Property{{Name: "bumper:kind", Value: string(pin.Kind)}},
	}
	if pin.Kind == manifests.Image {
		entry.Type = cdx.ComponentTypeContainer
	}
	return entry
}

// packageURL follows the purl specification, which has no type for Helm, and takes only a digest for an OCI artifact's version.
func packageURL(pin manifests.Pin) *purl.PackageURL {
	host, rest, _ := strings.Cut(pin.Upstream, "/")
	namespace, name := path.Split(rest)
	of := func(kind, namespace, version string, qualifiers map[string]string) *purl.PackageURL {
		maps.DeleteFunc(qualifiers, func(_, value string) bool { return value == "" })
		return purl.NewPackageURL(kind, strings.Trim(namespace, "/"), name, version, purl.QualifiersFromMap(qualifiers), "")
	}
	switch {
	case pin.Kind == manifests.Chart && strings.Contains(pin.Upstream, "://"):
		return of(purl.TypeGeneric, "", pin.Tag, map[string]string{"repository_url": strings.TrimSuffix(pin.Upstream, "/"+name)})
	case pin.Kind == manifests.Chart, pin.Kind == manifests.Image && pin.Digest != "":
		return of(purl.TypeOCI, "", pin.Digest, map[string]string{"repository_url": pin.Upstream, "tag": pin.Tag})
	case pin.Kind == manifests.Image && host == imagename.DockerHub:
		return of(purl.TypeDocker, namespace, pin.Tag, nil)
	case pin.Kind == manifests.Image:
		return of(purl.TypeDocker, namespace, pin.Tag, map[string]string{"repository_url": host})
	case strings.EqualFold(host, "github.com"):
		name = strings.ToLower(name)
		return of(purl.TypeGithub, strings.ToLower(namespace), cmp.Or(pin.Digest, pin.TagPrefix+pin.Tag), nil)
	}
	return of(purl.TypeGeneric, "", cmp.Or(pin.Digest, pin.TagPrefix+pin.Tag), map[string]string{"vcs_url": "git+https://" + pin.Upstream})
}

// write gives the same bytes for the same pins: it has no time and no serial number.
func (b *bill) write(w io.Writer, subject, toolVersion string) error {
	const root = "subject"
	references := append([]string{}, slices.Sorted(maps.Keys(b.pinned))...)
	components := each(references, func(reference string) cdx.Component { return *b.pinned[reference] })
	for _, reference := range slices.Sorted(maps.Keys(b.modules)) {
		components = append(components, *b.modules[reference])
	}
	dependencies := []cdx.Dependency{{Ref: root, Dependencies: &references}}
	for _, reference := range slices.Sorted(maps.Keys(b.builtFrom)) {
		dependencies = append(dependencies, cdx.Dependency{Ref: reference, Dependencies: &[]string{b.builtFrom[reference]}})
	}
	bom := cdx.NewBOM()
	bom.Metadata = &cdx.Metadata{
		Tools:     &cdx.ToolsChoice{Components: &[]cdx.Component{{Type: cdx.ComponentTypeApplication, Name: "bumper", Version: toolVersion}}},
		Component: &cdx.Component{BOMRef: root, Type: cdx.ComponentTypeApplication, Name: subject},
	}
	bom.Components, bom.Dependencies = &components, &dependencies
	// What the images hold, and what could not be resolved, is not in it.
	bom.Compositions = &[]cdx.Composition{{Aggregate: cdx.CompositionAggregateIncomplete, Assemblies: &[]cdx.BOMReference{root}}}
	return cdx.NewBOMEncoder(w, cdx.BOMFileFormatJSON).SetPretty(true).SetEscapeHTML(false).EncodeVersion(bom, cdx.SpecVersion1_6)
}
