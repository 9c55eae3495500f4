package tracker

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bumper/bumper/tracker/advisory"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
)

func TestWhichFixIsProposed(t *testing.T) {
	const dns, sidecar = "example.com/coredns/coredns", "example.com/coredns/sidecar"
	record := func(id, events string) string {
		return `{"id": "` + id + `", "affected": [{"package": {"ecosystem": "Go", "name": "github.com/coredns/coredns"}, "ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}, ` + events + `]}]}]}`
	}
	records := filepath.Join(t.TempDir(), "all.json")
	content := "[" + record("A", `{"fixed": "1.1.1"}, {"introduced": "1.2.0"}, {"fixed": "1.2.1"}`) + "," + record("B", `{"fixed": "1.1.3"}`) + "]"
	if err := os.WriteFile(records, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ name, pin, tags, config, partner, want string }{
		{name: "a patch before a minor", pin: "1.1.0", tags: "1.1.1 1.1.3 1.1.4 1.2.1", want: "1.1.4 [A B]"},
		{name: "the named fix before a young later one", pin: "1.1.0", tags: "1.1.1 1.1.3!new 1.1.4!new 1.2.1", want: "1.1.3 [A B]"},
		{name: "a part of the fix if the whole fails a gate", pin: "1.1.0", tags: "1.1.1 1.1.3!amd64 1.2.1", want: "1.1.1 [A]"},
		{name: "a minor if the patches are held", pin: "1.1.0", tags: "1.1.1 1.1.3 1.2.1", config: "holds: [{component: coredns, tag: 1.1.3}]", want: "1.2.1 [A B]"},
		{name: "not a newer line that still has the flaw", pin: "1.0.0", tags: "1.0.1 1.1.3 1.2.0", want: "1.1.3 [A B]"},
		{name: "an ordinary step if the level allows no fix", pin: "1.0.0", tags: "1.0.1 1.1.3", config: "level: patch", want: "1.0.1 []"},
		{name: "the usual step once it is fixed", pin: "1.1.3", tags: "1.1.4 1.2.1", want: "1.2.1 []"},
		{name: "the fix before a move", pin: "1.1.0", tags: "1.1.3", config: "moves: true\ncomponents: [{match: " + dns + ", movedTo: example.com/new/coredns/coredns}]", want: "1.1.3 [A B]"},
		{
			name: "a partner goes to the fix too", pin: "1.1.0", tags: "1.1.3!new 1.2.1", partner: "1.1.0-slim 1.1.3-slim!new 1.2.1-slim",
			config: "components: [{match: [coredns, sidecar], lockstep: true}]", want: "1.1.3 [A B] 1.1.3-slim []",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			images := []string{dns + ":" + c.pin}
			if c.partner != "" {
				images = append(images, sidecar+":"+strings.Fields(c.partner)[0])
			}
			options, _ := catalog{dns: c.pin + " " + c.tags, "example.com/new/coredns/coredns": c.pin, sidecar: c.partner}.serve(t)
			options.Advisories = advisory.AtPath(records)
			bumps := mustCheck(t, files{"pod.yaml": pod(images...)}.configured(c.config), options).Bumps()
			if got := strings.Join(lists.Map(bumps, func(b model.Bump) string { return fmt.Sprint(b.To, " ", model.NamesOf(b.Fixes)) }), " "); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
