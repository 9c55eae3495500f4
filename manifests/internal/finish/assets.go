package finish

import (
	"cmp"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"

	"github.com/bumper/bumper/manifests/internal/formats"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/scope"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/registry/imagename"
)

// download is one file of one version, and where its sum may be published.
type download struct {
	url, digest string
	lists       []string
}

func (d download) name() string { return path.Base(d.url) }

// pair is the same download of the old version and the new.
type pair struct{ old, changed download }

// pairs returns the files that the tree downloads or, if it shows none, all that the release
// has. Those come first whose names have the most words of the sums' lines.
func (p *proof) pairs(ctx context.Context, sums []*sum) (pairs []pair, err error) {
	uses := slices.DeleteFunc(p.uses(), func(use *formats.Use) bool { return len(use.URL) == 0 })
	if pin := p.Pins[0]; len(uses) == 0 && pin.Kind == manifests.Release {
		everything := values.Implied("https://" + pin.Upstream + "/releases/download/" + pin.Tag + "/" + values.HoleMark)
		uses = []*formats.Use{{URL: everything, Repository: pin.Upstream, TagPrefix: pin.TagPrefix, Tag: pin.TagText}}
	}
	for _, use := range uses {
		found, err := p.pairsOf(ctx, use)
		if unlessAbsent(err) != nil {
			return nil, err
		}
		for _, files := range found {
			if !slices.ContainsFunc(pairs, func(known pair) bool { return known.old.url == files.old.url }) {
				pairs = append(pairs, files)
			}
		}
	}
	words := map[string]bool{"linux": true}
	for _, s := range sums {
		for _, word := range naming.Words(s.line().Text + " " + headerOf(s.file, s.line()).Text) {
			words[cmp.Or(imagename.Architecture(word), word)] = true
		}
	}
	strangeWords := func(files pair) int {
		return len(slices.DeleteFunc(naming.Words(files.old.name()), func(word string) bool { return words[cmp.Or(imagename.Architecture(word), word)] }))
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return strangeWords(a) - strangeWords(b) })
	return pairs, nil
}

func (p *proof) pairsOf(ctx context.Context, use *formats.Use) (pairs []pair, err error) {
	pattern := AssetName(use)
	if pattern == "" {
		for _, url := range Filled(use.URL) {
			pairs = append(pairs, pair{besideItsSum(url), besideItsSum(p.renewed(url))})
		}
		return pairs, nil
	}
	old, err := p.Upstream.Release(ctx, use.Repository, use.TagPrefix, use.Tag.String())
	if err != nil {
		return nil, err
	}
	changed, err := p.Upstream.Release(ctx, use.Repository, use.TagPrefix, p.renewed(use.Tag.String()))
	for _, name := range Matching(pattern, old.Assets) {
		if !sumList.MatchString(name) && !notAFile.MatchString(name) {
			pairs = append(pairs, pair{assetOf(use.Repository, old, name), assetOf(use.Repository, changed, p.renewed(name))})
		}
	}
	return pairs, err
}

func besideItsSum(url string) download {
	return download{url: url, lists: []string{url + ".sha256", url + ".sha256sum"}}
}

func assetOf(repository string, release manifests.Assets, name string) download {
	folder := "https://" + repository + "/releases/download/" + release.Tag + "/"
	file := download{url: folder + name, digest: release.Assets[name]}
	for _, list := range slices.Sorted(maps.Keys(release.Assets)) {
		_, isAnothers := release.Assets[strings.TrimSuffix(list, path.Ext(list))]
		if sumList.MatchString(list) && (!isAnothers || path.Ext(list) == "" || strings.HasPrefix(list, name+".")) {
			file.lists = append(file.lists, folder+list)
		}
	}
	return file
}

// AssetName returns the name, with its holes, of the GitHub release's asset that a URL fetches, or "".
func AssetName(use *formats.Use) string {
	if match := assetURL.FindStringSubmatch(use.URL.String()); match != nil && use.Repository != "" {
		return match[1]
	}
	return ""
}

// Matching returns, in order, the assets whose names fit one that has holes.
func Matching(name string, assets map[string]string) (names []string) {
	name, _, _ = strings.Cut(strings.ReplaceAll(name, "%2B", "+"), "?")
	pattern, err := regexp.Compile("(?i)^" + strings.ReplaceAll(regexp.QuoteMeta(name), values.HoleMark, ".*") + "$")
	for _, asset := range slices.Sorted(maps.Keys(assets)) {
		if err == nil && pattern.MatchString(asset) {
			names = append(names, asset)
		}
	}
	return names
}

// Filled returns a URL for each architecture, or none if more than that and the system is open.
func Filled(url values.Text) (urls []string) {
	for _, architecture := range architectures {
		var filled strings.Builder
		for _, part := range url {
			switch words := naming.Words(part.Variable); {
			case !part.IsHole():
				filled.WriteString(part.Text)
			case scope.IsArchitecture(part) || strings.Contains(part.Variable, "uname -m"):
				filled.WriteString(architecture)
			case slices.ContainsFunc(words, func(word string) bool {
				return slices.Contains([]string{"os", "goos", "targetos", "system", "uname"}, word)
			}):
				filled.WriteString("linux")
			default:
				return nil
			}
		}
		urls = append(urls, filled.String())
	}
	return slices.Compact(urls)
}
