package inventory

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"

	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/registry/imagename"
)

var (
	// platformSetting starts a node selector, a build's flag or a list of architectures.
	platformSetting = regexp.MustCompile(`(?i)kubernetes\.io/(arch|os)\b|--platform\b|(\b|_)(arch|archs|arches|architectures?|platforms?)["']?\s*[:?+]?[:=]`)
	platformWord    = regexp.MustCompile(`arm/v[5-7]\b|\w+`)
	listedValue     = regexp.MustCompile(`^\s*(-\s+\S+\s*$|values:|operator:\s*["']?in\b)`)
)

// Platforms returns the platforms beside linux/amd64 and linux/arm64 that the
// tree names, each with the first place that does.
func (inv *Inventory) Platforms(ctx context.Context) []manifests.Platform {
	// The scan has reported the files that cannot be read.
	all, _, _ := source.Collect(ctx, inv.tree, naming.IsMaintained, platformsIn)
	slices.SortStableFunc(all, func(a, b manifests.Platform) int { return cmp.Compare(a.Name, b.Name) })
	return slices.CompactFunc(all, func(a, b manifests.Platform) bool { return a.Name == b.Name })
}

func platformsIn(file *source.File) (found []manifests.Platform, _ error) {
	inSetting := false
	for line := range file.Lines {
		text := strings.ToLower(line.Text)
		mayStart := strings.Contains(text, "arch") || strings.Contains(text, "platform") || strings.Contains(text, ".io/os")
		inSetting = !line.IsComment() && (mayStart && platformSetting.MatchString(text) || inSetting && listedValue.MatchString(text))
		if !inSetting {
			continue
		}
		for _, word := range platformWord.FindAllString(text, -1) {
			if name := platformName(word); name != "" {
				found = append(found, manifests.Platform{Name: name, File: file.Path, Line: line.Number})
			}
		}
	}
	return found, nil
}

// platformName returns "" for the two usual platforms, and for a word that is none.
func platformName(word string) string {
	// uname ends the names of little-endian ARM with an l.
	switch architecture := imagename.Architecture(strings.TrimSuffix(word, "l")); {
	case word == "windows":
		return word
	case word == "arm":
		return "linux/arm" // any variant
	case architecture != "" && architecture != "amd64" && architecture != "arm64":
		return "linux/" + architecture
	}
	return ""
}
