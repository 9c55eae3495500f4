package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
	"github.com/bumper/bumper/tracker"
)

// Count writes a number with its noun: "1 file", "2 files".
func Count(n int, noun string) string { return countOf(n, noun, noun+"s") }

func countOf(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// Place writes a position as editors read it. Line 0 is the whole file.
func Place(file string, line int) string {
	if line == 0 {
		return file
	}
	return file + ":" + strconv.Itoa(line)
}

// pinnedIn names the first pin and counts the others.
func pinnedIn(pins []manifests.Pin) string {
	if len(pins) == 0 {
		return ""
	}
	place := Place(pins[0].File, pins[0].Line)
	if len(pins) > 1 {
		place += " +" + strconv.Itoa(len(pins)-1)
	}
	return place
}

// familiar leaves out the part of a Docker Hub name that nobody writes.
func familiar(image string) string {
	if name, ok := strings.CutPrefix(image, imagename.DockerHub+"/"); ok {
		return strings.TrimPrefix(name, "library/")
	}
	return image
}

// step describes a bump without its name: "3.1.12 → 3.1.17 (patch)".
func step(bump model.Bump) string {
	var how []string
	if bump.Level >= version.Patch {
		how = append(how, bump.Level.String())
	}
	var homes []string
	for _, image := range bump.Upstreams {
		if image.NewName != "" && image.NewName != image.Name {
			homes = append(homes, image.NewName)
		}
	}
	if len(homes) > 0 {
		how = append(how, "moves to "+strings.Join(homes, ", "))
	}
	if bump.Level == version.Digest && bump.From == bump.To && !bump.Relocates {
		how = append(how, "new digest")
	}
	text := bump.To
	if bump.From != bump.To {
		text = bump.From + " → " + bump.To
	}
	if len(how) > 0 {
		text += " (" + strings.Join(how, ", ") + ")"
	}
	return text
}

// unresolved goes by the components, so that --only narrows it too.
func unresolved(plan *tracker.Plan) (found []manifests.Pin) {
	for _, c := range plan.Components {
		for _, pin := range c.Pins {
			if pin.Unresolved != "" {
				found = append(found, pin)
			}
		}
	}
	return found
}
