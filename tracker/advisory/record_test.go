package advisory

import "testing"

// FuzzRecord holds that any record can be judged, and that what it names as a fix is later and not affected.
func FuzzRecord(f *testing.F) {
	const start = `{"id":"GO-2025-1","aliases":["CVE-2025-1"],"affected":[{"package":{"name":"a.example/b/v2","ecosystem":"Go"},`
	f.Add(start+`"ranges":[{"type":"SEMVER","events":[{"introduced":"0"},{"fixed":"2.1.0"},{"introduced":"2.2.0"},{"last_affected":"2.3.0"}]}]}]}`, "2.0.1")
	f.Add(start+`"versions":["2.0.0"],"ecosystem_specific":{"custom_ranges":[{"type":"ECOSYSTEM","events":[{"introduced":"2.0.0"}]}]}}]}`, "2.0.0")
	f.Fuzz(func(t *testing.T, text, release string) {
		r, err := parseRecord([]byte(text))
		pinned := parseRelease(release)
		if err != nil || pinned == nil {
			return
		}
		if !identifier.MatchString(r.name()) {
			t.Errorf("its name is %q", r.name())
		}
		e := entry{r, r.spans}
		if e.judge(pinned) == unaffected {
			return
		}
		for _, fix := range e.fixes(pinned) {
			if !fix.GreaterThan(pinned) || e.judge(fix) != unaffected {
				t.Errorf("%s is no fix for %s", fix, pinned)
			}
		}
	})
}
