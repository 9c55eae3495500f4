package page

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
)

func outdated(name string, releases, days int) model.Component {
	return model.Component{
		Name: name, Kind: manifests.Image, Current: "1.0", Status: model.Outdated, Behind: model.Behind{Releases: releases, Days: days},
		Updates: []model.Update{{Tag: "1.1", Level: version.Minor}}, Pins: []manifests.Pin{{File: name + ".yaml", Line: 7}},
	}
}

func render(t *testing.T, p Page) string {
	t.Helper()
	var page strings.Builder
	if err := p.Write(&page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func expect(t *testing.T, page string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(page, part) {
			t.Errorf("the page lacks %s", part)
		}
	}
}

func TestBarsAreToScaleAndLinksLeadToLines(t *testing.T) {
	page := render(t, Page{Files: "https://forge.example/o/r/blob/abc", Components: []model.Component{outdated("a #1?", 2, 0), outdated("b", 8, 30)}})
	expect(t, page, `width: 25.0%"></span>2<`, `width: 100.0%"></span>8<`, `width: 100.0%"></span>30<`, ">unknown<", "<b>2</b> outdated",
		`href="https://forge.example/o/r/blob/abc/a%20%231%3F.yaml#L7"`)
}

func TestTheChartIsShortAndTheTableWhole(t *testing.T) {
	var components []model.Component
	for i := range 40 {
		components = append(components, outdated(fmt.Sprint("c", i), i+1, 0))
	}
	page := render(t, Page{Components: components})
	expect(t, page, "15 of 40", `<th scope="row">c39</th>`, `data-key="c0"`)
	if bars := strings.Count(page, `class="bar"`); bars != chartRows {
		t.Errorf("the chart has %d bars", bars)
	}
}

func TestWhatIsUnknownIsSaid(t *testing.T) {
	expect(t, render(t, Page{}), "No components found.")
	expect(t, render(t, Page{
		Components: []model.Component{{Name: "a", Status: model.Failed, Reason: "access denied", Failure: &model.Failure{Cause: "access denied"}, Stranded: &model.Stranded{Homes: map[string]string{"old/a": "new/a"}}}},
		Problems:   []manifests.Problem{{File: "big.yaml", Err: errors.New("too large")}},
	}), "<b>1</b> failed", "access denied", "now at new/a", "big.yaml</code> too large")
}

func TestForeignTextStaysText(t *testing.T) {
	const text = `javascript:x"'><img src=//x.example>`
	c := outdated(text, 1, 1)
	c.Current, c.Reason, c.Upstreams, c.Updates[0].Tag = text, text, []string{text}, text
	page := render(t, Page{Repository: text, Components: []model.Component{c}})
	if found := regexp.MustCompile(`<img|x"|href="[^.]`).FindString(page); found != "" {
		t.Errorf("the page has %s", found)
	}
}

// driver stands beside the page, which it loads at a phone's width and clicks.
const driver = `<iframe src="/page" width="360" height="600"></iframe><script>
onload = () => {
  const page = frames[0].document, seen = [];
  const names = () => [...page.querySelectorAll("#components tbody th")].map((th) => th.dataset.key).join("");
  seen.push(names());
  for (const column of [2, 2, 0, 1]) {
    page.querySelectorAll("#components button")[column].click();
    seen.push(names());
  }
  seen.push(page.documentElement.scrollWidth <= 360 ? "fits" : "overflows");
  fetch("/result", { method: "POST", body: seen.join(" ") });
};
</script>`

func TestTheTableSortsInABrowser(t *testing.T) {
	browser, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on the PATH")
	}
	page := render(t, Page{Components: []model.Component{outdated("a", 9, 100), outdated("b", 10, 0), outdated("c", 2, 20), outdated("d", 1, 300)}})
	results := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if result, _ := io.ReadAll(r.Body); r.URL.Path == "/result" {
			results <- string(result)
		}
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, map[string]string{"/": driver, "/page": page}[r.URL.Path])
	}))
	defer server.Close()

	// Not t.TempDir, which fails the test if the browser's children still write there.
	profile, err := os.MkdirTemp("", "chromium")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(profile)
	t.Setenv("HOME", profile)
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir=" + profile, "--virtual-time-budget=5000", "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it will not start as root otherwise
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	output, err := exec.CommandContext(ctx, browser, append(args, server.URL)...).CombinedOutput()
	select {
	case got := <-results:
		if want := "bacd dacb cadb abcd bacd fits"; got != want {
			t.Errorf("the browser saw %q, want %q", got, want)
		}
	default:
		if os.Geteuid() != 0 && strings.Contains(string(output), "sandbox") {
			t.Skip("chromium cannot set up its sandbox here")
		}
		t.Fatalf("the browser reported nothing: %v\n%s", err, output)
	}
}
