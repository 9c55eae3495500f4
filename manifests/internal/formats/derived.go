package formats

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"

	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/known"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
)

// maxTableVersions is how many versions of one upstream a file may state before they are a table.
const maxTableVersions = 2

var releaseLineKey = regexp.MustCompile(`^[<>=~^ ]*v?\d+\.(\d+|x|\*)`)

// isInTable tells whether a node stands below a key that is a version.
func isInTable(node *outline.Node) bool {
	for ; node != nil; node = node.Parent {
		if strings.Contains(node.Key, ".") && releaseLineKey.MatchString(node.Key) {
			return true
		}
	}
	return false
}

// addDerived records a pin that no manifest states, where its version is written. Programs
// put together much that only looks like a reference, so one without a version is none.
func (f *fileScan) addDerived(pin Pin) {
	version := pin.Version()
	isNameless := pin.Kind == manifests.Image && pin.Unresolved.IsSet() && pin.Repository == ""
	if version.File == nil || !pin.TagText.IsKnown() || !strings.ContainsAny(version.Text, "0123456789") && pin.Digest == "" || isNameless {
		return
	}
	if pin.Kind == manifests.Image && pin.lacksRegistry() {
		pin.IsGuess = true // a program may put any registry before it
		if component := known.Named(pin.NameText.String()); component != nil && component.Image != "" && !strings.Contains(pin.NameText.String(), "/") {
			pin.Upstream = component.Image
		}
	}
	for _, file := range []*source.File{f.file, version.File} {
		if naming.IsOnTheSide(file.Path) {
			pin.skip(reason.OnTheSide)
		}
	}
	if IsGenerated(version.File) {
		pin.skip(reason.Generated)
	}
	if pin.Kind == manifests.Image && f.isOwnVersion(version) {
		pin.skip(reason.OwnVersion)
	}
	// People know kubernetes_version as Kubernetes, whichever image it is the tag of.
	if component := known.Named(naming.Subject(version.Variable)); component != nil && pin.Kind == manifests.Image && !strings.Contains(pin.Upstream, component.Names[0]) {
		pin.Name = component.Names[0]
	}
	pin.isDerived = true
	f.addAt(pin, version.File, version.Offset)
}

// isOwnVersion tells whether a tag is the plain VERSION of a build, or of a whole program.
func (f *fileScan) isOwnVersion(version values.Part) bool {
	if version.Variable == "" || !naming.IsAnonymous(naming.Squash(version.Variable)) {
		return false
	}
	if language := f.document.Language; language == naming.Make || language == naming.Shell {
		return f.builds()
	}
	return f.document.Language != naming.Docker && version.File.Path != f.file.Path
}

// settleDerived weighs the derived pins against the others. It returns the pins, the derived
// ones that only follow another pin's version, and the versions whose upstream nothing names.
func settleDerived(all []Pin, built []string, ownRepository string) (pins []Pin, followers []Follower, untracked []Pin) {
	all = withoutRepeats(withoutNamespaces(all))
	skipTables(all)
	leaders := leadersAmong(all)
	pins = make([]Pin, 0, len(all))
	for _, pin := range all {
		if pin.isDerived && (pin.Kind == manifests.Image && slices.Contains(built, pin.Upstream) || pin.Kind == manifests.Release && isHomeOf(ownRepository, pin.Upstream)) {
			pin.skip(reason.OwnVersion)
		}
		leader := leaders.of(&pin)
		switch {
		case leader != "" && pin.Kind == manifests.Release && !pin.Skip.IsSet():
			followers = append(followers, Follower{pin.Version(), leader})
		case leader != "": // the search for companions finds it
		case pin.Kind != "":
			pins = append(pins, pin)
		case !pin.Skip.IsSet():
			untracked = append(untracked, pin)
		}
	}
	return pins, followers, untracked
}

// isHomeOf allows for a module with a domain of its own, as k8s.io/kops.
func isHomeOf(module, repository string) bool {
	return strings.EqualFold(module, repository) || module != "" && !strings.HasPrefix(module, "github.com/") && path.Base(module) == path.Base(repository)
}

// Follower is a version that names the release of an image or a chart which is pinned too.
type Follower struct {
	Version values.Part
	Of      string
}

// withoutNamespaces drops X_repo beside X_tag where a use shows that the first is only the start of a name.
func withoutNamespaces(pins []Pin) []Pin {
	names := map[source.Place][]string{}
	for i := range pins {
		if place := pins[i].Version().Place(); place.Path != "" && pins[i].Kind == manifests.Image {
			names[place] = appendNew(names[place], pins[i].NameText.String())
		}
	}
	return slices.DeleteFunc(pins, func(pin Pin) bool {
		return !pin.Joined && len(pin.NameText) > 0 && slices.ContainsFunc(names[pin.Version().Place()], func(name string) bool {
			return strings.HasPrefix(name, pin.NameText.String()+"/")
		})
	})
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// withoutRepeats keeps one derived pin for a version and an upstream. One that is known only by
// its name gives way to any other, and a skipped one to any that is not.
func withoutRepeats(pins []Pin) []Pin {
	rank := func(pin *Pin) int {
		switch {
		case !pin.isDerived && !pin.Unresolved.IsSet():
			return 0
		case pin.Kind == "":
			return 6
		case pin.Unresolved.IsSet():
			return 5
		case pin.Skip.IsSet() && !pin.Skip.Is(reason.InTable) && !pin.Skip.Is(reason.OwnVersion):
			return 4
		case pin.byName != "":
			return 3
		case pin.IsGuess:
			return 2
		}
		return 1
	}
	byPlace := map[source.Place][]int{}
	for i := range pins {
		if place := pins[i].Version().Place(); place.Path != "" {
			byPlace[place] = append(byPlace[place], i)
		}
	}
	kept := make([]Pin, 0, len(pins))
	for i, pin := range pins {
		outranks := func(k int) bool {
			other, own := rank(&pins[k]), rank(&pin)
			// A version that is an image's tag and also part of a download is the image's.
			isSame := pins[k].Upstream == pin.Upstream && pins[k].Tag == pin.Tag
			return other < own && (isSame || own > 2) || isSame && other == own && k < i || other <= 2 && pins[k].Kind != manifests.Release && pin.Kind == manifests.Release
		}
		if !pin.isDerived || !slices.ContainsFunc(byPlace[pin.Version().Place()], outranks) {
			kept = append(kept, pin)
		}
	}
	return kept
}

func skipTables(pins []Pin) {
	type upstreamIn struct{ file, image, prefix string }
	versions := map[upstreamIn]map[string]bool{}
	keyOf := func(pin *Pin) upstreamIn { return upstreamIn{pin.File.Path, pin.Upstream, pin.TagPrefix} }
	for i := range pins {
		if pin := &pins[i]; pin.isDerived && pin.Kind != manifests.Action {
			if versions[keyOf(pin)] == nil {
				versions[keyOf(pin)] = map[string]bool{}
			}
			versions[keyOf(pin)][versionCore.FindString(pin.Tag)] = true
		}
	}
	for i := range pins {
		if pins[i].isDerived && len(versions[keyOf(&pins[i])]) > maxTableVersions {
			pins[i].skip(reason.InTable)
		}
	}
}

var versionCore = regexp.MustCompile(`\d+(\.\d+)*`)

// leaders has the pins that are proposed, by each of their names with their version's numbers.
type leaders map[[2]string]*Pin

func leadersAmong(pins []Pin) leaders {
	found := leaders{}
	// An image leads before a chart, and a chart before a release. Then a release with a v
	// leads, and an image that more than its name speaks of.
	order := func(pin *Pin) int {
		place := 2 * slices.Index([]manifests.Kind{manifests.Image, manifests.Chart, manifests.Release}, pin.Kind)
		if pin.Kind == manifests.Release && !strings.HasPrefix(pin.Tag, "v") || pin.byName != "" && pin.Kind == manifests.Image {
			place++
		}
		return place
	}
	for i := range pins {
		pin := &pins[i]
		if pin.Kind == "" || pin.Kind == manifests.Action || !pin.IsActive() {
			continue
		}
		if pin.byName == "" && imageref.IsBuildTag(pin.Tag) {
			found[[2]string{"", pin.Tag}] = pin
		}
		for _, name := range namesOf(pin) {
			key := [2]string{name, versionCore.FindString(pin.Tag)}
			if found[key] == nil || order(pin) < order(found[key]) {
				found[key] = pin
			}
		}
	}
	return found
}

func namesOf(pin *Pin) []string {
	if pin.Kind == "" {
		return []string{naming.Owner(pin.byName)}
	}
	if pin.Name != "" && (pin.IsApart || pin.TagPrefix != "") {
		return []string{naming.Owner(pin.Name)}
	}
	names := naming.ImageNames(pin.Upstream, func(string) bool { return pin.Kind == manifests.Release })
	if component := known.At(pin.Upstream, ""); component != nil {
		names = append(names, naming.Owner(component.Names[0]))
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// of returns the upstream whose pins a derived pin only follows, or "".
func (l leaders) of(pin *Pin) string {
	if !pin.isDerived || pin.Kind == manifests.Action {
		return ""
	}
	if leader := l[[2]string{"", pin.Tag}]; leader != nil && pin.byName != "" {
		return leader.Upstream
	}
	for _, name := range namesOf(pin) {
		leader := l[[2]string{name, versionCore.FindString(pin.Tag)}]
		switch {
		case leader == nil || pin.Skip.Is(reason.Ignored) || pin.Skip.Is(reason.InTable):
		case pin.Kind == "", !pin.IsActive():
			if pin.Kind != manifests.Image || imageref.Short(leader.Upstream) == imageref.Short(pin.Upstream) {
				return leader.Upstream
			}
		case pin.Kind == manifests.Release && bare(pin.Tag) != versionCore.FindString(pin.Tag) && strings.ReplaceAll(bare(pin.Tag), "+", "-") != bare(leader.Tag):
			// A suffix that the leader lacks would stay as it is.
		case pin.Kind == manifests.Release && (leader.Kind != manifests.Release || leader.Upstream == pin.Upstream && leader.Tag != pin.Tag && bare(leader.Tag) == bare(pin.Tag)),
			pin.Kind == manifests.Image && pin.lacksRegistry() && !leader.IsGuess && leader.Kind == manifests.Image && leader.Upstream != pin.Upstream && imageref.Short(leader.Upstream) == imageref.Short(pin.Upstream) && pin.Digest == "",
			pin.Kind == manifests.Image && pin.byName != "" && leader.byName == "":
			return leader.Upstream
		}
	}
	return ""
}

func bare(tag string) string { return strings.TrimPrefix(tag, "v") }
