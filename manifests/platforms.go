package manifests

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bumper/bumper/manifests/internal/source"
)

// Platform is a platform that a file builds for or schedules on.
type Platform struct {
	Name string // such as linux/s390x, or windows for all of that system's
	File string
	Line int
}

var (
	// platformSetting starts a node selector, a build's flag or a list of architectures.
	platformSetting = regexp.MustCompile(`(?i)kubernetes\.io/(arch|os)\b|--platform\b|(\b|_)(arch|archs|arches|architectures?|platforms?)["']?\s*[:?+]?[:=]`)
	platformWord    = regexp.MustCompile(`\b(armv[5-7]l?|armhf|arm(/v[5-7])?|i?386|ppc64le|s390x|riscv64|mips64le|loong64|windows)\b`)
	listedValue     = regexp.MustCompile(`^\s*(-\s+\S+\s*$|values:|operator:\s*["']?in\b)`)
)

// Platforms returns the platforms beside linux/amd64 and linux/arm64 that the
// tree names, each with the first place that does.
func (inv *Inventory) Platforms(ctx context.Context) []Platform {
	var mu sync.Mutex
	first := map[string]Platform{}
	// The scan has reported the files that cannot be read.
	_, _ = inv.tree.Each(ctx, source.IsMaintained, func(file *source.File) error {
		found := platformsIn(file)
		mu.Lock()
		defer mu.Unlock()
		for _, platform := range found {
			if known, ok := first[platform.Name]; !ok || platform.File < known.File {
				first[platform.Name] = platform
			}
		}
		return nil
	})
	return slices.SortedFunc(maps.Values(first), func(a, b Platform) int { return cmp.Compare(a.Name, b.Name) })
}

func platformsIn(file *source.File) (found []Platform) {
	inSetting := false
	for line := range file.Lines {
		text := strings.ToLower(line.Text)
		mayStart := strings.Contains(text, "arch") || strings.Contains(text, "platform") || strings.Contains(text, ".io/os")
		inSetting = !line.IsComment() && (mayStart && platformSetting.MatchString(text) || inSetting && listedValue.MatchString(text))
		if inSetting {
			for _, word := range platformWord.FindAllString(text, -1) {
				found = append(found, Platform{platformName(word), file.Path, line.Number})
			}
		}
	}
	return found
}

func platformName(word string) string {
	switch variant, hasVariant := strings.CutPrefix(word, "armv"); {
	case word == "windows":
		return word
	case hasVariant:
		return "linux/arm/v" + variant[:1]
	case word == "armhf":
		return "linux/arm/v7"
	}
	return "linux/" + strings.TrimPrefix(word, "i")
}
