package group

import (
	"cmp"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/model"
)

// What it takes for release histories to show that images ship together.
const (
	// Any two young projects have 1.0.0, 1.0.1 and 1.1.0. Images whose names
	// begin with the same word need fewer shared releases than others.
	sharedByNamesakes = 5
	sharedByStrangers = 10
	// A partner may be a release or two late; one that is later has been retired.
	longestLag = 2
	// More images than this at one tag are a house numbering, not one product.
	// The limit also keeps comparing them cheap.
	largestBatch = 16
)

// Batches sorts components such that only those of one batch could turn out to
// ship together: they have one version in one namespace.
func Batches(components []model.Component) (batches [][]model.Component) {
	for _, batch := range groupsBy(components, batchLinks) {
		if len(batch) > largestBatch {
			batches = slices.AppendSeq(batches, slices.Chunk(batch, 1))
		} else {
			batches = append(batches, batch)
		}
	}
	return batches
}

func batchLinks(c model.Component) []link {
	namespace := path.Dir(c.Keys[0].Upstream)
	isTracked := c.Status != model.Skipped && (c.Kind == manifests.Image || c.Kind == manifests.Chart)
	if !isTracked || c.Rule.Set != 0 || namespace == imagename.DockerLibrary {
		return nil
	}
	return []link{{kind: c.Kind, family: namespace, tag: cmp.Or(version.Parse(c.Current).Core(), c.Current), part: c.Keys[0].Part}}
}

// ByHistory sorts a batch into the sets that ship together. A failed lookup lists no
// tags here, and is reported when the component is decided.
func ByHistory(batch []model.Component, tagsOf func(model.Repository) ([]string, error)) [][]model.Component {
	if len(batch) == 1 {
		return [][]model.Component{batch}
	}
	var sets [][]model.Component
	var leaders []history
	for _, c := range batch {
		tags, _ := tagsOf(model.Repository{Kind: c.Kind, Name: c.Upstreams[0]})
		own := historyOf(&c, tags)
		if i := slices.IndexFunc(leaders, own.matches); i >= 0 {
			sets[i] = append(sets[i], c)
		} else {
			sets, leaders = append(sets, []model.Component{c}), append(leaders, own)
		}
	}
	return sets
}

// history is a component's releases of its own flavour, lowest first.
type history struct {
	component *model.Component
	releases  []version.Tag
}

func historyOf(c *model.Component, tags []string) history {
	current := version.Parse(c.Current)
	var releases []version.Tag
	for _, text := range tags {
		tag := version.Parse(text)
		if tag.Versioned() && !tag.Prerelease() && tag.Flavour() == current.Flavour() && len(tag.Numbers()) == len(current.Numbers()) {
			releases = append(releases, tag)
		}
	}
	slices.SortFunc(releases, version.Compare)
	return history{c, releases}
}

// matches reports whether two histories are the same, but for one release in
// ten, from the first release that the younger has.
func (h history) matches(other history) bool {
	a, b, compare := h.releases, other.releases, version.Compare
	if h.component.Current != other.component.Current {
		compare = func(a, b version.Tag) int { return slices.Compare(a.Numbers(), b.Numbers()) }
		isRebuild := func(a, b version.Tag) bool { return compare(a, b) == 0 }
		a, b = slices.CompactFunc(slices.Clone(a), isRebuild), slices.CompactFunc(slices.Clone(b), isRebuild)
	}
	shared, unshared := 0, 0
	for len(a) > 0 && len(b) > 0 {
		order := compare(a[0], b[0])
		if order == 0 {
			shared++
		} else if shared > 0 {
			unshared++
		}
		if order <= 0 {
			a = a[1:]
		}
		if order >= 0 {
			b = b[1:]
		}
	}
	needed, eligible := evidenceNeeded(h.component, other.component)
	return eligible && shared >= needed && unshared*10 <= shared && len(a)+len(b) <= longestLag
}

func evidenceNeeded(a, b *model.Component) (shared int, eligible bool) {
	nameA, nameB := imagename.ShortName(a.Upstreams[0]), imagename.ShortName(b.Upstreams[0])
	const digits = "0123456789"
	if strings.TrimRight(nameA, digits) == strings.TrimRight(nameB, digits) {
		return 0, false // numbered copies of one template are separate products
	}
	if !reflect.DeepEqual(configured(a), configured(b)) {
		return 0, false // the configuration tells them apart
	}
	wordA, _, _ := strings.Cut(nameA, "-")
	wordB, _, _ := strings.Cut(nameB, "-")
	if wordA == wordB {
		return sharedByNamesakes, true
	}
	// A repository's charts often share a numbering because they are made from one template.
	return sharedByStrangers, a.Kind == manifests.Image
}

// configured returns a component's rule without the group that its partners may have given it.
func configured(c *model.Component) config.Rule {
	rule := c.Rule
	if len(c.Partners) > 0 {
		rule.Group = ""
	}
	return rule
}

// Join makes one component of those in a set that have one tag, and partners of the rest.
// Charts stay partners, since each has values and an application of its own.
func Join(set []model.Component) (joined []model.Component) {
	if set[0].Kind == manifests.Chart {
		joined = slices.Clone(set)
		tie(pointersTo(joined))
		return joined
	}
	for _, alike := range groupsBy(set, func(c model.Component) []string { return []string{c.Current} }) {
		joined = append(joined, merge(alike))
	}
	tie(pointersTo(joined))
	return joined
}

// merge keeps the first one's name, which commands that work offline know too.
func merge(set []model.Component) model.Component {
	merged := set[0]
	if len(set) == 1 {
		return merged
	}
	merged.Upstreams, merged.Keys, merged.Pins = nil, nil, nil
	homes := map[string]string{}
	for _, c := range set {
		merged.Upstreams = append(merged.Upstreams, c.Upstreams...)
		merged.Keys = append(merged.Keys, c.Keys...)
		merged.Pins = append(merged.Pins, c.Pins...)
		merged.Rule.Group = cmp.Or(merged.Rule.Group, c.Rule.Group)
		for _, partner := range c.Partners {
			addPartner(&merged, partner)
		}
		if c.Stranded != nil {
			maps.Copy(homes, c.Stranded.Homes)
			merged.Stranded = &model.Stranded{Homes: homes}
		}
	}
	merged.Partners = slices.DeleteFunc(slices.Clone(merged.Partners), func(partner model.Component) bool {
		return slices.ContainsFunc(set, func(c model.Component) bool { return c.Name == partner.Name })
	})
	tidyComponent(&merged)
	slices.SortStableFunc(merged.Pins, func(a, b manifests.Pin) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	return merged
}
