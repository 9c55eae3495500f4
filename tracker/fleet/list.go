package fleet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bumper/bumper/tracker/forge"
)

const maxListSize = 4 << 20 // some 100,000 names

// ReadList reads a file with one repository a line, as OWNER/NAME or as its
// address on the forge at forgeURL. A "#" begins a comment.
func ReadList(file, forgeURL string) ([]string, error) {
	return readEntries(file, func(entry string) (string, error) {
		return parseEntry(entry, forgeURL, forge.CheckName, forge.ParseRemote)
	})
}

// ReadNestedList is ReadList for GitLab, where an owner may be a subgroup.
func ReadNestedList(file, forgeURL string) ([]string, error) {
	locate := func(remote string) (forge.Location, error) { return forge.ParseNested(remote, forgeURL) }
	return readEntries(file, func(entry string) (string, error) {
		if first, _, _ := strings.Cut(entry, "/"); strings.EqualFold(first, hostname(forgeURL)) {
			entry = "https://" + entry // or the host would pass for a group
		}
		return parseEntry(entry, forgeURL, forge.CheckNestedName, locate)
	})
}

func readEntries(file string, parse func(entry string) (string, error)) ([]string, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxListSize+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxListSize {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB; it should list one repository a line", file, maxListSize>>20)
	}
	var names []string
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n") {
		line, _, _ = strings.Cut(line, "#")
		// What a YAML list, a spreadsheet or jq leaves around a name.
		line = strings.Trim(strings.TrimPrefix(strings.TrimSpace(line), "- "), " \t\"',")
		if line == "" {
			continue
		}
		name, err := parse(line)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, i+1, err)
		}
		names = append(names, name)
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s lists no repository; write one OWNER/NAME a line", file)
	}
	return names, nil
}

func parseEntry(entry, forgeURL string, checkName func(string) error, locate func(string) (forge.Location, error)) (string, error) {
	if name := strings.TrimSuffix(strings.Trim(entry, "/"), ".git"); checkName(name) == nil {
		return name, nil
	}
	if !strings.Contains(entry, ":") {
		entry = "https://" + entry
	}
	location, err := locate(entry)
	if err != nil {
		// The entry stays out of the message: an address may hold a password.
		return "", errors.New("not a repository; write one OWNER/NAME a line")
	}
	if !strings.EqualFold(hostname(location.URL), hostname(forgeURL)) {
		return "", fmt.Errorf("%s is on %s, but this run is for %s; pass --forge-url, or make one run for each forge", location.Name, location.URL, forgeURL)
	}
	if web, _ := url.Parse(location.URL); web.Path != "" && !strings.HasSuffix(forgeURL, web.Path) {
		return "", errors.New("the address goes on after OWNER/NAME; leave the rest out")
	}
	return location.Name, nil
}

// hostname leaves the port out, since SSH has its own.
func hostname(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(u.Hostname(), "api.")
}

// Owned lists an organisation's or a user's repositories, apart from forks and
// those that are archived or empty.
func Owned(ctx context.Context, host forge.Host, owner string) ([]string, error) {
	repositories, err := host.Repositories(ctx, owner)
	var names []string
	for _, r := range repositories {
		if !r.Fork && !r.Archived && !r.Empty {
			names = append(names, r.Name)
		}
	}
	return names, err
}
