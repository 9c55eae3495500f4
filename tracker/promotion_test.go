package tracker

import (
	"context"
	"fmt"
	"io/fs"
	"iter"
	"strconv"
	"strings"
	"testing"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/tracker/git"
)

func TestPromotion(t *testing.T) {
	const promote = "components:\n  - {match: app, split: {staging: staging, canary: canary, production: production}, promote: {order: [staging, canary, production], after: 2d}}\n"
	options, served := catalog{"a.io/app": "1.0.0 1.0.1 1.0.2 1.0.3 2.0.0", "a.io/other": "1.0.1"}.serve(t)
	// Any digests that the repository serves will do.
	digests := strings.NewReplacer("@A", "@"+served.Digest("a.io/app", "1.0.0"), "@B", "@"+served.Digest("a.io/app", "1.0.2"), "@C", "@"+served.Digest("a.io/app", "1.0.3"))
	for _, test := range []struct {
		name string
		// staging has each state and the days since, newest first.
		staging, production, config string
		want, says                  string
	}{
		{name: "long enough", staging: "1.0.1/5 1.0.0/30", want: "1.0.1", says: "staging has had app 1.0.1 since 2025-05-27, by commit c5"},
		{name: "other commits start no new stay", staging: "1.0.1/0 1.0.1/5 1.0.0/30", want: "1.0.1", says: "by commit c5"},
		{name: "too recent", staging: "1.0.1/1 1.0.0/30", says: "1.0.1 staging has had it for less than 2d 2025-06-02"},
		{name: "staging has gone on", staging: "1.0.2/0 1.0.1/5 1.0.0/30", want: "1.0.1", says: "from 2025-05-27 to 2025-06-01"},
		{name: "staging went on too soon", staging: "1.0.2/1 1.0.1/2 1.0.0/30"},
		{name: "rolled back", staging: "1.0.0/3 1.0.1/9 1.0.0/30"},
		{name: "rolled back, and then gone on", staging: "1.0.3/0 1.0.1/1 1.0.2/9 1.0.0/30"},
		{name: "taken again", staging: "1.0.2/0 1.0.1/1 1.0.2/9 1.0.0/30"},
		{name: "the rules still count", staging: "2.0.0/3 1.0.2/9 1.0.0/30", want: "1.0.2"},
		{name: "a hold", staging: "1.0.1/5 1.0.0/30", config: "holds: [{component: app, tag: 1.0.1}]"},
		{name: "staging's digest, not the registry's", staging: "1.0.1@B/5 1.0.0@A/30", production: "1.0.0@A", want: "1.0.1@B"},
		{name: "digests do not count for a part without them", staging: "1.0.1@C/1 1.0.1@B/2 1.0.0@A/30", want: "1.0.1"},
		{name: "a new digest of one tag", staging: "1.0.0@C/1 1.0.0@B/5 1.0.0@A/30", production: "1.0.0@A", want: "1.0.0@B"},
		{name: "a digest that was rolled back", staging: "1.0.0@B/1 1.0.0@C/5 1.0.0@B/6 1.0.0@A/30", production: "1.0.0@A"},
		{name: "no digest before staging", staging: "1.0.1@B/30", production: "1.0.1@B"},
		{name: "a tag that floats", staging: "latest@B/5 latest@A/30", production: "latest@A", want: "latest@B"},
	} {
		t.Run(test.name, func(t *testing.T) {
			file := func(state string) string {
				reference, days, _ := strings.Cut(state, "/")
				return pod("a.io/app:"+digests.Replace(reference), "a.io/other:1.0.1") + "# " + days + "\n"
			}
			states, options := strings.Fields(test.staging), options
			options.Paths = []string{"production"}
			options.Revisions = func(context.Context, []string) iter.Seq2[git.Revision, error] {
				return func(yield func(git.Revision, error) bool) {
					for _, state := range states {
						days, _ := strconv.Atoi(state[strings.Index(state, "/")+1:])
						tree := files{"staging/a.yaml": file(state)}.tree()
						read := func(name string) ([]byte, error) { return fs.ReadFile(tree, name) }
						if !yield(git.Revision{Commit: git.Commit{ID: fmt.Sprint("c", days)}, Time: now.AddDate(0, 0, -days), ReadFile: read}, nil) {
							return
						}
					}
				}
			}
			if test.production == "" {
				test.production = "1.0.0"
			}
			tree := files{"staging/a.yaml": file(states[0]), "production/a.yaml": file(test.production)}.configured(promote + test.config)
			plan := mustCheck(t, tree, options)
			c := plan.Components[0]
			if c.Status == model.Failed {
				t.Fatal(c.Reason)
			}
			if test.want == "" {
				test.want = test.production
			}
			expect(t, applied(t, tree, plan, c.Bumps)["production/a.yaml"], file(test.want))
			expectText(t, c, test.says)
		})
	}
}

func TestPromotionThatCannotBeKnownFails(t *testing.T) {
	options, _ := catalog{"a.io/app": "1.0.0 1.0.1"}.serve(t)
	options.Paths = []string{"b"}
	for config, want := range map[string]string{
		"components: [{match: app, split: {a: a, b: b}, promote: {order: [a, b]}}]":               "its promotion needs the history of a",
		"components: [{match: app, split: {a: a, b: b}}, {match: app, promote: {order: [x, b]}}]": `the part "x", which its split lacks`,
	} {
		c := mustCheck(t, files{"a/a.yaml": pod("a.io/app:1.0.1"), "b/a.yaml": pod("a.io/app:1.0.0")}.configured(config), options).Components[0]
		expect(t, c.Status, model.Failed)
		expectText(t, c.Reason, want)
	}
}
