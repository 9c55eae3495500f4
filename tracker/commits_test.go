package tracker

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/model"
)

// gitTags is a repository whose commits are one letter, repeated. A nil one is rate-limited.
type gitTags map[string]string

func (g gitTags) Tags(context.Context, string) ([]string, error) {
	if g == nil {
		return nil, registry.ErrRateLimited
	}
	return slices.Sorted(maps.Keys(g)), nil
}

func (g gitTags) Digest(_ context.Context, _, tag string) (string, error) {
	if g[tag] == "" {
		return "", registry.ErrNotFound
	}
	return strings.Repeat(g[tag], 40), nil
}

func (g gitTags) Inspect(ctx context.Context, repository, reference string) (registry.Image, error) {
	if len(reference) == 40 {
		return registry.Image{Digest: reference}, nil
	}
	commit, err := g.Digest(ctx, repository, reference)
	return registry.Image{Digest: commit}, err
}

func (g gitTags) options() Options {
	return Options{Now: now, Sources: map[manifests.Kind]model.Source{manifests.Action: g}}
}

// withCommits writes out <a> and the like as commits.
func withCommits(text string) string {
	for _, letter := range strings.Split("abcdef", "") {
		text = strings.ReplaceAll(text, "<"+letter+">", strings.Repeat(letter, 40))
	}
	return text
}

func workflow(steps string) files {
	return files{".github/workflows/ci.yml": withCommits("jobs:\n  build:\n    steps:\n" + strings.ReplaceAll(steps, "@", "    - uses: shop/lint@") + "\n")}
}

var lintTags = gitTags{"v1.0.0": "a", "v1.0.1": "b", "v1": "b", "v2.0.0": "c", "v2": "c", "v2.1.0": "d", "v2.2.0": "e", "bundle-v9.0.0": "f"}

func TestTheCommitTellsTheVersion(t *testing.T) {
	for name, test := range map[string]struct{ before, after, warning string }{
		"a true comment":              {"@<a> # v1.0.0", "@<b> # v1.0.1", ""},
		"a comment that lags":         {"@<c> # v1.0.0", "@<e> # v2.2.0", "the comment says shop/lint v1.0.0, but the commit is v2.0.0"},
		"and nothing newer":           {"@<e> # v1.0.0", "@<e> # v1.0.0", "but the commit is v2.2.0"},
		"a comment that is ahead":     {"@<a> # v1.7.0", "@<b> # v1.0.1", "but the commit is v1.0.0"},
		"no v":                        {"@<a> # 1.0.0", "@<b> # 1.0.1", ""},
		"no comment":                  {"@<a>", "@<b>", ""},
		"a comment above":             {"    # lint v1.0.0, as v1.0.0-rc failed\n@<a>", "    # lint v1.0.1, as v1.0.0-rc failed\n@<b>", ""},
		"free text":                   {"@<a> # at 1.0.0; v2.0.0 is too slow", "@<b> # at 1.0.1; v2.0.0 is too slow", ""},
		"a floating tag":              {"@<a> # v1", "@<b> # v1", ""},
		"a floating tag that lags":    {"@<d> # v2", "@<e> # v2.2.0", ""},
		"no release":                  {"@<f> # v1.0.0", "@<f> # v1.0.0", "but the commit is no tag at all"},
		"one comment for two commits": {"@<a> # v1.0.0\n@<d> # v1.0.0\n@v1.0.0", "@<b> # v1.0.1\n@<e> # v2.2.0\n@v1.0.1", "ci.yml:5: the comment"},
	} {
		t.Run(name, func(t *testing.T) {
			tree := workflow(test.before)
			plan := mustCheck(t, tree, lintTags.options())
			expect(t, applied(t, tree, plan, plan.Bumps()), workflow(test.after))
			expect(t, len(plan.Warnings) > 0, test.warning != "")
			expectText(t, plan.Warnings, test.warning)
		})
	}
}

func TestAFrozenHookGoesByItsCommit(t *testing.T) {
	hooks := func(rev string) files {
		return files{".pre-commit-config.yaml": withCommits("repos:\r\n  - repo: https://git.example.com/shop/lint.git\r\n    rev: " + rev + "\r\n")}
	}
	tree := hooks("<d>  # frozen: v1.0.0")
	options := lintTags.options()
	options.Only = []string{"lint"}
	plan := mustCheck(t, tree, options)
	expect(t, applied(t, tree, plan, plan.Bumps()), hooks("<e>  # frozen: v2.2.0"))
}

func TestACommitIsUnknownWithoutTheTags(t *testing.T) {
	for _, step := range []string{"@<a> # v1.0.0", "@<a>"} {
		plan := mustCheck(t, workflow(step), gitTags(nil).options())
		expect(t, plan.Components[0].Status, model.Failed)
	}
}
