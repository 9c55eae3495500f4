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
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/scope"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
)

var (
	assetURL = regexp.MustCompile(`github\.com/[^/]+/[^/]+/releases/download/.+/([^/]+)$`)
	sumList  = regexp.MustCompile(`(?i)(sums?|shasum\w*)(\.txt|\.sha\d+)?$|\.sha(256|512)(sum)?$`)
	notAFile = regexp.MustCompile(`(?i)\.(sig|asc|pem|cert|crt|sbom|spdx|bundle|intoto\.jsonl|sigstore\.json)$`)
	// These fill in what a URL leaves open, where its host lists no files.
	architectures = []string{"amd64", "arm64", "x86_64", "aarch64", "arm", "ppc64le", "s390x", "riscv64"}
	systems       = []string{"linux", "darwin", "windows"}
)

// download is one file of one version.
type download struct {
	url string
	// stated is the SHA-256 that the host has computed, or "".
	stated string
	// lists are the URLs at which the project may publish its sum.
	lists []string
}

func (d download) name() string { return path.Base(d.url) }

// pair is the same download of the old version and the new.
type pair struct{ old, changed download }

// pairs returns the files that each of the tree's URLs may stand for, and the other files of the release.
func (p *proof) pairs(ctx context.Context) (fetched [][]pair, others []pair, err error) {
	uses := slices.DeleteFunc(p.uses(), func(use *claim.Use) bool { return len(use.URL) == 0 })
	isFetched := map[string]bool{}
	for _, use := range uses {
		found, err := p.pairsOf(ctx, use)
		if unlessAbsent(err) != nil {
			return nil, nil, err
		}
		// A link to a page or a repository has no sum.
		if len(found) > 0 || use.IsFile() {
			fetched = append(fetched, found)
		}
		for _, files := range found {
			isFetched[files.old.url] = true
		}
	}
	if pin := p.Pins[0]; pin.Kind == manifests.Release {
		repository := "https://" + pin.Upstream
		everything := values.Implied(repository + "/releases/download/" + pin.Tag + "/" + values.HoleMark)
		others, err = p.pairsOf(ctx, &claim.Use{URL: everything, Repository: pin.Upstream, TagPrefix: pin.TagPrefix, Tag: pin.TagText})
		if sources := repository + "/archive/refs/tags/" + pin.TagPrefix + pin.Tag + ".tar.gz"; len(uses) == 0 && strings.HasPrefix(pin.Upstream, "github.com/") {
			others = append(others, pair{download{url: sources}, download{url: p.renewed(sources)}})
		}
	}
	return fetched, slices.DeleteFunc(others, func(files pair) bool { return isFetched[files.old.url] }), unlessAbsent(err)
}

// likeliestFirst puts those files first whose names have the fewest words that the sums' lines lack.
func (p *proof) likeliestFirst(pairs []pair) []pair {
	words := map[string]bool{"linux": true}
	for _, s := range p.open(maybeOurs) {
		for _, word := range naming.Words(s.before() + " " + s.after() + " " + headerOf(s.file, s.line()).Text) {
			words[cmp.Or(imagename.Architecture(word), word)] = true
		}
	}
	strangeWords := func(files pair) int {
		return len(slices.DeleteFunc(naming.Words(files.old.name()), func(word string) bool { return words[cmp.Or(imagename.Architecture(word), word)] }))
	}
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Or(strangeWords(a)-strangeWords(b), cmp.Compare(a.old.url, b.old.url)) })
	return slices.CompactFunc(pairs, func(a, b pair) bool { return a.old.url == b.old.url })
}

func (p *proof) pairsOf(ctx context.Context, use *claim.Use) (pairs []pair, err error) {
	pattern := AssetName(use)
	if pattern == "" {
		for _, url := range Filled(use.URL) {
			pairs = append(pairs, pair{besideItsSum(url), besideItsSum(version.RenewedURL(url, p.from(), p.To))})
		}
		return pairs, nil
	}
	old, err := p.Upstream.Release(ctx, use.Repository, use.TagPrefix, use.Tag.String())
	if err != nil {
		return nil, err
	}
	changed, err := p.Upstream.Release(ctx, use.Repository, use.TagPrefix, p.renewed(use.Tag.String()))
	isOpenEnded := strings.HasSuffix(pattern, values.HoleMark)
	for _, name := range Matching(pattern, old.Assets) {
		if !isOpenEnded || !sumList.MatchString(name) && !notAFile.MatchString(name) {
			pairs = append(pairs, pair{assetOf(use.Repository, old, name), assetOf(use.Repository, changed, version.RenewedURL(name, p.from(), p.To))})
		}
	}
	return pairs, err
}

func besideItsSum(url string) download {
	return download{url: url, lists: []string{url + ".sha256", url + ".sha256sum"}}
}

func assetOf(repository string, release manifests.Assets, name string) download {
	folder := "https://" + repository + "/releases/download/" + release.Tag + "/"
	file := download{url: folder + name}
	if value, isStated := strings.CutPrefix(release.Assets[name], "sha256:"); isStated && value != emptySum {
		file.stated = value
	}
	for _, list := range slices.Sorted(maps.Keys(release.Assets)) {
		_, isAnothers := release.Assets[strings.TrimSuffix(list, path.Ext(list))]
		isForThisFile := !isAnothers || path.Ext(list) == "" || strings.HasPrefix(list, name+".")
		if isForThisFile && sumList.MatchString(list) {
			file.lists = append(file.lists, folder+list)
		}
	}
	return file
}

// AssetName returns the name, with its holes, of the GitHub release's asset that a URL fetches, or "".
func AssetName(use *claim.Use) string {
	if match := assetURL.FindStringSubmatch(use.URL.String()); match != nil && use.Repository != "" {
		return match[1]
	}
	return ""
}

// namePattern matches the names that fit one that has holes.
func namePattern(name string) *regexp.Regexp {
	name, _, _ = strings.Cut(strings.ReplaceAll(strings.ToValidUTF8(name, values.HoleMark), "%2B", "+"), "?")
	return regexp.MustCompile("(?i)^" + strings.ReplaceAll(regexp.QuoteMeta(name), values.HoleMark, ".*") + "$")
}

// Matching returns, in order, the assets whose names fit one that has holes.
func Matching(name string, assets map[string]string) []string {
	pattern := namePattern(name)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(assets)), func(asset string) bool { return !pattern.MatchString(asset) })
}

// Filled returns a URL for each system and architecture, or none if more than those is open.
func Filled(url values.Text) (urls []string) {
	for _, system := range systems {
		for _, architecture := range architectures {
			if filled := fill(url, system, architecture); filled != "" && !slices.Contains(urls, filled) {
				urls = append(urls, filled)
			}
		}
	}
	return urls
}

func fill(url values.Text, system, architecture string) string {
	isSystem := func(word string) bool {
		return slices.Contains([]string{"os", "goos", "targetos", "system", "uname"}, word)
	}
	var filled strings.Builder
	for _, part := range url {
		switch {
		case !part.IsHole():
			filled.WriteString(part.Text)
		case scope.IsArchitecture(part) || strings.Contains(part.Variable, "uname -m"):
			filled.WriteString(architecture)
		case slices.ContainsFunc(naming.Words(part.Variable), isSystem):
			filled.WriteString(system)
		default:
			return ""
		}
	}
	return filled.String()
}
