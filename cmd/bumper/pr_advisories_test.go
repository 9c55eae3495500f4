//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bumper/bumper/registry/registrytest"
)

// withAdvisory makes example.com/coredns/coredns vulnerable below 1.0.1.
func withAdvisory(s *scene) []string {
	const record = `{"id": "GO-1", "aliases": ["CVE-2000-0001"], "summary": "Ask @someone,\n/approve <b>", "affected": [{
		"package": {"ecosystem": "Go", "name": "github.com/coredns/coredns"},
		"ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}, {"fixed": "1.0.1"}]}]}]}`
	name := filepath.Join(s.home, "GO-1.json")
	if err := os.WriteFile(name, []byte(record), 0o600); err != nil {
		s.t.Fatal(err)
	}
	return []string{"--advisories", name}
}

func TestPRSendsAFixAtOnceAndKeepsItAPatch(t *testing.T) {
	files := cluster("components: [{match: coredns, schedule: '0 0 29 2 *'}]\npullRequests: {limit: 1}", "db")
	files["dns.yaml"] = pod("coredns/coredns:1.0.0")
	onBoth(t, files, func(s *scene) {
		s.publish("db:1.0.1", "coredns/coredns:1.0.0")
		advisories := withAdvisory(s)
		s.sync("opened db:1.0.1", advisories...)
		s.registry.Push("example.com/coredns/coredns", registrytest.Tag{Name: "1.0.1", Created: time.Now()})
		s.sync("unchanged db:1.0.1, opened coredns:1.0.1", advisories...)
		fix := s.pull(2)
		s.contains(fmt.Sprint(fix.Labels, fix.Body), "security", "CVE-2000-0001", "did not wait")
		for _, live := range []string{"@someone", "\n/approve", ", /approve <b>"} {
			if strings.Contains(fix.Body, live) {
				t.Errorf("%q is live in:\n%s", live, fix.Body)
			}
		}

		s.publish("coredns/coredns:1.0.1", "coredns/coredns:1.1.0")
		s.sync("updated coredns:1.0.1, unchanged db:1.0.1", advisories...)
		// Nor does a night on which the source fails make a minor of it.
		s.idle("left coredns:1.0.1, unchanged db:1.0.1")
	})
}

func TestPRLabelsAnOpenBumpWhenItsAdvisoryComesOut(t *testing.T) {
	s := onStandIn(t, map[string]string{"dns.yaml": pod("coredns/coredns:1.0.0")})
	s.publish("coredns/coredns:1.0.1")
	s.sync("opened coredns:1.0.1")
	s.sync("updated coredns:1.0.1", withAdvisory(s)...)
	s.contains(fmt.Sprint(s.pull(1).Labels, s.pull(1).Body), "security", "CVE-2000-0001")

	s.Commit("main", "Hold", map[string]string{".bumper.yaml": "holds: [{component: coredns, tag: 1.0.1}]"})
	s.publish("coredns/coredns:1.1.0")
	s.sync("updated coredns:1.1.0")
}

func TestPRTurnsAnOpenMinorIntoTheFixOrSaysWhyNot(t *testing.T) {
	s := onStandIn(t, map[string]string{"dns.yaml": pod("coredns/coredns:1.0.0")})
	s.publish("coredns/coredns:1.0.1", "coredns/coredns:1.1.0")
	s.sync("opened coredns:1.1.0")
	s.contains(fmt.Sprint(s.idle("left coredns:1.1.0", append(withAdvisory(s), "--level", "patch")...).Warnings), "1.0.1 fixes CVE-2000-0001, but waits")
	s.sync("updated coredns:1.0.1", withAdvisory(s)...)
}
