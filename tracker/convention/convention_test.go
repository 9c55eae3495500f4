package convention

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/model"
)

var pins = []manifests.Pin{
	{File: "apps/ingress/a.yaml", Upstream: "quay.io/acme/proxy"},
	{File: "apps/store/a.yaml", Upstream: "quay.io/acme/cache"},
	{File: "apps/queue/deep/a.yaml", Upstream: "quay.io/acme/broker"},
	{File: ".github/workflows/a.yaml", Upstream: "github.com/acme/checkout"},
}

const proxy, cache, broker, checkout = 0, 1, 2, 3

// times returns commits that change the file of one pin.
func times(n, pin int, subject string) (commits []*history.Commit) {
	for range n {
		commits = append(commits, &history.Commit{Subject: subject, Paths: []string{pins[pin].File}})
	}
	return commits
}

func each(commits []*history.Commit, change func(*history.Commit)) []*history.Commit {
	for _, commit := range commits {
		change(commit)
	}
	return commits
}

func bumpers(commit *history.Commit) { commit.IsBumpers = true }
func signed(commit *history.Commit)  { commit.SignedOff = true }

// read takes the newest commits first.
func read(files map[string]string, commits ...[]*history.Commit) *Repository {
	root, all := fstest.MapFS{}, slices.Concat(commits...)
	for name, text := range files {
		root[name] = &fstest.MapFile{Data: []byte(text)}
	}
	for i, commit := range all {
		commit.Distance = i + 1
	}
	return Read(root, ".", all, pins)
}

func formOf(r *Repository, pin int, level version.Level) Form {
	name := pins[pin].Upstream[strings.LastIndex(pins[pin].Upstream, "/")+1:]
	return r.FormOf(model.Bump{Name: name, Pins: pins[pin : pin+1], Level: level})
}

func TestATitleTakesTheFormOfEarlierBumps(t *testing.T) {
	type past = [][]*history.Commit
	byLevel := past{times(6, proxy, "fix(container): update proxy (1.0.0 ➔ 1.0.1)"), times(5, proxy, "feat(container)!: update proxy (1.0.1 ➔ 1.1.0)")}
	for name, test := range map[string]struct {
		past  past
		pin   int
		level version.Level
		want  string
	}{
		"no history":             {want: "Bump"},
		"too few":                {past: past{times(3, proxy, "chore(deps): update to 1.2")}, want: "Bump"},
		"type and scope":         {past: past{times(5, cache, "build(deps): update to 1.2")}, want: "build(deps): bump"},
		"upper case":             {past: past{times(5, proxy, "chore: Update to 1.2")}, want: "chore: Bump"},
		"mixed":                  {past: past{times(6, proxy, "chore(deps): update to 1.2"), times(5, proxy, "Update to 1.2")}, want: "Bump"},
		"a new habit":            {past: past{times(8, proxy, "chore(deps): update to 1.2"), times(30, proxy, "Update to 1.2")}, want: "chore(deps): bump"},
		"a dropped habit":        {past: past{times(8, proxy, "Update to 1.2"), times(30, proxy, "chore(deps): update to 1.2")}, want: "Bump"},
		"a patch is a fix":       {past: byLevel, level: version.Patch, want: "fix(container): bump"},
		"a minor is a feature":   {past: byLevel, level: version.Minor, want: "feat(container): bump"},
		"no usual type":          {past: byLevel, level: version.Major, want: "chore(container): bump"},
		"the folder as scope":    {past: past{times(5, cache, "chore(store): update to 1.2")}, want: "chore(ingress): bump"},
		"the name as scope":      {past: past{times(5, cache, "chore(cache): update to 1.2")}, want: "chore(proxy): bump"},
		"the folder in brackets": {past: past{times(5, cache, "[store] Update to 1.2")}, pin: broker, want: "[queue] Bump"},
		"a path before a colon":  {past: past{times(5, cache, "apps/store: update to 1.2")}, want: "apps/ingress: bump"},
		"outside those folders":  {past: past{times(5, cache, "[store] Update to 1.2")}, pin: checkout, want: "Bump"},
		"a part with its own":    {past: past{times(4, checkout, "ci(actions): update to 1.2"), times(20, proxy, "chore(deps): update to 1.2")}, pin: checkout, want: "ci(actions): bump"},
		"a part with none":       {past: past{times(4, checkout, "Update to 1.2"), times(20, proxy, "chore: update to 1.2")}, pin: checkout, want: "Bump"},
		"a part long untouched":  {past: past{times(30, proxy, "chore: update to 1.2"), times(4, checkout, "Update to 1.2")}, pin: checkout, want: "chore: bump"},
		"only other commits":     {past: past{times(10, proxy, "feat(api): add a route")}, want: "chore: bump"},
		"bumper's are ignored":   {past: past{each(times(40, proxy, "Bump proxy from 1.1 to 1.2"), bumpers), times(5, proxy, "chore(deps): update to 1.2")}, want: "chore(deps): bump"},
		"bumper's show nothing":  {past: past{each(times(9, proxy, "chore(deps): bump proxy to 1.2"), bumpers)}, want: "Bump"},
		"a ticket is no scope":   {past: past{times(5, proxy, "chore(OPS-12): update to 1.2")}, want: "chore: bump"},
		"a ticket in brackets":   {past: past{times(5, proxy, "[OPS-12] update to 1.2")}, want: "Bump"},
		"an order to CI":         {past: past{times(5, proxy, "[skip ci] update to 1.2")}, want: "Bump"},
		"an order as a scope":    {past: past{times(5, proxy, "chore(skip-ci): update to 1.2")}, want: "chore: bump"},
		"work in progress":       {past: past{times(5, proxy, "wip: update to 1.2")}, want: "Bump"},
	} {
		form := formOf(read(nil, test.past...), test.pin, test.level)
		if got := form.Title("Bump", ""); got != test.want || (form.Evidence == "") != (got == "Bump") {
			t.Errorf("%s: got %q by %q, want %q", name, got, form.Evidence, test.want)
		}
	}
}

func TestTheBaseStandsWhereALinterAllowsIt(t *testing.T) {
	for subject, want := range map[string]string{
		"Update to 1.2":                      "[release-2.0] Bump",
		"chore: update to 1.2":               "chore: bump (release-2.0)",
		"[release-2.0] chore: update to 1.2": "[release-2.0] chore: bump",
	} {
		if got := formOf(read(nil, times(5, proxy, subject)), proxy, 0).Title("Bump", "release-2.0"); got != want {
			t.Errorf("after %q: got %q, want %q", subject, got, want)
		}
	}
}

func TestALinterDecides(t *testing.T) {
	const workflow = "on: {pull_request: {types: [opened]}}\njobs:\n  title:\n    steps:\n      - uses: amannn/action-semantic-pull-request@v5\n"
	for _, test := range []struct{ file, text, want string }{
		{"commitlint.config.js", "module.exports = {extends: ['@commitlint/config-conventional']}", "chore: bump"},
		{"commitlint.config.js", "module.exports = {} // not @commitlint/config-conventional", "Bump"},
		{"commitlint.config.ts", "rules: {'type-enum': [RuleConfigSeverity.Error, 'always', ['feat', 'build']], 'scope-enum': [2, 'always', scopes]}", "build: bump"},
		{".commitlintrc.yml", "extends: ['@commitlint/config-conventional']\nrules:\n  scope-empty:\n    - 2\n    - never\n  scope-enum:\n    - 2\n    - always\n    - - api\n      - dependencies\n", "chore(dependencies): bump"},
		{"package.json", `{"commitlint": {"extends": ["@commitlint/config-angular"]}}`, "build: bump"},
		{"package.json", `{"name": "site"}`, "Bump"},
		{".github/semantic.yml", "types: [feat, fix]", "fix: bump"},
		{".github/semantic.yml", "enabled: false", "Bump"},
		{".conform.yaml", "policies:\n  - type: commit\n    spec: {conventional: {types: [chore]}}", "chore: bump"},
		{".github/workflows/title.yml", workflow, "chore: bump"},
		{".github/workflows/title.yml", workflow + "        with:\n          requireScope: true\n          types: |\n            feat\n            build\n", "build(deps): bump"},
		{".github/workflows/title.yml", "# uses: amannn/action-semantic-pull-request@v5\n", "Bump"},
		{".pre-commit-config.yaml", "repos:\n  - hooks:\n      - id: conventional-pre-commit\n", "chore: bump"},
	} {
		for _, text := range []string{test.text, "\ufeff" + strings.ReplaceAll(test.text, "\n", "\r\n")} {
			form := formOf(read(map[string]string{test.file: text}, times(9, proxy, "Update to 1.2")), proxy, 0)
			if got := form.Title("Bump", ""); got != test.want || got != "Bump" && !strings.Contains(form.Evidence, test.file) {
				t.Errorf("%s with %q: got %q by %q, want %q", test.file, text, got, form.Evidence, test.want)
			}
		}
	}
}

func TestATitleThatIsTooLongLosesItsOldVersion(t *testing.T) {
	form := formOf(read(map[string]string{".commitlintrc.json": `{"extends": ["@commitlint/config-conventional"], "rules": {"header-max-length": [2, "always", 30]}}`}), proxy, 0)
	if got := form.Title("Bump proxy from 1.0.0 to 1.0.1", ""); got != "chore: bump proxy to 1.0.1" {
		t.Errorf("got %q", got)
	}
}

func TestSignOff(t *testing.T) {
	byBot := func(commit *history.Commit) { commit.Author = "renovate[bot]" }
	for i, test := range []struct {
		r    *Repository
		want string
	}{
		{read(nil, each(times(9, proxy, "a"), signed), times(1, proxy, "b")), "9 of the last 10 commits have it"},
		{read(nil, each(times(5, proxy, "a"), signed), times(5, proxy, "b")), ""},
		{read(nil, each(times(30, proxy, "a"), byBot), each(times(5, proxy, "b"), signed)), "5 of the last 5 commits have it"},
		{read(nil, each(each(times(30, proxy, "a"), signed), byBot), times(5, proxy, "b")), ""},
		{read(nil, each(each(times(30, proxy, "a"), signed), bumpers), times(5, proxy, "b")), ""},
		{read(map[string]string{".github/dco.yml": "require: {members: false}"}), ".github/dco.yml asks for it"},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			if got := test.r.SignOff(); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
