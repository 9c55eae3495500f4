package inventory_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/manifests/inventory"
)

// repeat writes each file once for each number below count, with the number for § and the
// next for ¶. What is written to one name adds up.
func repeat(tree fstest.MapFS, count int, files map[string]string) fstest.MapFS {
	for i := range count {
		fill := strings.NewReplacer("§", fmt.Sprint(i), "¶", fmt.Sprint(i+1)).Replace
		for name, text := range files {
			if tree[fill(name)] == nil {
				tree[fill(name)] = &fstest.MapFile{}
			}
			tree[fill(name)].Data = append(tree[fill(name)].Data, fill(text)...)
		}
	}
	return tree
}

func movesOfAll(inv *inventory.Inventory, to string) (moves []inventory.Move) {
	byImage := map[string]int{}
	for _, pin := range inv.Pins {
		image := pin.Upstream + ":" + pin.Tag
		if _, known := byImage[image]; !known {
			byImage[image], moves = len(moves), append(moves, inventory.Move{Tag: to})
		}
		moves[byImage[image]].Pins = append(moves[byImage[image]].Pins, pin)
	}
	return moves
}

// Among many components of one version, each is asked only about the files that may concern it.
func TestAMoveIsTheSameAmongManyOfItsVersion(t *testing.T) {
	for _, s := range scenarios(t) {
		for command := range strings.Lines(string(s.archive.Comment)) {
			args := strings.Fields(command)
			if len(args) < 4 || args[0] != "move" {
				continue
			}
			inv := scan(t, repeat(s.tree(asIs), 20, map[string]string{"zz/§/pod.yaml": "image: quay.io/zz/zz§:" + args[2] + "\n"}))
			moves := []inventory.Move{moveOf(inv, strings.Split(args[1], ","), args[2], args[3])}
			moves[0].Digests[moves[0].Pins[0].Upstream] = newDigest
			for _, other := range movesOfAll(inv, args[3]) {
				if strings.HasPrefix(other.Pins[0].Upstream, "quay.io/zz/") {
					moves = append(moves, other)
				}
			}
			if diff := cmp.Diff(fmt.Sprintf("%+v", trace(t, inv, moves[0])[0]), fmt.Sprintf("%+v", trace(t, inv, moves...)[0])); diff != "" {
				t.Errorf("%s: %s(-alone +among others):\n%s", s.path, command, diff)
			}
		}
	}
}

func TestHistoryReachesAnUnrelatedFileAmongManyOfOneVersion(t *testing.T) {
	tree := repeat(fstest.MapFS{"conf/limits.conf": {Data: []byte("level 1.1.0\n")}}, 20, map[string]string{"apps/§/pod.yaml": "image: quay.io/acme/service§:1.1.0\n"})
	commit := &history.Commit{ID: "abc", Paths: []string{"apps/7/pod.yaml", "conf/limits.conf"}}
	read := func(_ context.Context, query history.Query) (history.Log, error) {
		log := history.Log{Files: map[string][]history.Revision{}}
		for _, file := range query.Files {
			if now := tree[file].Data; slices.Contains(commit.Paths, file) {
				log.Files[file] = []history.Revision{{Commit: commit, Diff: history.Compare([]byte(strings.ReplaceAll(string(now), "1.1.0", "1.0.0")), now)}}
			}
		}
		return log, nil
	}
	inv := scan(t, tree)
	moves, finishing := movesOfAll(inv, "1.2.0"), &inventory.Finishing{History: read}
	for i := range moves {
		moves[i].Finish = finishing
	}
	var editors []string
	for _, change := range trace(t, inv, moves...) {
		for _, edit := range change.Edits {
			if edit.File == "conf/limits.conf" {
				editors = append(editors, change.Pins[0].Upstream)
			}
		}
	}
	if diff := cmp.Diff([]string{"quay.io/acme/service7"}, editors); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// growing are trees that have a pin for each repetition of their files.
var growing = map[string]struct{ once, each map[string]string }{
	"one version": {each: map[string]string{"apps/§/deploy.yaml": "kind: Pod\nmetadata:\n  name: service§\nspec:\n  containers:\n  - image: ghcr.io/team§/service§:1.0.0\n" +
		"    env:\n    - name: SERVICE§_VERSION\n      value: 1.0.0\n---\nkind: Service\nmetadata:\n  name: service§\n  labels:\n    version: 1.0.0\n"}},
	"one bare number":           {each: map[string]string{"apps/§/deploy.yaml": "kind: Pod\nmetadata:\n  name: service§\nspec:\n  priority: 1\n  containers:\n  - image: ghcr.io/team§/service§:v1\n"}},
	"one version in one file":   {each: map[string]string{"all.yaml": "service§x:\n  image: ghcr.io/team§/service§x:1.0.0\n  protocol: 1.0.0\n  serviceVersion: 1.0.0\n"}},
	"one version in one script": {each: map[string]string{"run.sh": "docker run ghcr.io/team§/service§x:1.0.0\necho service§x is at 1.0.0\n"}},
	"one version in one bundle": {each: map[string]string{"all.yaml": "---\nkind: Pod\nmetadata:\n  name: service§x\n  labels:\n    version: 1.0.0\nspec:\n  containers:\n" +
		"  - image: ghcr.io/team§/service§x:1.0.0\n    args: [--protocol=1.0.0]\n"}},
	"release lines":             {each: map[string]string{"apps/§/deploy.yaml": "image: ghcr.io/acme/shop:1.§.0\nshopVersion: 1.§.0\n"}},
	"release lines in one file": {each: map[string]string{"all.yaml": "tenant§:\n  image: ghcr.io/acme/shop:§.1.0\n  note: shop §.1.0\n"}},
	"one image": {each: map[string]string{"apps/§/deploy.yaml": "kind: Pod\nmetadata:\n  name: shop-§-1.0.0\nspec:\n  containers:\n  - image: ghcr.io/acme/shop:1.0.0\n",
		"apps/§/README.md": "It is at 1.0.0.\n", "run/§.sh": "echo 1.0.0\n"}},
	"one file": {each: map[string]string{"all.yaml": "---\nkind: Pod\nmetadata:\n  name: tenant§\n  labels:\n    version: 1.0.0\nspec:\n  containers:\n  - image: ghcr.io/acme/shop:1.0.0\n"}},
	"Go package": {each: map[string]string{
		"images/version§.go": "package images\n\nconst tag§x = \"1.§.0\"\n",
		"images/image§.go":   "package images\n\nvar image§ = \"ghcr.io/acme/svc§:\" + tag§x\n",
	}},
	"Go file": {once: map[string]string{"images.go": "package images\n"}, each: map[string]string{
		"images.go": "func f§() string {\n\ttag := \"1.§.0\"\n\treturn \"ghcr.io/acme/svc§:\" + tag\n}\n",
	}},
	"Ansible role": {each: map[string]string{
		"roles/r/defaults/main.yml":     "svc§_version: 1.§.0\nsvc§_image: \"{{ registry }}/svc§:{{ svc§_version }}\"\n",
		"roles/r/templates/svc§.yml.j2": "image: \"{{ svc§_image }}\"\n",
	}, once: map[string]string{"roles/r/defaults/main.yml": "registry: ghcr.io/acme\n"}},
	"Ansible roles": {each: map[string]string{
		"roles/r§/defaults/main.yml":    "registry: ghcr.io/acme\nsvc§_version: 1.§.0\n",
		"roles/r§/templates/app.yml.j2": "image: \"{{ registry }}/svc§:{{ svc§_version }}\"\n",
	}},
	"Terraform module": {each: map[string]string{
		"main/variable§.tf": "variable \"svc§_version\" {\n  default = \"1.§.0\"\n}\n",
		"main/svc§.tf":      "resource \"docker_container\" \"svc§\" {\n  image = \"ghcr.io/acme/svc§:${var.svc§_version}\"\n}\n",
	}},
	"Terraform inputs": {each: map[string]string{
		"main.tf":   "module \"m§\" {\n  source = \"./m\"\n  svc§_version = \"1.§.0\"\n}\n",
		"m/main.tf": "resource \"docker_container\" \"svc§\" {\n  image = \"ghcr.io/acme/svc§:${var.svc§_version}\"\n}\n",
	}},
	"Dockerfiles": {each: map[string]string{
		"Dockerfile.svc§": "ARG SVC§_VERSION\nFROM ghcr.io/acme/svc§:${SVC§_VERSION}\n",
		"Makefile":        "svc§:\n\tdocker build --build-arg SVC§_VERSION=1.§.0 .\n",
	}},
	"build arguments": {once: map[string]string{"compose.yaml": "services:\n"}, each: map[string]string{
		"svc§/Dockerfile": "ARG VERSION\nFROM ghcr.io/acme/svc§:${VERSION}\n",
		"compose.yaml":    "  svc§:\n    build:\n      context: svc§\n      args:\n        VERSION: 1.§.0\n",
	}},
	"addresses in prose": {each: map[string]string{
		"docs/§.md":                  "See https://github.com/team§/svc§x and https://github.com/team§/shared-tool.\n",
		"roles/r§/defaults/main.yml": "svc§x_version: 1.§.1\nshared_version: 2.§.1\n",
	}},
	"script": {each: map[string]string{"run.sh": "TAG=1.§.0\ndocker run ghcr.io/acme/svc§:$TAG\n"}},
	"chain": {once: map[string]string{"Makefile": "LINK_0 = ghcr.io\n"}, each: map[string]string{
		"Makefile": "LINK_¶ = $(LINK_§)\nSVC§_IMAGE = $(LINK_¶)/acme/svc§:1.§.0\nOWN§_IMAGE = ghcr.io/acme/svc§:1.§.0\n",
	}},
	"workflow": {once: map[string]string{"ci.yaml": "jobs:\n"}, each: map[string]string{
		"ci.yaml": "  job§:\n    env:\n      VERSION: 1.§.0\n    steps:\n    - run: docker run ghcr.io/acme/svc§:$VERSION\n",
	}},
	"one variable": {once: map[string]string{"vars.yml": "shop_version: 1.0.0\n"}, each: map[string]string{"t/§.yml.j2": "image: ghcr.io/acme/shop:{{ shop_version }}\n",
		"s/§.sh": "docker run ghcr.io/acme/shop:$SHOP_VERSION\n"}},
	"chart": {once: map[string]string{"c/Chart.yaml": "name: c\nversion: 0.1.0\n"}, each: map[string]string{
		"c/values.yaml":         "svc§:\n  image:\n    repository: ghcr.io/acme/svc§\n    tag: 1.§.0\n",
		"c/templates/svc§.yaml": "image: {{ .Values.svc§.image.repository }}:{{ .Values.svc§.image.tag }}\n",
	}},
	"overlays": {each: map[string]string{
		"base/§/pod.yaml":           "kind: Pod\nmetadata:\n  name: svc§\nspec:\n  containers:\n  - image: ghcr.io/acme/svc§:1.§.0\n",
		"base/§/kustomization.yaml": "resources:\n- pod.yaml\n",
		"prod/§/kustomization.yaml": "resources:\n- ../../base/§\nimages:\n- name: ghcr.io/acme/svc§\n  newTag: 1.§.1\n",
	}},
	"downloads": {each: map[string]string{
		"get.sh": "SVC§_VERSION=v1.§.0\ncurl -O https://github.com/acme/svc§/releases/download/${SVC§_VERSION}/app.tgz\n",
	}},
}

// BenchmarkGrowth should take about ten times as long for the larger size of each tree.
func BenchmarkGrowth(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(growing)) {
		for _, size := range []int{300, 3000} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				root := b.TempDir()
				if err := os.CopyFS(root, repeat(repeat(fstest.MapFS{}, 1, growing[name].once), size, growing[name].each)); err != nil {
					b.Fatal(err)
				}
				for b.Loop() {
					inv, err := inventory.Scan(b.Context(), os.DirFS(root), inventory.Options{})
					if err != nil || len(inv.Pins) < size {
						b.Fatalf("found %d pins: %v", len(inv.Pins), err)
					}
					if _, err := inv.Rewrite(trace(b, inv, movesOfAll(inv, "v2.0.0")...)...); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func TestAFolderOfManyImagesAtOneVersionTiesNoLineToOne(t *testing.T) {
	for count, want := range map[int]int{3: 3, 20: 1} {
		inv := scan(t, repeat(fstest.MapFS{}, count, map[string]string{"apps/§.yaml": "image: quay.io/acme/service§x:1.17.3\nprotocol: 1.17.3\n"}))
		if got := trace(t, inv, movesOfAll(inv, "1.18.0")[0])[0].Mentions; len(got) != want {
			t.Errorf("among %d: got %d mentions, want %d", count, len(got), want)
		}
	}
}

func TestInAFileOfManyImagesAtOneVersionALineFollowsTheOneThatItNames(t *testing.T) {
	inv := scan(t, repeat(fstest.MapFS{}, 150, map[string]string{
		"all.yaml": "---\nkind: Pod\nmetadata:\n  name: app§x\n  labels:\n    version: 1.17.3\n" + strings.Repeat("#\n", 20) + "spec:\n  containers:\n  - image: quay.io/acme/service§x:1.17.3\n",
		"run.sh":   "echo https://service§x.example/service§x/1.17.3/notes\n",
	}))
	for _, change := range trace(t, inv, movesOfAll(inv, "1.18.0")...) {
		if len(change.Edits) != 3 {
			t.Fatalf("%s has the edits %+v, and not its pin, its label and its URL", change.Pins[0].Upstream, change.Edits)
		}
	}
}
