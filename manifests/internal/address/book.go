package address

import (
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/registry/imagename"
)

// minPartLength keeps a short word, such as api or dns, from matching a part of many names.
const minPartLength = 4

// Book has a tree's addresses by what people call them.
type Book struct {
	// byName has whole names, and byPart their first or last words.
	byName, byPart map[string][]manifests.Address
	// byVariable has the first upstream that takes its version from a variable of the name.
	byVariable map[string]manifests.Address
	// chartRepositories are keyed by their aliases.
	chartRepositories map[string][]string
}

// Match is an address that a name may stand for.
type Match struct {
	manifests.Address
	// IsWhole is false where the name is only a part of the address's.
	IsWhole bool
}

// NewBook takes the addresses in the files' text, and the upstreams of their claims.
func NewBook(files []claim.Findings) *Book {
	b := &Book{byName: map[string][]manifests.Address{}, byPart: map[string][]manifests.Address{}, chartRepositories: map[string][]string{}}
	b.byVariable = map[string]manifests.Address{}
	isKnown := map[manifests.Address]bool{}
	add := func(a manifests.Address) {
		if key := (manifests.Address{Kind: a.Kind, Upstream: strings.ToLower(a.Upstream)}); !isKnown[key] && IsPublic(a.Upstream) {
			isKnown[key] = true
			b.add(a)
		}
	}
	for _, found := range files {
		for _, a := range found.Addresses {
			add(a)
		}
		for i := range found.Claims {
			if c := &found.Claims[i]; c.Kind != "" && c.Kind != manifests.Action && c.ByName == "" && !strings.ContainsAny(c.Upstream, "{$") {
				add(manifests.Address{Kind: c.Kind, Upstream: c.Upstream})
			}
		}
		for _, awaited := range found.Awaited {
			name := naming.Squash(awaited.Variable[strings.LastIndexByte(awaited.Variable, '.')+1:])
			if _, isTaken := b.byVariable[name]; !isTaken && !naming.IsAnonymous(name) && IsPublic(awaited.Upstream) {
				b.byVariable[name] = awaited.Address
			}
		}
		for _, repository := range found.ChartRepositories {
			b.addChartRepository(repository)
		}
	}
	return b
}

func (b *Book) add(a manifests.Address) {
	for _, name := range wholeNames(a.Upstream) {
		b.byName[name] = withNamesake(b.byName[name], a)
	}
	words := naming.Words(imagename.Short(a.Upstream))
	for i := 1; i < len(words); i++ {
		for _, part := range []string{strings.Join(words[:i], ""), strings.Join(words[i:], "")} {
			if len(part) >= minPartLength && !naming.IsRoleWord(part) {
				b.byPart[part] = withNamesake(b.byPart[part], a)
			}
		}
	}
}

// withNamesake keeps enough addresses of each kind to tell that a name fits too many.
func withNamesake(known []manifests.Address, a manifests.Address) []manifests.Address {
	const enough = 32
	count := 0
	for _, other := range known {
		if other.Kind == a.Kind {
			count++
		}
	}
	if count == enough {
		return known
	}
	return append(known, a)
}

// wholeNames are an upstream's name with and without its owner. For a name such as core or cli, the owner stands alone.
func wholeNames(upstream string) []string {
	name, owner := naming.Squash(imagename.Short(upstream)), naming.Squash(path.Base(path.Dir(upstream)))
	if naming.IsRoleWord(name) {
		return []string{owner + name, owner}
	}
	return []string{owner + name, name}
}

func (b *Book) addChartRepository(repository claim.ChartRepository) {
	url := strings.TrimSuffix(strings.TrimPrefix(repository.URL, "oci://"), "/")
	if name := naming.Squash(repository.Name); IsPublic(url) && !slices.Contains(b.chartRepositories[name], url) {
		b.chartRepositories[name] = append(b.chartRepositories[name], url)
	}
}

// Matches returns the addresses that the name of a version may stand for, the whole matches first.
// skippable is how many of its first words are only a prefix.
func (b *Book) Matches(name string, skippable int, isChart bool) (matches []Match) {
	if a, isUsed := b.byVariable[naming.Squash(name)]; isUsed {
		return []Match{{a, true}}
	}
	words := strings.Fields(naming.Subject(name))
	// X_helm_chart is a chart of X, and helm alone is the program.
	isChartWord := func(word string) bool { return word == "chart" || word == "helm" && len(words) > 1 }
	isChart = isChart || slices.ContainsFunc(words, isChartWord)
	words = slices.DeleteFunc(slices.Clone(words), isChartWord)
	for first := 0; first <= skippable && first < len(words) && len(matches) == 0; first++ {
		squashed := strings.Join(words[first:], "")
		// A system's version is as often a machine's as an image's, and many things are called a cluster.
		if naming.IsOperatingSystem(squashed) || naming.IsCluster(squashed) {
			return nil
		}
		for _, a := range b.byName[squashed] {
			matches = append(matches, Match{a, true})
		}
		for _, url := range b.chartRepositories[squashed] {
			matches = append(matches, Match{manifests.Address{Kind: manifests.Chart, Upstream: url + "/" + strings.Join(words[first:], "-")}, true})
		}
		for _, a := range b.byPart[squashed] {
			matches = append(matches, Match{a, false})
		}
		// A name that does not say "chart" is rather the program's, if the tree has that too.
		hasProgram := slices.ContainsFunc(matches, func(m Match) bool { return m.IsWhole && m.Kind != manifests.Chart })
		matches = slices.DeleteFunc(matches, func(m Match) bool { return (isChart || hasProgram) && isChart != (m.Kind == manifests.Chart) })
	}
	// The name may go on to say which part of a project it is, as meter_client does.
	for last := len(words) - 1; last > 0 && len(matches) == 0 && !isChart; last-- {
		for _, a := range b.byName[strings.Join(words[:last], "")] {
			matches = append(matches, Match{a, false})
		}
	}
	return oneOfEachProject(matches, name)
}

// oneOfEachProject keeps one of a project's repository, its image and its chart: the kind that the name suggests.
func oneOfEachProject(matches []Match, name string) (kept []Match) {
	kinds := []manifests.Kind{manifests.Release, manifests.Image, manifests.Chart}
	if slices.ContainsFunc(naming.Words(name), func(word string) bool { return word == "image" || word == "img" || word == "tag" }) {
		kinds = []manifests.Kind{manifests.Image, manifests.Release, manifests.Chart}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return slices.Index(kinds, a.Kind) - slices.Index(kinds, b.Kind) })
	var parts []Match
	isTaken := map[string]bool{}
	for _, m := range matches {
		project := wholeNames(m.Upstream)[0]
		switch {
		case isTaken[project]:
		case m.IsWhole:
			kept = append(kept, m)
		default:
			parts = append(parts, m)
		}
		isTaken[project] = true
	}
	return append(kept, parts...)
}
