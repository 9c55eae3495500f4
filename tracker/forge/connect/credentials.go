package connect

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/github"
)

const (
	appID      = "BUMPER_APP_ID"
	appKeyText = "BUMPER_APP_PRIVATE_KEY"
	appKeyFile = "BUMPER_APP_PRIVATE_KEY_FILE"
)

// Secrets names the variables that hold credentials for a forge, which no
// other program should inherit.
func Secrets() []string {
	return []string{"GITHUB_TOKEN", "GH_TOKEN", "GITEA_TOKEN", "FORGEJO_TOKEN", gitLabToken, jobToken, "CI_DEPLOY_PASSWORD", appKeyText, appKeyFile}
}

// PublicToken returns the token for reading releases on github.com. It is
// empty when GITHUB_TOKEN may belong to another server that opts point to.
func PublicToken(opts Options) string {
	if !arePublic(opts) {
		return ""
	}
	return gitHubToken(opts.Getenv)
}

// Releases reads github.com through client: as the App, else with PublicToken.
// The App's installation is that for owner, by default the remote's. Credentials
// that may belong to another server are not used.
func Releases(client *http.Client, opts Options, owner string) *github.Releases {
	if id := variable(opts.Getenv, appID); id != "" && arePublic(opts) {
		location, _ := forge.ParseRemote(opts.Remote)
		remoteOwner, _, _ := strings.Cut(location.Name, "/")
		// A key that is absent or malformed is for New to report: reading needs none.
		key, _ := appKey(opts.Getenv)
		if releases, err := github.NewAppReleases(client, id, key, cmp.Or(owner, remoteOwner)); err == nil {
			return releases
		}
	}
	return github.NewReleases(client, PublicToken(opts))
}

// arePublic reports whether the credentials for GitHub can only be for github.com.
func arePublic(opts Options) bool {
	address := opts.address()
	runner := cmp.Or(opts.Getenv("GITHUB_SERVER_URL"), publicGitHub)
	kind := cmp.Or(opts.kind(), kindOf(address, opts.Getenv))
	return hostOf(runner) == "github.com" && (hostOf(address) == "github.com" || kind == Gitea || kind == GitLab)
}

func gitHubToken(getenv func(string) string) string {
	return variable(getenv, "GITHUB_TOKEN", "GH_TOKEN")
}

// variable returns the first that is set, without the newline that a secret
// made from a file ends in.
func variable(getenv func(string) string, names ...string) string {
	for _, name := range names {
		if value := strings.TrimSpace(getenv(name)); value != "" {
			return value
		}
	}
	return ""
}

func appKey(getenv func(string) string) ([]byte, error) {
	if text := variable(getenv, appKeyText); text != "" {
		return []byte(strings.ReplaceAll(text, `\n`, "\n")), nil // as stores that take only one line have it
	}
	file := variable(getenv, appKeyFile)
	if file == "" {
		return nil, fmt.Errorf("%s is set, so set %s or %s too", appID, appKeyText, appKeyFile)
	}
	key, err := os.ReadFile(file)
	if err != nil {
		// Not err itself, which has the name: that may be the key, put in the wrong variable.
		return nil, fmt.Errorf("%s does not name a file that can be read", appKeyFile)
	}
	return key, nil
}
