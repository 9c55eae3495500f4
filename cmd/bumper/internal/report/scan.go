package report

import (
	"cmp"
	"io"
	"slices"
	"strconv"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/proposal/inert"
)

// Scan is the pins of a tree.
type Scan struct {
	Plan *tracker.Plan
	// All lists every row, however many there are.
	All bool
}

type scanJSON struct {
	Version   int             `json:"version"`
	Pins      []pinJSON       `json:"pins"`
	Following []followerJSON  `json:"following"`
	Skipped   []asideJSON     `json:"skipped"`
	Untracked []untrackedJSON `json:"untracked"`
	Problems  []problemJSON   `json:"problems"`
}

func (scan Scan) json(w io.Writer) error { return writeJSON(w, newScanJSON(scan.Plan)) }

func newScanJSON(plan *tracker.Plan) *scanJSON {
	owners := map[manifests.Pin]string{}
	for _, c := range plan.Components {
		for _, pin := range c.Pins {
			owners[pin] = c.Name
		}
	}
	pins := each(plan.Pins, func(pin manifests.Pin) pinJSON {
		converted := newPinJSON(pin)
		converted.Component, converted.FoundBy = owners[pin], pin.FoundBy
		return converted
	})
	following := each(plan.Followers(), func(f manifests.Follower) followerJSON { return followerJSON(f) })
	return &scanJSON{jsonVersion, pins, following, each(plan.Aside(), newAsideJSON), each(plan.Untracked, newUntrackedJSON), each(plan.Problems, newProblemJSON)}
}

func (scan Scan) text(s *term.Screen) {
	plan := scan.Plan
	if len(plan.Pins)+len(plan.Untracked)+len(plan.Aside()) == 0 {
		s.Line(term.Plain, "No pins found.")
		return
	}
	var rows [][]term.Cell
	for _, c := range plan.Components {
		if first := c.Representative(); first.Unresolved != "" || first.Skip != "" {
			continue
		}
		size := len(c.Pins)
		if scan.All {
			size = 1
		}
		for pins := range slices.Chunk(c.Pins, size) {
			rows = append(rows, []term.Cell{{Text: sourceOf(pins)}, {Text: pinVersion(pins[0])}, {Text: pinnedIn(pins), Style: term.Dim, Fit: term.Path}})
		}
	}
	if len(rows) > 0 {
		slices.SortStableFunc(rows, func(a, b []term.Cell) int { return cmp.Compare(a[0].Text, b[0].Text) })
		s.Table([]string{"NAME", "VERSION", "PINNED IN"}, rows)
		s.Blank()
	}
	var skipped []leftOut
	files := map[string]bool{}
	for _, pin := range plan.Pins {
		if files[pin.File] = true; pin.Unresolved == "" && pin.Skip != "" {
			skipped = append(skipped, leftOutPin(skippedState, pin, pin.Skip))
		}
	}
	for _, version := range plan.Aside() {
		skipped = append(skipped, leftOutSkip(model.Skip{Aside: version}))
	}
	if scan.All {
		for _, f := range plan.Followers() {
			skipped = append(skipped, leftOut{state: followingState, reason: "the version of " + familiar(f.Of), name: f.Version, place: Place(f.File, f.Line)})
		}
	}
	writeLeftOut(s, leftOutOf(plan, skipped), scan.All)
	s.Line(term.Bold, Count(len(plan.Pins), "pin")+" in "+Count(len(files), "file")+".")
}

// sourceOf names the first pin's upstream, and counts the others.
func sourceOf(pins []manifests.Pin) string {
	images := map[string]bool{}
	for _, pin := range pins {
		images[pin.Upstream] = true
	}
	if len(images) > 1 {
		return pinName(pins[0]) + " +" + strconv.Itoa(len(images)-1)
	}
	return pinName(pins[0])
}

func pinName(pin manifests.Pin) string {
	if pin.Kind == manifests.Image {
		return familiar(pin.Upstream)
	}
	if pin.Apart || pin.TagPrefix != "" {
		return pin.Upstream + " (" + pin.Name + ")"
	}
	return pin.Upstream + " (" + string(pin.Kind) + ")"
}

func pinVersion(pin manifests.Pin) string {
	switch {
	case pin.Digest == "":
		return cmp.Or(pin.Tag, "(untagged)")
	case pin.Tag == "":
		return model.ShortDigest(pin.Digest)
	}
	return pin.Tag + "@…"
}

// markdown writes the table of external dependencies that a release publishes.
// Test data and overridden pins are no part of it.
func (scan Scan) markdown(m *document) {
	plan := scan.Plan
	var rows [][]string
	for _, c := range plan.Components {
		if slices.ContainsFunc(c.Pins, func(pin manifests.Pin) bool { return pin.Unresolved == "" && !pin.Unused }) {
			rows = append(rows, []string{inert.Text(c.Name), code(cmp.Or(c.Current, pinVersion(c.Representative()))), string(c.Kind), code(c.Upstreams...)})
		}
	}
	m.table([]string{"Component", "Version", "Kind", "Source"}, rows)
	if len(rows) == 0 {
		m.paragraph("No components found.")
	}
	m.leftOut(slices.DeleteFunc(leftOutOf(plan, nil), func(entry leftOut) bool { return entry.state != unresolvedState && !scan.All }), plan.Problems, scan.All)
}
