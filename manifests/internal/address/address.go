// Package address finds the public repositories and images that a file names anywhere, and matches
// them with the name of a variable.
package address

import (
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/registry/imagename"
)

var (
	// privateEndings are reserved for private networks, or commonly used there.
	privateEndings = []string{".local", ".localhost", ".internal", ".intranet", ".lan", ".corp", ".home", ".home.arpa", ".svc", ".private"}
	// forgePages are the first parts of paths on a forge that are no owners.
	forgePages = []string{"orgs", "users", "repos", "sponsors", "apps", "marketplace", "settings", "topics", "user-attachments"}
)

// In returns each address of a file once.
func In(file *source.File) (found []manifests.Address) {
	text, isGo, isKnown := file.Text, strings.HasSuffix(file.Path, ".go"), map[string]bool{}
	for from := 0; ; {
		slash := from + strings.IndexByte(text[from:], '/')
		if slash < from {
			return found
		}
		start := slash
		for start > from && slash-start < claim.MaxURL && imagename.IsTagByte(text[start-1]) {
			start--
		}
		before, host := text[:start], text[start:slash]
		if from = slash + 1; !mayBeHost(host) {
			continue
		}
		end := from
		for end < min(len(text), slash+claim.MaxURL) && (imagename.IsTagByte(text[end]) || text[end] == '/') {
			end++
		}
		// An address with a user in it takes credentials. Go's imports are libraries.
		isImport := isGo && strings.HasSuffix(before, `"`) && !imagename.LooksLikeRegistry(host)
		if written := text[start:end]; !strings.HasSuffix(before, "@") && !isImport && !isKnown[written] {
			address, ok := parse(written, strings.HasSuffix(before, "//"))
			if !ok {
				continue // the path may have an address in it, as that of a badge has
			}
			if isKnown[written] = true; !slices.Contains(found[max(0, len(found)-1):], address) {
				found = append(found, address)
			}
		}
		from = end
	}
}

func mayBeHost(word string) bool {
	switch path.Ext(word) {
	case "":
		return false
	case ".com", ".io", ".org", ".dev", ".aws", ".co":
		return true
	}
	return strings.Contains(word, "registry.") || strings.Contains(word, "charts.")
}

// parse takes an address without its scheme. With one, that of a registry is a page or a chart.
func parse(written string, hasScheme bool) (manifests.Address, bool) {
	host, _, _ := strings.Cut(strings.TrimLeft(written, "-."), "/")
	if isPage := hasScheme && host != "api.github.com" && !claim.IsPublicForge(host) && !strings.HasPrefix(host, "charts."); isPage {
		return manifests.Address{}, false
	}
	parts := strings.Split(strings.TrimRight(written, "./-_"), "/")
	if host == "api.github.com" && len(parts) > 1 {
		host, parts = "github.com", parts[1:]
	}
	switch {
	case len(parts) < 2 || !IsPublic(host) || slices.Contains(parts, ".."):
	case imagename.LooksLikeRegistry(host) && !hasScheme:
		image, ok := imagename.Full(host + "/" + strings.Join(parts[1:], "/"))
		return manifests.Address{Kind: manifests.Image, Upstream: strings.Clone(image)}, ok
	case hasScheme && strings.HasPrefix(host, "charts.") && path.Ext(parts[len(parts)-1]) == "":
		return manifests.Address{Kind: manifests.Chart, Upstream: "https://" + strings.Join(parts, "/")}, true
	case len(parts) > 2 && claim.IsPublicForge(host) && !slices.Contains(forgePages, parts[1]) && parts[1] != "" && parts[2] != "":
		var c claim.Claim
		c.SetRelease(host+"/"+parts[1]+"/"+parts[2], "")
		return manifests.Address{Kind: manifests.Release, Upstream: c.Upstream}, true
	}
	return manifests.Address{}, false
}

// IsPublic goes by the name of an upstream's host. The address behind it is checked when it is dialled.
func IsPublic(upstream string) bool {
	host, _, _ := strings.Cut(strings.TrimPrefix(upstream, "https://"), "/")
	isPrivate := func(ending string) bool { return strings.HasSuffix(host, ending) }
	isName := strings.Contains(host, ".") && !strings.ContainsAny(host, ":@{$") && !imagename.IsDigit(host[len(host)-1])
	return isName && !slices.ContainsFunc(privateEndings, isPrivate)
}
