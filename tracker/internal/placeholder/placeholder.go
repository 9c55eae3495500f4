// Package placeholder tells the names that stand for a reader's own registry or image, or that
// mean something only inside one machine or cluster. The name alone skips nothing: such an
// upstream is followed if it answers.
package placeholder

import (
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/registry/imagename"
)

// reservedDomains never resolve to a public registry: RFC 2606, RFC 6761 and RFC 6762, the
// service names of Kubernetes, and the names that container engines give to their host.
var reservedDomains = []string{
	"example", "invalid", "test", "localhost", "example.com", "example.net", "example.org",
	"local", "localdomain", "svc", "docker.internal", "minikube.internal", "containers.internal", "k3d.internal",
}

const things = `(?:(?:private|own|docker|dockerhub|container|github|gcp|helm|oci|custom|local)[-_]?)*` +
	`(?:registry|repo|repository|mirror|domain|host|company|org|organi[sz]ation|team|project|account|user|namespace|image|app|application|chart|service)` +
	`(?:[-_]?(?:name|id|url|host|here))*`

var (
	// fillIn is a word that asks to be replaced, wherever it stands.
	fillIn = regexp.MustCompile(`[<>]|^your[-_]|^(?:your|(?:change|replace)[-_]?(?:me|this)|placeholder|todo|tbd|x{3,})$|^your` + things + `$`)
	// sample is a word that could also name a real image, but hardly a real host or owner.
	sample = regexp.MustCompile(`^(?:my|some|example|sample)[-_]?` + things + `$|^(?:example|foo|username)$`)
	// generic is a name, or an owner, that Docker Hub does not give out.
	generic = regexp.MustCompile(`^` + things + `$`)
)

// Host returns the lower-case host of an upstream, with its port.
func Host(upstream string) string {
	host, _ := split(upstream)
	return host
}

func split(upstream string) (host string, path []string) {
	if _, rest, hasScheme := strings.Cut(upstream, "://"); hasScheme {
		upstream = rest
	}
	parts := strings.Split(strings.ToLower(upstream), "/")
	return parts[0], parts[1:]
}

// InHost reports whether an upstream's host is a placeholder, or a local one.
func InHost(upstream string) bool {
	host := (&url.URL{Host: Host(upstream)}).Hostname()
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || address.IsUnspecified() || isForDocumentation(address)
	}
	isWithin := func(domain string) bool { return host == domain || strings.HasSuffix(host, "."+domain) }
	labels := strings.Split(host, ".")
	// A host of one word is a container's or a service's name.
	return len(labels) == 1 || slices.ContainsFunc(reservedDomains, isWithin) ||
		slices.ContainsFunc(labels, isSample) || isSample(strings.Join(labels[:2], "-"))
}

func isForDocumentation(address netip.Addr) bool {
	ranges := []string{"192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "2001:db8::/32"} // RFC 5737, RFC 3849
	return slices.ContainsFunc(ranges, func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) })
}

func isSample(word string) bool { return fillIn.MatchString(word) || sample.MatchString(word) }

// InPath reports whether an upstream's owner or name is a placeholder. A real owner's my-app is
// none: it may be private, and then its failed lookup must be heard.
func InPath(upstream string) bool {
	host, path := split(upstream)
	if len(path) == 0 {
		return false
	}
	owner := path[0]
	if IsBare(upstream) {
		owner = path[1]
	}
	isOfficialRegistry := owner == "registry" && IsBare(upstream)
	isGenericOnHub := host == imagename.DockerHub && generic.MatchString(owner) && !isOfficialRegistry
	return isSample(owner) || isGenericOnHub || slices.ContainsFunc(path, fillIn.MatchString)
}

// IsBare reports whether a name is of Docker Hub's official images, as each is taken to be that has no slash.
func IsBare(upstream string) bool {
	return strings.HasPrefix(upstream, imagename.DockerHub+"/library/")
}
