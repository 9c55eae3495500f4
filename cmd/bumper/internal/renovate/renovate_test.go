package renovate

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/config"
)

// readsPods gives the manager of Kubernetes manifests its files, since it has none by default.
const readsPods = `kubernetes: {managerFilePatterns: ["**/pod.yaml"]}, `

type files map[string]string

func pod(images ...string) string {
	return "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - image: " + strings.Join(images, "\n  - image: ") + "\n"
}

func treeWith(more files) fstest.MapFS {
	all, tree := files{
		"prod/pod.yaml":            pod("postgres:16.1", "ghcr.io/acme/shop:1.2.3", "ghcr.io/acme/young:0.1.0"),
		"dev/pod.yaml":             pod("ghcr.io/acme/tool:1.0.0", "ghcr.io/other/sealed:1.0.0@sha256:"+strings.Repeat("a", 64)),
		"Dockerfile":               "FROM ghcr.io/other/base:3.1.0\n",
		"app/Chart.yaml":           "apiVersion: v2\nname: app\nversion: 1.0.0\ndependencies:\n- {name: cache, version: 2.0.0, repository: 'https://charts.example'}\n",
		".github/workflows/a.yaml": "on: push\njobs:\n  a:\n    steps:\n    - uses: actions/checkout@v4.1.0\n",
	}, fstest.MapFS{}
	maps.Copy(all, more)
	for name, text := range all {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return tree
}

// imported loads what is written as any other command would, and scans with it.
func imported(t *testing.T, more files) (*Result, *tracker.Plan) {
	t.Helper()
	tree := treeWith(more)
	result, err := Import(t.Context(), Repository{Files: tree, Folder: ".", Name: "acme/cluster", Branch: "main"})
	if err != nil || result == nil {
		t.Fatalf("got %v, %v", result, err)
	}
	tree[config.FileName] = &fstest.MapFile{Data: []byte(result.Text)}
	loaded, err := config.Load(tree)
	if err != nil {
		t.Fatalf("%v in\n%s", err, result.Text)
	}
	plan, err := tracker.Scan(t.Context(), tree, tracker.Options{Config: loaded})
	if err != nil {
		t.Fatal(err)
	}
	return result, plan
}

// valueIn reads "NAME.KEY". A name with a slash is of an image that the tree does not have yet.
func valueIn(plan *tracker.Plan, question string) string {
	dot := strings.LastIndex(question, ".")
	name, key := question[:dot], question[dot+1:]
	r := plan.Config.Rule(manifests.Image, nil, []string{name}, version.Parse("1.0.0"))
	if i := slices.IndexFunc(plan.Components, func(c model.Component) bool { return path.Base(c.Upstreams[0]) == name }); i >= 0 {
		r = plan.Components[i].Rule
	} else if !strings.Contains(name, "/") {
		return "absent"
	}
	pulls := plan.Config.PullRequests
	return fmt.Sprint(map[string]any{
		"ignore": r.Ignore, "level": r.Level, "autoMerge": r.AutoMerge.Or(pulls.AutoMerge), "minAge": r.MinAge, "constraint": r.Constraint, "tagPattern": r.TagPattern.Regexp,
		"group": r.Group, "schedule": r.Schedule, "pinDigests": r.PinDigests, "labels": slices.Concat(pulls.Labels, r.Labels), "reviewers": slices.Concat(pulls.Reviewers, r.Reviewers),
	}[key])
}

func TestPolicy(t *testing.T) {
	rules := func(list string) string { return "packageRules: [" + list + "]" }
	for name, test := range map[string]struct{ config, want, notes string }{
		"nothing":                     {"", "shop.level=major; shop.autoMerge=; shop.minAge=3d; shop.ignore=false", ""},
		"top level":                   {`minimumReleaseAge: "1 week", pinDigests: true, labels: "deps", reviewers: ["team:ops"]`, "shop.minAge=7d; shop.pinDigests=true; shop.labels=[deps]; shop.reviewers=[acme/ops]", ""},
		"all off":                     {`enabled: false, ` + rules(`{matchPackageNames: ["postgres"], enabled: true}`), "postgres.ignore=true; a.io/new.ignore=true", ""},
		"only one":                    {rules(`{matchPackageNames: ["*"], enabled: false}, {matchDepNames: ["postgres"], enabled: true}`), "postgres.ignore=false; shop.ignore=true; a.io/new.ignore=true", ""},
		"ignoreDeps":                  {`ignoreDeps: ["cache", "shop", "a.io/new"]`, "cache.ignore=true; shop.ignore=false; a.io/new.ignore=true", ""},
		"range":                       {rules(`{matchPackageNames: ["postgres"], allowedVersions: "<17"}`), "postgres.constraint=<17; shop.constraint=", ""},
		"pattern":                     {rules(`{matchPackageNames: ["actions/checkout"], allowedVersions: "/^V4/i"}`), "checkout.tagPattern=(?i)^V4", ""},
		"negated pattern":             {`automerge: true, ` + rules(`{matchPackageNames: ["postgres"], allowedVersions: "!/^17/"}`), "postgres.tagPattern=<nil>; postgres.autoMerge=; shop.autoMerge=major", "hold packageRules[0].allowedVersions"},
		"glob":                        {rules(`{matchPackageNames: ["ghcr.io/ACME/**"], groupName: "ours"}`), "shop.group=ours; base.group=", ""},
		"held glob":                   {rules(`{matchPackageNames: ["ghcr.io/ACME/**"], allowedVersions: "<3"}`), "shop.constraint=<3; ghcr.io/acme/new.constraint=<3; base.constraint=", ""},
		"held glob, but for one":      {rules(`{matchPackageNames: ["ghcr.io/acme/*"], enabled: false}, {matchDepNames: ["ghcr.io/acme/shop"], enabled: true}`), "shop.ignore=false; tool.ignore=true; ghcr.io/acme/new.ignore=true", ""},
		"grant by another spelling":   {rules(`{matchPackageNames: ["docker.io/library/postgres"], automerge: true}`), "postgres.autoMerge=", ""},
		"all but one":                 {rules(`{matchPackageNames: ["!postgres"], enabled: false}`), "postgres.ignore=false; shop.ignore=true; a.io/new.ignore=true", "changed packageRules[0]"},
		"denial that ends":            {`automerge: true, ` + rules(`{matchCurrentVersion: "<1.0.0", automerge: false}`), "shop.autoMerge=major; young.autoMerge=", ""},
		"hold in between":             {`automerge: true, ` + rules(`{matchDepNames: ["postgres"], matchCurrentVersion: ">=18 <19", enabled: false}`), "postgres.ignore=false; postgres.autoMerge=; shop.autoMerge=major", "hold packageRules[0]"},
		"grant after a doubtful hold": {rules(`{matchSourceUrls: ["x"], allowedVersions: "<2"}, {matchDepNames: ["postgres"], automerge: true}`), "postgres.autoMerge=", "hold packageRules[0]"},
		"unheard-of option":           {`automerge: true, mode: "silent"`, "shop.autoMerge=", "hold mode"},
		"unheard-of preset":           {`automerge: true, extends: ["schedule:never"]`, "shop.autoMerge=", "hold extends[schedule:never]"},
		"own versioning":              {`automerge: true, ` + rules(`{matchDepNames: ["postgres"], versioning: "loose"}`), "postgres.autoMerge=; shop.autoMerge=major", "changed packageRules[0].versioning"},
		"security only":               {`extends: ["security:only-security-updates"]`, "shop.ignore=true", ""},
		"two schedules":               {`automerge: true, schedule: "on monday", major: {schedule: "on friday"}`, "shop.autoMerge=", "hold schedule, hold major.schedule, changed major.schedule"},
		"negation":                    {rules(`{matchPackageNames: ["/acme/", "!/shop/"], automerge: true}`), "tool.autoMerge=major; shop.autoMerge=; ghcr.io/acme/new.autoMerge=", ""},
		"older names":                 {rules(`{matchPackagePrefixes: ["ghcr.io/ac"], excludePackagePatterns: ["shop"], enabled: false}`), "tool.ignore=true; shop.ignore=false", "changed packageRules[0]"},
		"no majors":                   {`major: {enabled: false}, ` + rules(`{matchDatasources: ["helm"], matchUpdateTypes: ["minor", "major"], enabled: false}`), "shop.level=minor; cache.level=patch", ""},
		"a gap in levels":             {rules(`{matchPackageNames: ["postgres"], matchUpdateTypes: ["minor"], enabled: false}`), "postgres.level=patch", "changed packageRules[0]"},
		"no digests":                  {`digest: {enabled: false}`, "sealed.ignore=false", "hold digest"},
		"approval":                    {`major: {dependencyDashboardApproval: true}`, "shop.level=minor", "changed major.dependencyDashboardApproval"},
		"steps add up":                {`patch: {automerge: true}, ` + rules(`{matchDepNames: ["cache"], matchUpdateTypes: ["minor"], automerge: true}`), "cache.autoMerge=minor; shop.autoMerge=patch; sealed.autoMerge=", ""},
		"minor alone":                 {`minor: {automerge: true}`, "shop.autoMerge=", ""},
		"the later wins":              {`automerge: true, ` + rules(`{matchPackageNames: ["postgres"], automerge: false}`), "postgres.autoMerge=; shop.autoMerge=major; a.io/new.autoMerge=", ""},
		"short names":                 {rules(`{matchPackageNames: ["post*"], automerge: true}`), "postgres.autoMerge=major; a.io/b/postfix.autoMerge=", ""},
		"denied by pattern":           {`automerge: true, ` + rules(`{matchPackageNames: ["/gres/"], automerge: false}`), "shop.autoMerge=major; postgres.autoMerge=", ""},
		"grant in doubt":              {rules(`{matchJsonata: ["x"], automerge: true}`), "shop.autoMerge=; a.io/new.autoMerge=", "lost packageRules[0]"},
		"grant by a preset":           {rules(`{extends: ["packages:linters"], automerge: true}`), "shop.autoMerge=", "lost packageRules[0]"},
		"denial in doubt":             {`automerge: true, ` + rules(`{matchSourceUrls: ["x"], automerge: false}`), "shop.autoMerge=", "lost packageRules[0]"},
		"hold in doubt":               {`automerge: true, ` + rules(`{matchPackageNames: ["/^(?!a)/"], enabled: false}`), "shop.ignore=false; shop.autoMerge=", "hold packageRules[0]"},
		"named in doubt":              {rules(`{matchPackageNames: ["postgres"], matchDepTypes: ["final"], enabled: false}`), "postgres.ignore=true; shop.ignore=false", ""},
		"language packages":           {`npm: {automerge: true}, ` + rules(`{matchDepTypes: ["devDependencies"], automerge: true}, {matchDatasources: ["go"], enabled: false}`), "shop.autoMerge=; shop.ignore=false", "unused npm, unused packageRules[0], unused packageRules[1]"},
		"stable only":                 {`extends: [":automergeStableNonMajor"]`, "shop.autoMerge=minor; young.autoMerge=", "lost extends[:automergeStableNonMajor]"},
		"grant that ends":             {rules(`{matchCurrentVersion: "<2", automerge: true}`), "shop.autoMerge=", ""},
		"hold that begins":            {rules(`{matchCurrentVersion: ">=20", enabled: false}`), "shop.ignore=false", "hold packageRules[0]"},
		"by the clock":                {`automerge: true, automergeSchedule: ["before 4am"]`, "shop.autoMerge=", "changed automergeSchedule"},
		"unread preset":               {`extends: ["github>acme/policy"], automerge: true, ` + rules(`{matchDepNames: ["cache"], automerge: true}`), "shop.autoMerge=; cache.autoMerge=", "hold extends[github>acme/policy]"},
		"files off":                   {rules(`{matchFileNames: ["dev/**"], enabled: false}`), "tool.ignore=absent; shop.ignore=false", ""},
		"files trusted":               {rules(`{matchFileNames: ["dev/**"], automerge: true}`), "tool.autoMerge=major; shop.autoMerge=", ""},
		"part of a path":              {`ignorePaths: ["ev/po"]`, "tool.ignore=absent; shop.ignore=false", ""},
		"includePaths":                {`includePaths: ["dev/**"]`, "tool.ignore=false; shop.ignore=absent", "changed includePaths"},
		"enabledManagers":             {`enabledManagers: ["dockerfile"], automerge: true`, "base.autoMerge=major; shop.ignore=true; checkout.ignore=true; a.io/new.autoMerge=", "changed enabledManagers"},
		"a manager's block":           {`"github-actions": {automerge: true}, dockerfile: {enabled: false}`, "checkout.autoMerge=major; shop.autoMerge=; base.ignore=true", ""},
		"branches":                    {`baseBranches: ["dev"], ` + rules(`{matchBaseBranches: ["dev"], automerge: true}, {matchBaseBranches: ["main"], groupName: "g"}`), "shop.autoMerge=; shop.group=g", "hold baseBranches, lost packageRules[0]"},
		"schedule":                    {`extends: ["schedule:weekends", ":timezone(Europe/Berlin)"]`, "shop.schedule=CRON_TZ=Europe/Berlin * * * * 0,6", ""},
		"odd schedule":                {`schedule: "every 2 weeks", automerge: true`, "shop.schedule=; shop.autoMerge=", "hold schedule"},
		"labels by step":              {`labels: ["{{manager}}"], major: {addLabels: ["big"]}`, `shop.labels=[{{if eq .Level "major"}}big{{end}}]`, "lost labels"},
		"harmless option":             {`rebaseWhen: "never", hostRules: [{password: "hush"}]`, "shop.ignore=false", "lost hostRules, lost rebaseWhen"},
	} {
		t.Run(name, func(t *testing.T) {
			result, plan := imported(t, files{"renovate.json": "{" + readsPods + test.config + "}"})
			for pair := range strings.SplitSeq(test.want, "; ") {
				if question, want, _ := strings.Cut(pair, "="); valueIn(plan, question) != want {
					t.Errorf("%s is %q, want %q, with\n%s", question, valueIn(plan, question), want, result.Text)
				}
			}
			notes := slices.DeleteFunc(result.Notes, func(n Note) bool { return strings.HasPrefix(n.Reason, "it is granted by name") })
			if got := strings.Join(lists.Map(notes, func(n Note) string { return string(n.Effect) + " " + n.Place }), ", "); got != test.notes {
				t.Errorf("got the notes %q, want %q: %v", got, test.notes, result.Notes)
			}
			if strings.Contains(result.Text, "NOT HELD") != strings.Contains(test.notes, "hold ") {
				t.Errorf("the file and the notes differ on holds:\n%s", result.Text)
			}
		})
	}
}

func TestTheStrictestPinDecides(t *testing.T) {
	_, plan := imported(t, files{"dev/more.yaml": pod("ghcr.io/acme/shop:1.2.3", "postgres:16.1"), "renovate.json": `{packageRules: [
		{matchFileNames: ["dev/**"], automerge: true, allowedVersions: ">0.5"}, {matchFileNames: ["prod/**"], allowedVersions: "<9"}]}`})
	if got := valueIn(plan, "shop.autoMerge") + valueIn(plan, "shop.constraint"); got != "<9, >0.5" {
		t.Errorf("got %q", got)
	}
}

// pinned is a file with one pin of "it", for the tests of what Renovate reads and what it calls that.
type pinned struct{ file, text string }

const (
	deployment = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - image: r.io/it:1.0.0\n"
	onGitHub   = "module \"a\" {\n  source = \"git::https://github.com/acme/it.git//sub?ref=v1.0.0\"\n}\n"
	argoChart  = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec:\n  source:\n    repoURL: https://c.example\n    chart: it\n    targetRevision: 1.0.0\n"
	fluxValues = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nspec:\n  values:\n    image:\n      repository: r.io/it\n      tag: 1.0.0\n"
	annotated  = "# renovate: datasource=docker depName=r.io/it\nIT_VERSION = 1.0.0\n"
)

func TestOnlyWhatRenovateReadsIsMerged(t *testing.T) {
	const custom = `customManagers: [{managerFilePatterns: ["Makefile"], matchStrings: ["datasource=(?<datasource>\\S+) depName=(?<depName>\\S+)\\s\\w+ = (?<currentValue>\\S+)"]}]`
	for name, test := range map[string]struct {
		pinned
		config   string
		isMerged bool
	}{
		"manifest without patterns": {pinned{"a/x.yaml", deployment}, "", false},
		"outside the patterns":      {pinned{"a/x.yaml", deployment}, `kubernetes: {managerFilePatterns: ["/^b\\//"]}`, false},
		"within the patterns":       {pinned{"a/x.yaml", deployment}, `kubernetes: {managerFilePatterns: ["a/**"]}`, true},
		"within older patterns":     {pinned{"a/x.yaml", deployment}, `kubernetes: {fileMatch: ["^a/"]}`, true},
		"another's patterns":        {pinned{"a/x.yaml", deployment}, `flux: {managerFilePatterns: ["a/**"]}`, false},
		"its manager is off":        {pinned{"a/x.yaml", deployment}, `enabledManagers: ["flux", "tekton"], kubernetes: {fileMatch: ["^a/"]}`, false},
		"Argo CD without patterns":  {pinned{"x.yaml", argoChart}, "", false},
		"Argo CD":                   {pinned{"x.yaml", argoChart}, `argocd: {fileMatch: ["x"]}`, true},
		"Flux without patterns":     {pinned{"x.yaml", fluxValues}, "", false},
		"Flux":                      {pinned{"x.yaml", fluxValues}, `flux: {fileMatch: ["x"]}`, true},
		"FROM":                      {pinned{"a/Dockerfile", "ARG V=1.0.0\r\nFROM r.io/it:${V}\r\n"}, "", true},
		"command in a Dockerfile":   {pinned{"a/Dockerfile", "FROM scratch\nRUN docker pull r.io/it:1.0.0\n"}, "", false},
		"download in a Dockerfile":  {pinned{"a/Dockerfile", "FROM scratch\nADD https://github.com/acme/it/releases/download/v1.0.0/it /\n"}, "", false},
		"Compose":                   {pinned{"compose.yaml", "services:\n  a:\n    image: 'r.io/it:1.0.0' # ours\n"}, "", true},
		"variable in Compose":       {pinned{"compose.yaml", "services:\n  a:\n    image: r.io/it:${TAG:-1.0.0}\n"}, "", false},
		"values":                    {pinned{"a/values.yaml", "db:\n  image:\n    tag: 1.0.0\n    repository: r.io/it\n"}, "", true},
		"values with other keys":    {pinned{"a/values.yaml", "image:\n  name: r.io/it\n  tag: 1.0.0\n"}, "", false},
		"values of one environment": {pinned{"a/values-prod.yaml", "image:\n  repository: r.io/it\n  tag: 1.0.0\n"}, "", false},
		"kustomize":                 {pinned{"kustomization.yaml", "images:\n- name: r.io/it\n  newTag: 1.0.0\n"}, "", true},
		"kustomize's remote base":   {pinned{"kustomization.yaml", "resources:\n- https://github.com/acme/it//a?ref=v1.0.0\n"}, "", true},
		"download in kustomize":     {pinned{"kustomization.yaml", "resources:\n- https://github.com/acme/it/releases/download/v1.0.0/a.yaml\n"}, "", false},
		"command in a workflow":     {pinned{".github/workflows/b.yaml", "jobs:\n  a:\n    steps:\n    - run: docker run r.io/it:1.0.0\n"}, "", false},
		"service in a workflow":     {pinned{".github/workflows/b.yaml", "jobs:\n  a:\n    services:\n      b:\n        image: r.io/it:1.0.0\n"}, "", true},
		"GitLab's job":              {pinned{".gitlab-ci.yml", "test:\n  image: r.io/it:1.0.0\n"}, "", true},
		"module":                    {pinned{"main.tf", onGitHub}, "", true},
		"helm_release":              {pinned{"main.tf", "resource \"helm_release\" \"a\" {\n  repository = \"https://c.example\"\n  chart = \"it\"\n  version = \"1.0.0\"\n}\n"}, "", true},
		"script":                    {pinned{"run.sh", "docker run r.io/it:1.0.0\n"}, "", false},
		"comment that nobody reads": {pinned{"Makefile", annotated}, "", false},
		"comment with its manager":  {pinned{"Makefile", annotated}, custom, true},
	} {
		t.Run(name, func(t *testing.T) {
			result, plan := imported(t, files{test.file: test.text, "renovate.json": "{automerge: true, " + test.config + "}"})
			if got := valueIn(plan, "it.autoMerge"); got != map[bool]string{true: "major"}[test.isMerged] || valueIn(plan, "it.ignore") != "false" {
				t.Errorf("got %q with\n%s", got, result.Text)
			}
			if isNamed := strings.Contains(fmt.Sprint(result.Notes), "/it"); isNamed == test.isMerged {
				t.Errorf("got the notes %v", result.Notes)
			}
		})
	}
}

func TestOnePinThatIsNotReadEndsAutoMerge(t *testing.T) {
	_, plan := imported(t, files{"run.sh": "docker run ghcr.io/other/base:2.0.0\n", "renovate.json": `{automerge: true}`})
	if got := valueIn(plan, "base.autoMerge") + "," + valueIn(plan, "cache.autoMerge"); got != ",major" {
		t.Errorf("got %q", got)
	}
}

func TestHoldsUseRenovatesNames(t *testing.T) {
	compose := func(image string) pinned {
		return pinned{"compose.yaml", "services:\n  a:\n    image: " + image + ":1.0.0\n"}
	}
	registryModule := pinned{"main.tf", "module \"a\" {\n  source  = \"acme/it/aws//modules/a\"\n  version = \"1.0.0\"\n}\n"}
	for matcher, at := range map[string]pinned{
		`matchDepNames: ["github.com/acme/it"]`:              {"main.tf", onGitHub},
		`matchPackageNames: ["acme/it"]`:                     {"main.tf", onGitHub},
		`matchDatasources: ["github-tags"]`:                  {"main.tf", onGitHub},
		`matchPackageNames: ["https://git.example/acme/it"]`: {"main.tf", strings.Replace(onGitHub, "github.com", "git.example", 1)},
		`matchDepNames: ["acme/it/aws"]`:                     registryModule,
		`matchDatasources: ["terraform-module"]`:             registryModule,
		`matchDepNames: ["index.docker.io/library/it"]`:      compose("index.docker.io/library/it"),
		`matchDepNames: ["it"]`:                              compose("library/it"),
		`matchDepNames: ["golang"]`:                          {".tool-versions", "golang 1.22.0\n"},
		`matchDatasources: ["golang-version"]`:               {".tool-versions", "golang 1.22.0\n"},
		`matchManagers: ["argocd"]`:                          {"x.yaml", argoChart},
		`matchManagers: ["custom.regex"]`:                    {"Makefile", annotated},
		`matchDepNames: ["ours"]`: {"x.yaml", "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata:\n  name: ours\n" +
			"spec:\n  url: https://github.com/acme/it\n  ref:\n    tag: v1.0.0\n"},
	} {
		t.Run(matcher, func(t *testing.T) {
			result, plan := imported(t, files{at.file: at.text, "renovate.json": "{packageRules: [{enabled: false, " + matcher + "}]}"})
			i := slices.IndexFunc(plan.Components, func(c model.Component) bool { return c.Pins[0].File == at.file })
			if i < 0 || !plan.Components[i].Rule.Ignore || !slices.Contains(result.Ignored, plan.Components[i].Name) || valueIn(plan, "shop.ignore") != "false" {
				t.Errorf("it ignores %v, with\n%s", result.Ignored, result.Text)
			}
		})
	}
}

func TestRecommendedKeepsToLongTermReleases(t *testing.T) {
	_, plan := imported(t, files{"a/Dockerfile": "FROM eclipse-temurin:21.0.1\nFROM node:22.1.0\n", "renovate.json": `{extends: ["config:recommended"], automerge: true}`})
	if got := valueIn(plan, "eclipse-temurin.tagPattern") + " " + valueIn(plan, "node.autoMerge"); got != `^(8|11|17|21|25)\b minor` {
		t.Errorf("got %q", got)
	}
}

func TestAHoldMayUseTheNameInAComment(t *testing.T) {
	_, plan := imported(t, files{"Makefile": "# renovate: datasource=docker depName=worker packageName=ghcr.io/acme/job\nJOB = 1.0.0\n", "renovate.json": `{ignoreDeps: ["worker"]}`})
	if got := valueIn(plan, "job.ignore"); got != "true" {
		t.Errorf("got %q", got)
	}
}

func TestFilesAndPresets(t *testing.T) {
	const group = `{groupName: "g"}`
	extends := func(name string) string { return `{extends: ["` + name + `"]}` }
	for name, tree := range map[string]files{
		"first found":  {".github/renovate.json5": group, ".renovaterc": `{groupName: "later"}`},
		"package.json": {"package.json": `{"renovate": {"groupName": "g"}}`},
		"as saved":     {".renovaterc.json": "\ufeff/* a */ {\r\n\tgroupName: 'g', description: 'a\\\r\nb', // c\r\n} // d"},
		"path":         {"renovate.json": extends("github>Acme/cluster//.renovate/a.json5"), ".renovate/a.json5": group},
		"name":         {"renovate.json": extends("local>acme/cluster:a"), "a.json": group},
		"default":      {"renovate.json": extends("acme/cluster"), "default.json": group},
		"relative":     {"renovate.json": extends("local>acme/cluster//r/a"), "r/a.json": extends("./b"), "r/b.json": extends("/c"), "c.json": group},
		"argument":     {"renovate.json": extends("local>acme/cluster:a(x, g)"), "a.json": `{groupName: "{{arg1}}"}`},
		"overridden":   {"renovate.json": `{extends: ["acme/cluster:a", "acme/cluster:a"], groupName: "g"}`, "a.json": `{groupName: "a"}`},
		"ignored":      {"renovate.json": `{extends: ["group:all"], ignorePresets: ["group:all"], groupName: "g"}`},
	} {
		t.Run(name, func(t *testing.T) {
			if result, plan := imported(t, tree); valueIn(plan, "shop.group") != "g" || len(result.Notes) > 0 {
				t.Errorf("got %v and\n%s", result.Notes, result.Text)
			}
		})
	}
}

func TestEachKnownPresetLoads(t *testing.T) {
	var known knowledge
	if err := decode(knownFile, &known); err != nil || len(known.Presets) == 0 {
		t.Fatal(err)
	}
	for name := range known.Presets {
		result, _ := imported(t, files{"renovate.json": `{extends: ["` + name + `(UTC, b)"]}`})
		for _, note := range result.Notes {
			if strings.HasPrefix(note.Reason, "bumper does not know") {
				t.Errorf("%s states what is not read", name)
			}
		}
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  a: 1\n  b: 2}":                   "renovate.json:3: invalid character 'b'",
		"":                                     "holds one JSON5 object",
		strings.Repeat("[", maxBrackets+1):     "past the limit of 100,000 objects and lists",
		"[]":                                   "holds one JSON5 object",
		`{packageRules: [{automerge: "yes"}]}`: "renovate.json: packageRules[0].automerge has a value of the wrong type",
		`{packageRules: {}}`:                   "packageRules has a value of the wrong type",
		`{extends: ["acme/cluster:loop"]}`:     "makes a cycle: renovate.json → loop.json → renovate.json",
		`{extends: ["acme/cluster:gone"]}`:     "names gone.json, which is not there",
		`{extends: ["acme/cluster//../out.json"]}`: "which is not there",
	} {
		tree := treeWith(files{"renovate.json": text, "loop.json": `{extends: ["acme/cluster:renovate"]}`})
		_, err := Import(t.Context(), Repository{Files: tree, Folder: ".", Name: "acme/cluster"})
		if _, isFault := errors.AsType[*config.Error](err); !isFault || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestCustomManagers(t *testing.T) {
	const lines = `matchStrings: ["use (?<depName>(\\w+/)+\\w+) at (?<currentValue>\\S+)"], `
	for name, test := range map[string]struct{ manager, pins, note string }{
		"one entry each": {lines + `datasourceTemplate: "github-releases"`, "github.com/a/one 1.0.0, github.com/a/two 2.0.0", ""},
		"templates":      {lines + `datasourceTemplate: "{{#if source}}{{source}}{{else}}docker{{/if}}", packageNameTemplate: "r.io/{{{depName}}}"`, "r.io/a/one 1.0.0, r.io/a/two 2.0.0", ""},
		"chart":          {`matchStrings: ["one at (?<currentValue>\\S+)"], depNameTemplate: "one", datasourceTemplate: "helm", registryUrlTemplate: "https://c.example/"`, "https://c.example/one 1.0.0", ""},
		"prefix":         {lines + `datasourceTemplate: "github-tags", extractVersionTemplate: "^cli/v(?<version>.*)$"`, "github.com/a/one cli/1.0.0, github.com/a/two cli/2.0.0", ""},
		"another forge":  {lines + `datasourceTemplate: "gitea-tags", registryUrlTemplate: "https://g.example"`, "g.example/a/one 1.0.0, g.example/a/two 2.0.0", ""},
		"seen anyway":    {`matchStrings: ["image: (?<depName>[^:]+):(?<currentValue>[\\d.]+)"], datasourceTemplate: "docker"`, "", ""},
		"other source":   {lines + `datasourceTemplate: "pypi"`, "", "2 of its 2 versions, as at tools.list:1"},
		"no match":       {`matchStrings: ["never (?<currentValue>.)"]`, "", "matches nothing"},
		"look-ahead":     {`matchStrings: ["(?=a)"]`, "", "Go's syntax"},
	} {
		t.Run(name, func(t *testing.T) {
			result, plan := imported(t, files{
				"tools.list":    "use a/one at 1.0.0\nuse a/two at 2.0.0\n",
				"renovate.json": `{customManagers: [{customType: "regex", managerFilePatterns: ["/list$/", "prod/*"], ` + test.manager + `}]}`,
			})
			var pins []string
			for _, pin := range plan.Pins {
				if pin.File == "tools.list" {
					pins = append(pins, pin.Upstream+" "+pin.TagPrefix+pin.Tag)
				}
			}
			notes := strings.Join(lists.Map(result.Notes, Note.String), "")
			if got := strings.Join(pins, ", "); got != test.pins || len(plan.Config.Pins) != len(pins) || !strings.Contains(notes, test.note) || (notes == "") != (test.note == "") {
				t.Errorf("got the pins %q, the notes %q and\n%s", got, notes, result.Text)
			}
		})
	}
}

func TestSchedules(t *testing.T) {
	for phrase, want := range map[string]string{
		"at any time": always, "Before 6am on Monday": "* 0-5 * * mon", "every weekend": "* * * * 0,6", "on tuesday and saturday": "* * * * tue,sat",
		"after 10pm and before 5am every weekday": "* 0-4,22-23 * * 1-5", "after 12pm": "* 12-23 * * *", "before 3:00 am on the first day of the month": "* 0-2 1 * *",
		"* 1-3 * * 2": "* 1-3 * * 2", "0 3 * * *": "", "* * 1-7 * 1": "", "every 3 months": "", "before 5:30am": "", "after 25": "", "before 12am": "",
	} {
		if got := cronOf(phrase); got != want {
			t.Errorf("%s: got %q, want %q", phrase, got, want)
		}
	}
}
