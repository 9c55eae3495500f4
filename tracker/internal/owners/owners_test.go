package owners

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

type tree map[string]string

func (t tree) fs() fstest.MapFS {
	fsys := fstest.MapFS{}
	for path, text := range t {
		fsys[path] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func TestFind(t *testing.T) {
	const gitHub = "# comment\n* @all\n*.json @json # @no\n/addons/ @Org/Addons a@example.com\ndocs/* @docs\n**/logs @logs\n/addons/free\nmy\\ dir/ @spaced\n"
	const gitLab = "* @all\r\n!*.lock\r\n/a.lock @late\r\n^[Data Base][2] @dba @@maintainer @org/data\r\ndb/\r\ndb/own @own\r\n[data base]\r\n/db/last @last\r\n"
	for name, test := range map[string]struct {
		repo                     tree
		files, reviewers, labels string
	}{
		"no files at all":       {tree{}, "a/b", "", ""},
		"closest first":         {tree{"OWNERS": "reviewers: [root]", "a/OWNERS": "reviewers: [X, y]\napprovers: [z]"}, "a/b/c", "x,y", ""},
		"approvers, then above": {tree{"OWNERS": "reviewers: [root]\nlabels: [l0]", "a/OWNERS": "approvers: [z]\nlabels: [l1]"}, "a/c", "root,z", "l0,l1"},
		"no parents": {tree{"OWNERS": "reviewers: [root]\nlabels: [l0]", "a/OWNERS": "options: {no_parent_owners: true}\nreviewers: [x]"},
			"a/c", "x", ""},
		"aliases":  {tree{"OWNERS_ALIASES": "aliases: {Team: [X, 1234], none: []}", "OWNERS": "reviewers: [tEAM, none]"}, "c", "1234,x", ""},
		"emeritus": {tree{"OWNERS": "reviewers: [old]", "a/OWNERS": "reviewers: [x]\nemeritus_approvers: [Old]"}, "a/c", "x", ""},
		"filters": {tree{"a/OWNERS": `filters: {".*": {reviewers: [x]}, '^b/.*\.go$': {reviewers: [y], labels: [go]}, '^a/': {labels: [wrong]}}`},
			"a/b/c.go", "x,y", "go"},
		"one for each place": {tree{"a/OWNERS": "reviewers: [x]", "b/OWNERS": "reviewers: [y]", "c/OWNERS": "reviewers: [z]"}, "a/f,b/f,c/f", "x,y,z", ""},
		"saved on Windows":   {tree{"OWNERS": "\ufeffreviewers:\r\n- x\r\n", "CODEOWNERS": "* @y"}, "c", "x", ""},
		"not logins":         {tree{"OWNERS": `reviewers: ["a b", "x\n/lgtm", ok]`}, "c", "ok", ""},

		"default owner":         {tree{".github/CODEOWNERS": gitHub, "CODEOWNERS": "* @shadowed"}, "x/y.yaml", "all", ""},
		"extension":             {tree{"CODEOWNERS": gitHub}, "x/y.json", "json", ""},
		"last match wins":       {tree{"CODEOWNERS": gitHub}, "addons/dns/y.json", "org/addons", ""},
		"anchored":              {tree{"CODEOWNERS": gitHub}, "x/addons/y", "all", ""},
		"one level":             {tree{"CODEOWNERS": gitHub}, "docs/a/b", "all", ""},
		"any depth":             {tree{"CODEOWNERS": gitHub}, "logs/a,x/y/logs/b,docs/c", "docs,logs", ""},
		"left without an owner": {tree{"CODEOWNERS": gitHub}, "addons/free/a", "", ""},
		"escaped space":         {tree{"CODEOWNERS": gitHub}, "x/my dir/a", "spaced", ""},
		"BOM, tabs and CRLF":    {tree{"docs/CODEOWNERS": "\ufeff*\t@a\r\n"}, "f", "a", ""},
		"Gitea's expressions":   {tree{".gitea/CODEOWNERS": ".*\\\\.yaml @a\n!docs/.* @b\nx @c\n"}, "x/y.yaml", "a,b", ""},

		"each of GitLab's sections":   {tree{".gitlab/CODEOWNERS": gitLab}, "x/db/a", "all,dba", ""},
		"owners of its own":           {tree{"CODEOWNERS": gitLab}, "x/db/own", "all,own", ""},
		"a section in two parts":      {tree{"docs/CODEOWNERS": gitLab}, "db/last", "all,last", ""},
		"excluded for good":           {tree{"CODEOWNERS": gitLab}, "a.lock", "", ""},
		"excluded from one section":   {tree{"CODEOWNERS": gitLab}, "db/a.lock", "dba", ""},
		"GitLab's path at any depth":  {tree{"CODEOWNERS": "a/b @x", ".gitlab-ci.yml": ""}, "in/a/b", "x", ""},
		"GitHub's path from the root": {tree{"CODEOWNERS": "a/b @x", ".gitlab-ci.yml": "", ".github/x": ""}, "in/a/b", "", ""},
	} {
		got := In(test.repo.fs()).Find(strings.Split(test.files, ","), "seed")
		if strings.Join(got.Reviewers, ",") != test.reviewers || strings.Join(got.Labels, ",") != test.labels || got.Problems != nil {
			t.Errorf("%s: got %+v, want reviewers %q and labels %q", name, got, test.reviewers, test.labels)
		}
	}
}

func TestABrokenFileIsNamedAndTheRestCount(t *testing.T) {
	got := In(tree{
		"OWNERS": "reviewers: [root]", "a/OWNERS": "reviewers:\n\t- x", "a/b/OWNERS": "filters: {'(': {}}",
		"OWNERS_ALIASES": strings.Repeat("#", maxFileSize+1), ".gitea/CODEOWNERS": "\n( @x",
	}.fs()).Find([]string{"a/b/c", "a/b/d"}, "")
	for _, want := range []string{"a/OWNERS: ", "line 2", "a/b/OWNERS: ", "larger than 3 MiB", ".gitea/CODEOWNERS:2: "} {
		if !strings.Contains(fmt.Sprint(got.Problems), want) {
			t.Errorf("%q is not in %v", want, got.Problems)
		}
	}
	if len(got.Problems) != 4 || !slices.Equal(got.Reviewers, []string{"root"}) {
		t.Errorf("got %+v", got)
	}
}

func TestTheChoiceIsStableAndSpread(t *testing.T) {
	repo, asked := tree{"OWNERS": "reviewers: [a, b, c, d, e, f]"}.fs(), map[string]bool{}
	for i := range 30 {
		seed := fmt.Sprint("component", i)
		first := In(repo).Find([]string{"f"}, seed).Reviewers
		if again := In(repo).Find([]string{"f"}, seed).Reviewers; len(first) != 2 || !slices.Equal(first, again) {
			t.Fatalf("%s: first %v, then %v", seed, first, again)
		}
		asked[first[0]], asked[first[1]] = true, true
	}
	if len(asked) != 6 {
		t.Errorf("only %v were ever asked", asked)
	}
}

func FuzzFind(f *testing.F) {
	f.Add("filters: {'.*': {reviewers: [team], labels: [x]}}", "aliases: {team: [a, b]}", "* @a", "a/b")
	f.Add("approvers: &a [*a]", "aliases: []", "/**/x\\ y?/ @o/t\n![ @b", "x y1/c")
	f.Fuzz(func(t *testing.T, owners, aliases, codeOwners, file string) {
		for _, place := range []string{"CODEOWNERS", ".gitlab/CODEOWNERS", ".gitea/CODEOWNERS"} {
			got := In(tree{"OWNERS": owners, "OWNERS_ALIASES": aliases, place: codeOwners}.fs()).Find([]string{file}, "")
			if len(got.Reviewers) > mostReviewers || slices.ContainsFunc(got.Reviewers, func(name string) bool {
				return name == "" || strings.ContainsAny(name, " \r\n@<`")
			}) {
				t.Errorf("the reviewers are %q", got.Reviewers)
			}
		}
	})
}
