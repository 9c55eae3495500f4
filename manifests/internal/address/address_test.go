package address

import (
	"slices"
	"strings"
	"testing"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/source"
)

func TestAnAddressInThePathOfAnotherIsFound(t *testing.T) {
	file, _ := source.Decode("README.md", []byte("https://goreportcard.com/report/github.com/acme/shop and me@quay.io/acme/private"))
	if got, want := In(file), []manifests.Address{{Kind: manifests.Release, Upstream: "github.com/acme/shop"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// FuzzIn holds that an address is public and plain, since a scan may ask it for its tags.
func FuzzIn(f *testing.F) {
	f.Add("a.md", "[shop](https://github.com/acme/shop.git/releases) ghcr.io/acme/shop:1.2 https://charts.acme.org/stable", "shop_version")
	f.Add("a.go", `"github.com/acme/library" "registry.k8s.io/pause" https://api.github.com/repos/acme/cli registry.corp/a`, "acme_chart")
	f.Add("a.md", "https://github.com/../shop https://charts.acme.org/../admin", "shop_version")
	f.Fuzz(func(t *testing.T, path, text, name string) {
		file, _ := source.Decode(path, []byte(text))
		if file == nil {
			return
		}
		found := In(file)
		for _, a := range found {
			if !IsPublic(a.Upstream) || strings.ContainsAny(strings.TrimPrefix(a.Upstream, "https://"), " \n@:?#\\") || strings.Contains(a.Upstream+"/", "/../") {
				t.Errorf("%q gives %q", text, a.Upstream)
			}
		}
		for _, match := range NewBook([]claim.Findings{{Addresses: found}}).Matches(name, 1, false) {
			if !slices.Contains(found, match.Address) {
				t.Errorf("%q matches %v, which %q lacks", name, match, text)
			}
		}
	})
}
