package config

import (
	"errors"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
	"time"
	"unicode/utf16"

	"github.com/bumper/bumper/manifests/version"
)

func treeWith(text string) fstest.MapFS { return fstest.MapFS{FileName: {Data: []byte(text)}} }

func mustLoad(t *testing.T, text string) *Config {
	t.Helper()
	config, err := Load(treeWith(text))
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func TestDefaults(t *testing.T) {
	for _, tree := range []fstest.MapFS{{}, treeWith(""), treeWith("# nothing yet\n"), treeWith("---\n"), treeWith("level:\nminAge:\npullRequests:\nholds:\n")} {
		config, err := Load(tree)
		if err != nil || config.Level != version.Minor || config.MinAge.String() != "3d" || config.PullRequests.Limit != 10 {
			t.Errorf("got %+v, %v", config, err)
		}
	}
}

func TestAsPeopleSaveIt(t *testing.T) {
	const clean = "kubernetes: \"1.30\"\nlevel: patch\nminAge: 2w\nexclude: [docs]\nmoves: true\nholds:\n  - {component: a, tag: \"1.10\", until: 2027-01-31}\n"
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{
		"clean":            clean,
		"CRLF and BOM":     byteOrderMark + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":           string(wide),
		"empty documents":  "---\n---\n" + clean + "---\n",
		"no final newline": strings.TrimSpace(clean),
		"no quotes":        strings.ReplaceAll(clean, `"`, ""),
		"other spellings":  strings.NewReplacer("patch", "Patch", "2w", "14 days", `"1.30"`, "v1.30.2", "[docs]", "./docs/", "true", "yes", "-01-", "-1-").Replace(clean),
		"JSON":             `{"kubernetes": 1.30, "level": "patch", "minAge": "336h", "exclude": ["docs"], "moves": true, "holds": [{"component": "a", "tag": 1.10, "until": "2027-01-31"}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			got := mustLoad(t, text)
			hold := Hold{Component: "a", Tag: "1.10", Until: Date{time.Date(2027, 1, 31, 0, 0, 0, 0, time.UTC)}}
			if got.Kubernetes.String() != "1.30" || got.Level != version.Patch || got.MinAge.String() != "14d" || !got.Moves ||
				!got.Exclude.Covers("docs/a/b.yaml") || got.Exclude.Covers("docs2/b.yaml") || got.Holds[0] != hold {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestErrorsNameLineAndRemedy(t *testing.T) {
	for text, want := range map[string]string{
		"level: minor\nminage: 3d":                          `:2: unknown key "minage": the nearest valid key is "minAge"`,
		"components:\n  - match: a\n    holdd:\n      x: 1": `:3: unknown key "holdd"`,
		"components:\n  - match: a\n    constrain: <2":      `:3: unknown key "constrain": the nearest valid key is "constraint"`,
		"promote: {}":      `:1: unknown key "promote": it belongs in an entry of components`,
		"autoMerge: patch": `it belongs in an entry of components or under pullRequests`,
		"components:\n  - {match: a, moves: true}":                             `it belongs at the top level`,
		"components:\n  - {match: a, cooldown: 3d}":                            `"cooldown": docs/configuration.md lists the keys`,
		"components:\n  - {match: a, autoMerge: never}":                        `:2: autoMerge: "never" is not a level: use none`,
		"components:\n  - {match: a, schedule: weekly}":                        `:2: schedule: "weekly" is not a time`,
		"components:\n  - {match: a, schedule: 0 0 30 2 *}":                    `is not a time`,
		"components:\n  - {match: a, schedule: '@every 1h'}":                   `is not a time`,
		"components:\n  - {match: a, schedule: TZ=UTC}":                        `is not a time`,
		"components:\n  - {match: a, promote: {after: 2d}}":                    `:2: promote needs the key "order"`,
		"components:\n  - {match: a, promote: {order: [a, a]}}":                `:2: an entry of components needs two or more parts`,
		"components:\n  - {match: a, split: {a: a}, promote: {order: [a, b]}}": `"b", which is no part of its split`,
		"components:\n  - level: patch":                                        `:2: an entry of components needs the key "match"`,
		"components:\n  -":                                                     `:2: an entry of components is empty`,
		"components:\n  etcd: {}":                                              ":2: components takes a list",
		"components:\n  - etcd":                                                ":2: an entry of components takes keys with values",
		"components:\n  - {match: a, step: patch}":                             `:2: step cannot be "patch": use one of minor, major`,
		"components:\n  - {match: a, movedTo: b/c:1}":                          ":2: movedTo cannot be",
		"components:\n  - {match: a, tagPattern: '('}":                         ":2: tagPattern: error parsing regexp",
		"components:\n  - {match: '[a'}":                                       `:2: match: "[a" is not a glob`,
		"\nlevel: biggest":                                                     `:2: level: "biggest" is not a level`,
		"level: [patch]":                                                       ":1: level takes a single value",
		"minAge: 3":                                                            `:1: minAge: "3" is not an age`,
		"minAge: -3d":                                                          `:1: minAge: "-3d" is not an age`,
		"minAge: 999999w":                                                      ":1: minAge: \"999999w\" is more than",
		"constraint: newest":                                                   `:1: constraint: "newest" is not a version range`,
		"constraint: >=2":                                                      "quote a value that begins with * or >",
		"kubernetes: 1":                                                        `:1: kubernetes: "1" is not a minor version`,
		"version: 2":                                                           ":1: version cannot be \"2\"",
		"moves: sometimes":                                                     ":1: moves takes true or false",
		`exclude: docs\old`:                                                    "separate folders with /",
		"holds:\n  - {component: a, until: 1/2/2027}":                          `:2: until: "1/2/2027" is not a date`,
		"pullRequests:\n  limit: -1":                                           ":2: limit takes a whole number",
		"pullRequests:\n  title: {{ .Name }}":                                  "put it in quotes",
		"pullRequests:\n  author: bot":                                         "write Name <address>",
		"pullRequests:\n\tlimit: 1":                                            ":2: found character that cannot start any token",
		"level: patch\nlevel: major":                                           `:2: mapping key "level" already defined`,
		"level: patch\n---\nmoves: true":                                       ":2: a second document",
		"- level: patch":                                                       ":1: the file takes keys with values",
		"a: &a [*a]":                                                           "contains itself",
		strings.Repeat("#", maxSize+1):                                         "larger than the limit",
	} {
		_, err := Load(treeWith(text))
		if _, ok := errors.AsType[*Error](err); !ok || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), FileName) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestRunawayAliasesAreRefused(t *testing.T) {
	text := "labels: &a [" + strings.Repeat("x,", 2000) + "x]\n"
	for _, pair := range []string{"b: &b [*a", "c: &c [*b", "d: [*c"} {
		text += pair + strings.Repeat(","+pair[len(pair)-2:], 2000) + "]\n"
	}
	if _, err := Load(treeWith(text)); err == nil || !strings.Contains(err.Error(), "excessive aliasing") {
		t.Errorf("got %v", err)
	}
}

func TestFilesThatAreNotRead(t *testing.T) {
	for want, tree := range map[string]fstest.MapFS{
		"rename the file":        {".bumper.yml": {}},
		"links are not followed": {FileName: {Mode: fs.ModeSymlink, Data: []byte("other")}, "other": {}},
	} {
		if _, err := Load(tree); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(builtinFile)
	f.Add([]byte("holds: []\r\ncomponents:\n- &a {match: x, movedTo: x.io/*}\n- {<<: *a, split: {a: b}}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		config, err := parse(data)
		if err != nil {
			return
		}
		config.Rule("image", []string{"x"}, []string{"x.io/x"}, version.Parse("1"))
		if added, err := addHold(data, Hold{Component: "fuzz"}); err == nil {
			if after, err := parse(added); err != nil || len(after.Components) != len(config.Components) {
				t.Fatalf("the hold damages the file: %v\n%s", err, added)
			}
		}
	})
}

func TestReleaseNotesMayBeOnGitLab(t *testing.T) {
	for repository, valid := range map[string]bool{
		"etcd-io/etcd": true, "gitlab.com/group/project": true, "gitlab.com/group/sub/project": true, "git.example:8443/group/project": true,
		"group/sub/project": false, "gitlab.com/project": false, "gitlab.com/group/../project": false,
	} {
		if _, err := parse([]byte("components: [{match: a, releaseNotes: {repository: '" + repository + "'}}]")); (err == nil) != valid {
			t.Errorf("%s: %v", repository, err)
		}
	}
}
