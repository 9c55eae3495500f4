package forge

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// Location is where a repository lives.
type Location struct {
	URL  string // the forge's web address, with no final slash
	Name string // "owner/name"; on GitLab the owner may have slashes
}

var (
	scpLike    = regexp.MustCompile(`^(?:[^@/]+@)?([^:/]{2,}):/?([^/\\].*)$`) // one letter is a Windows drive
	name       = regexp.MustCompile(`^\w[\w.-]*/\.*[\w-][\w.-]*$`)
	nestedName = regexp.MustCompile(`^\w[\w.-]*(?:/\.*[\w-][\w.-]*)+$`)
)

// CheckName returns an error unless s has the form "owner/name".
func CheckName(s string) error {
	if !name.MatchString(s) {
		return fmt.Errorf("%q is not a repository's name; write it as OWNER/NAME", s)
	}
	return nil
}

// CheckNestedName is CheckName for GitLab, where the owner may be a subgroup.
func CheckNestedName(s string) error {
	if !nestedName.MatchString(s) || strings.Contains(s+"/", "/-/") { // that begins a project's own pages
		return fmt.Errorf("%q is not a repository's name; write it as OWNER/NAME, or on GitLab as GROUP/SUBGROUP/NAME", s)
	}
	return nil
}

var errNoName = errors.New("the remote's address does not end in OWNER/NAME")

// ParseRemote reads the URL of a git remote, in HTTP or SSH form. The name is the
// last two parts of its path, and on gitlab.com all of them. Its errors leave the URL
// out, since that may hold a password.
func ParseRemote(remote string) (Location, error) {
	server, path, isWeb, err := splitRemote(remote)
	if err != nil {
		return Location{}, err
	}
	if server.Host == "gitlab.com" {
		return ParseNested(remote, "")
	}
	parts := strings.Split(path, "/")
	split := max(0, len(parts)-2)
	name := strings.Join(parts[split:], "/")
	if CheckName(name) != nil {
		return Location{}, errNoName
	}
	if isWeb && split > 0 {
		server.Path = "/" + strings.Join(parts[:split], "/") // Gitea can be served below a path
	}
	return Location{URL: server.String(), Name: name}, nil
}

// ParseNested is ParseRemote for the GitLab at forgeURL, which may be empty: the name
// is all of the path, apart from the one that the server itself is below.
func ParseNested(remote, forgeURL string) (Location, error) {
	server, path, isWeb, err := splitRemote(remote)
	if err != nil {
		return Location{}, err
	}
	if root, err := url.Parse(forgeURL); err == nil {
		if rest, below := strings.CutPrefix("/"+path, root.Path+"/"); !isWeb {
			server.Path = root.Path
		} else if below {
			server.Path, path = root.Path, rest
		}
	}
	if CheckNestedName(path) != nil {
		return Location{}, errNoName
	}
	return Location{URL: server.String(), Name: path}, nil
}

// splitRemote returns the web address of a remote's host, and its path.
func splitRemote(remote string) (server url.URL, path string, isWeb bool, err error) {
	u, err := url.Parse(scpLike.ReplaceAllString(strings.TrimSpace(remote), "ssh://$1/$2"))
	if err != nil || u.Host == "" {
		return server, "", false, errors.New("the remote is not on a server")
	}
	server = url.URL{Scheme: u.Scheme, Host: strings.ToLower(u.Host)}
	if isWeb = u.Scheme == "http" || u.Scheme == "https"; !isWeb {
		server.Scheme, server.Host = "https", strings.TrimSuffix(server.Host, ":"+u.Port())
	}
	switch server.Hostname() {
	case "ssh.github.com", "www.github.com":
		server.Host = "github.com"
	case "altssh.gitlab.com", "www.gitlab.com":
		server.Host = "gitlab.com"
	}
	return server, strings.TrimSuffix(strings.Trim(u.Path, "/"), ".git"), isWeb, nil
}
