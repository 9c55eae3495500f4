package tracker

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/registry/registrytest"
	"github.com/bumper/bumper/tracker/model"
)

func shopArchive(version string) string {
	return string(registrytest.Archive(map[string]string{"Chart.yaml": "name: shop\nversion: " + version + "\n"}))
}

// sentArchives answers with the archive of each version, or with something else in its place.
type sentArchives struct {
	model.Source
	instead map[string]string
}

func (s sentArchives) Archive(_ context.Context, _, version string) ([]byte, error) {
	if body, isReplaced := s.instead[version]; isReplaced {
		return []byte(body), nil
	}
	return []byte(shopArchive(version)), nil
}

func TestCommittedArchivesFollowAllAliases(t *testing.T) {
	for name, c := range map[string]struct {
		aliases, committed []string
		moves              [][2]string
		instead            map[string]string
		want               string
	}{
		"an ignored alias needs the old": {aliases: []string{"1.0.0", "1.0.0 # bumper: ignore"}, committed: []string{"1.0.0"}, want: "+1.1.0"},
		"a range needs the old":          {aliases: []string{"1.0.0", "1.0.x"}, committed: []string{"1.0.0"}, want: "+1.1.0"},
		"both aliases move":              {aliases: []string{"1.0.0", "1.0.0"}, committed: []string{"1.0.0"}, want: "-1.0.0 +1.1.0"},
		"the new is there":               {aliases: []string{"1.0.0", "1.1.0"}, committed: []string{"1.0.0", "1.1.0"}, want: "-1.0.0"},
		"one takes the other's place": {
			aliases: []string{"1.0.0", "1.1.0"}, committed: []string{"1.0.0", "1.1.0"},
			moves: [][2]string{{"1.0.0", "1.1.0"}, {"1.1.0", "1.2.0"}}, want: "-1.0.0 +1.2.0",
		},
		"two meet": {
			aliases: []string{"1.0.0", "1.1.0"}, committed: []string{"1.0.0", "1.1.0"},
			moves: [][2]string{{"1.0.0", "1.2.0"}, {"1.1.0", "1.2.0"}}, want: "-1.0.0 -1.1.0 +1.2.0",
		},
		"a web page":     {aliases: []string{"1.0.0"}, committed: []string{"1.0.0"}, instead: map[string]string{"1.1.0": "<html>"}, want: "unfinished"},
		"an empty reply": {aliases: []string{"1.0.0"}, committed: []string{"1.0.0"}, instead: map[string]string{"1.1.0": ""}, want: "unfinished"},
	} {
		t.Run(name, func(t *testing.T) {
			tree := files{"Chart.yaml": "name: site\ndependencies:\n"}
			for i, version := range c.aliases {
				tree["Chart.yaml"] += fmt.Sprintf("- name: shop\n  alias: shop%d\n  repository: https://charts.example\n  version: %s\n", i, version)
			}
			for _, version := range c.committed {
				tree["charts/shop-"+version+".tgz"] = shopArchive(version)
			}
			options, served := catalog{}.serve(t)
			served.Push(shop, shopAt("1.0.0", "", ""), shopAt("1.1.0", "", ""), shopAt("1.2.0", "", ""))
			options.Downloads = options.Sources[manifests.Image].(*registry.Client).Downloads()
			options.Sources[manifests.Chart] = sentArchives{options.Sources[manifests.Chart], c.instead}
			if c.moves == nil {
				c.moves = [][2]string{{"1.0.0", "1.1.0"}}
			}
			expect(t, archivesAfter(t, mustScan(t, tree, options), c.moves), c.want)
		})
	}
}

// archivesAfter lists the versions whose archives some moves add and remove.
func archivesAfter(t *testing.T, plan *Plan, moves [][2]string) string {
	t.Helper()
	var bumps []model.Bump
	for _, move := range moves {
		set, err := plan.Set(t.Context(), "shop", move[1], move[0], nil)
		if err != nil {
			t.Fatal(err)
		}
		bumps = append(bumps, set...)
	}
	changes, err := plan.Finish(t.Context(), bumps)
	if err != nil {
		t.Fatal(err)
	}
	rewritten, err := plan.Rewrite(changes...)
	if err != nil {
		t.Fatal(err)
	}
	var words []string
	for _, file := range rewritten {
		if version, isArchive := strings.CutPrefix(strings.TrimSuffix(file.Path, ".tgz"), "charts/shop-"); isArchive {
			words = append(words, map[bool]string{true: "-", false: "+"}[file.Removed]+version)
		}
	}
	if len(changes[0].Unfinished) > 0 {
		words = append(words, "unfinished")
	}
	return strings.Join(words, " ")
}
