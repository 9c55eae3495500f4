package formats

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bumper/bumper/manifests/internal/outline"
)

var (
	// majorKeys are those of CloudNativePG's catalogs, and of Crunchy's and Percona's clusters.
	majorKeys = []string{"major", "majorVersion", "postgresVersion", "toPostgresVersion"}
	// clusterKeys say which clusters an entry of a list is for, as in Gardener's image vectors.
	clusterKeys = []string{"targetVersion", "runtimeVersion", "kubernetesVersion", "kubeVersion", "k8sVersion"}

	// clusterRange begins with a version of Kubernetes, perhaps after a comparison.
	clusterRange = regexp.MustCompile(`^([<>=~ ]*)v?1\.(\d\d)\b`)
	// ownNumbers are a tag's first that belong to no word: 16.3 in ubi8-16.3-1.
	ownNumbers = regexp.MustCompile(`(?:^|[-_])v?0*(\d+)(?:\.0*(\d+))?`)
)

// clusterEntry is a pin that is listed for some versions of Kubernetes.
type clusterEntry struct {
	pin *Pin
	// minor is the first that its range names.
	minor int
	// isOpen is set for a range with no upper end, and isBounded for one that states it.
	isOpen, isBounded bool
}

// holdToDeclaredLines constrains the pins whose entries say which release line they are for.
func holdToDeclaredLines(f *fileScan) {
	entries := map[string][]clusterEntry{}
	for i := range f.pins {
		pin := &f.pins[i]
		if pin.File != f.file || pin.Constraint != "" {
			continue
		}
		node := f.document.Manifest.At(pin.Offset)
		if major := recordOf(node).First(majorKeys...).Text(); major != "" {
			if numbers := ownNumbers.FindStringSubmatch(pin.Tag); numbers != nil && numbers[1] == major {
				pin.Constraint = major + ".x"
			}
		} else if entry, ok := clusterEntryAt(node); ok {
			entry.pin = pin
			entries[pin.Upstream] = append(entries[pin.Upstream], entry)
		}
	}
	for _, alike := range entries {
		for _, entry := range alike {
			// Only the entry for the newest clusters goes on to new lines.
			isKept := entry.isBounded || slices.ContainsFunc(alike, func(other clusterEntry) bool {
				return other.pin.Tag != entry.pin.Tag && (other.minor > entry.minor || other.minor < entry.minor && !entry.isOpen)
			})
			if numbers := ownNumbers.FindStringSubmatch(entry.pin.Tag); isKept && numbers != nil {
				entry.pin.Constraint = strings.TrimSuffix(numbers[1]+"."+numbers[2], ".") + ".x"
			}
		}
	}
}

// recordOf returns the mapping that has a pin's node, or its image block, as a field.
func recordOf(node *outline.Node) *outline.Node {
	if node != nil && node.Key == "" {
		node = node.Up()
	}
	switch {
	case node == nil:
		return nil
	case namesImage(node.Parent.Key):
		return node.Parent.Parent
	}
	return node.Parent
}

// clusterEntryAt reads the range from a field of a list's entry, or from the key that the pin stands under.
func clusterEntryAt(node *outline.Node) (clusterEntry, bool) {
	record := recordOf(node)
	stated := []string{node.Label(), record.Label()}
	if record != nil && record.Key == "" && record.Parent != nil {
		stated = append(stated, record.First(clusterKeys...).Text())
	}
	for _, text := range stated {
		if parts := clusterRange.FindStringSubmatch(text); parts != nil {
			minor, _ := strconv.Atoi(parts[2])
			isBounded := strings.ContainsAny(text, "<~x*")
			return clusterEntry{minor: minor, isOpen: !isBounded && strings.Contains(parts[1], ">"), isBounded: isBounded}, true
		}
	}
	return clusterEntry{}, false
}
