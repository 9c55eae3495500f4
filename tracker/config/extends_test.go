package config

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
)

// loadAll takes the files of other repositories under the names that extends gives them.
func loadAll(files map[string]string) (*Config, error) {
	tree := fstest.MapFS{"link": {Mode: fs.ModeSymlink, Data: []byte("rules")}}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return LoadWith(tree, func(file Shared, _ int) ([]byte, error) { return fs.ReadFile(tree, file.String()) })
}

func TestExtendsOverridesKeyByKey(t *testing.T) {
	config, err := loadAll(map[string]string{
		FileName: "extends: ['us/ops/policy@v1:team.yaml', ./rules/local.yaml]\nminAge: 0\nlevel:\npullRequests: {autoMerge: none}\n" +
			"components:\n  - {match: db, level: minor}\nholds: [{component: own}]",
		"us/ops/policy@v1:team.yaml": "extends: base.yaml\nlevel: patch\nexclude: [b]\ncomponents:\n  - {match: db, labels: data, level: digest}",
		"us/ops/policy@v1:base.yaml": "level: major\nminAge: 9d\nexclude: [a]\npullRequests: {limit: 3, autoMerge: patch}\nholds: [{component: shared}]",
		"rules/local.yaml":           byteOrderMark + "extends: 'us/ops/policy:base.yaml@v1'\r\nmoves: true\r\n",
	})
	if err != nil {
		t.Fatal(err)
	}
	db := ruleOf(config, "a.io/db", "1.0")
	got := fmt.Sprintln(config.Level, config.MinAge, config.Moves, config.Exclude, config.PullRequests.Limit, config.PullRequests.AutoMerge == 0, db.Level, db.Labels)
	if want := "patch 0d true [b] 3 true minor [data]\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
	if holds := config.Holds; len(holds) != 2 || holds[0].File != "us/ops/policy@v1:base.yaml" || holds[1].File != "" {
		t.Errorf("the holds are %+v", holds)
	}
	got = fmt.Sprint(config.Origins(manifests.Image, nil, []string{"a.io/db"}, version.Parse("1.0")))
	if want := "map[.bumper.yaml:2:[minAge] .bumper.yaml:6:[level] us/ops/policy@v1:team.yaml:5:[labels]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRulesThatCannotBeReadAreAnError(t *testing.T) {
	files := map[string]string{"rules/a.yaml": "", "a.yaml": "extends: b.yaml", "b.yaml": "\nextends: a.yaml", "us/policy:bad.yaml": "\npostEdit: make", ".git/config": ""}
	for i := range maxDepth + 1 {
		files[fmt.Sprint(i)] = fmt.Sprint("extends: '", i+1, "'")
	}
	for entry, want := range map[string]string{
		"us/absent:a.yaml":   ".bumper.yaml:1: it cannot extend us/absent:a.yaml",
		"absent.yaml":        ".bumper.yaml:1: it cannot extend absent.yaml",
		"us/policy:bad.yaml": `us/policy:bad.yaml:2: unknown key "postEdit"`,
		"a.yaml":             "b.yaml:2: it cannot extend a.yaml: that makes a cycle",
		FileName:             "cycle",
		"0":                  "4:1: it cannot extend 5: extends may go 5 files deep",
		"../a.yaml":          "outside the folder",
		"link/a.yaml":        "links are not followed",
		"rules":              "not a regular file",
		".git/config":        "belongs to git",
		"policy:a.yaml":      "write PATH",
		"us/../x:a.yaml":     "write PATH",
		"us/policy@-x:a":     "write PATH",
		"https://a.io/b":     "write PATH",
	} {
		files[FileName] = "extends: ['" + entry + "']"
		_, err := loadAll(files)
		if _, ok := errors.AsType[*Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", entry, err, want)
		}
	}
}
