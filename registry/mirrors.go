package registry

import (
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/registry/imagename"
)

const everyHost = "*"

// hostKey gives the spellings of one host the same form.
func hostKey(host string) string { return imagename.Host(strings.TrimSuffix(host, ":443")) }

// parseHost reads "host[:port][/path]", with or without a scheme.
func parseHost(text string) (*url.URL, bool) {
	if text = strings.TrimSpace(text); !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.User != nil || u.RawQuery != "" {
		return nil, false
	}
	return u, u.Scheme == "https" || u.Scheme == "http"
}

// mirrors holds the address that stands in for each host.
type mirrors map[string]*url.URL

func parseMirrors(targets map[string]string) (mirrors, error) {
	parsed := mirrors{}
	for host, target := range targets {
		from, ok := parseHost(host)
		if !ok || strings.Trim(from.Path, "/") != "" {
			return nil, fmt.Errorf("cannot mirror %q: name a host, such as quay.io, or * for all", host)
		}
		// The target is not quoted, since a wrong one may hold a password.
		if parsed[hostKey(from.Host)], ok = parseHost(target); !ok {
			return nil, fmt.Errorf("the mirror of %s must be HOST[:PORT][/PATH]; credentials come from docker login", host)
		}
	}
	return parsed, nil
}

// route returns where to ask for an address, and whether that is a mirror.
func (m mirrors) route(address *url.URL) (*url.URL, bool) {
	host, folder := hostKey(address.Host), ""
	target := m[host]
	if target == nil {
		// A port's colon cannot stand in the name of a repository.
		target, folder = m[everyHost], strings.ReplaceAll(host, ":", "-")
	}
	if target == nil {
		return address, false
	}
	prefix := &url.URL{Path: strings.TrimSuffix(path.Join("/", target.Path, folder), "/")}
	return &url.URL{
		Scheme: target.Scheme, Host: target.Host, RawQuery: address.RawQuery,
		Path: prefix.Path + address.Path, RawPath: prefix.EscapedPath() + address.EscapedPath(),
	}, true
}

func (m mirrors) isTarget(host string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(m)), func(target *url.URL) bool { return hostKey(target.Host) == hostKey(host) })
}
