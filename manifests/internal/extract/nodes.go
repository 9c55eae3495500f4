package extract

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/shape"
	"github.com/bumper/bumper/manifests/internal/words"
)

var (
	releaseLineKey = regexp.MustCompile(`^[<>=~^ ]*v?\d+\.(\d+|x|\*)`)
	// clusterRange begins with a version of Kubernetes, perhaps after a comparison.
	clusterRange = regexp.MustCompile(`^([<>=~ ]*)v?1\.(\d\d)\b`)
)

// IsProse tells whether a node is text for people, or a copy of past state.
func IsProse(node *outline.Node) bool {
	// A sentence is a key only in a table of messages.
	if node != nil && (node.Key == outline.Schema || strings.Count(node.Key, " ") > 1) {
		return true
	}
	for ; node != nil; node = node.Parent {
		if node.Is(words.Prose.Words()...) {
			return true
		}
	}
	return false
}

// IsMachine tells a CI service's virtual machine from a container.
func IsMachine(node *outline.Node) bool { return node.Up().Is("machine") }

// IsInTable tells whether a node stands below a key that is a version.
func IsInTable(node *outline.Node) bool {
	for ; node != nil; node = node.Parent {
		if strings.Contains(node.Key, ".") && releaseLineKey.MatchString(node.Key) {
			return true
		}
	}
	return false
}

// FirstSet returns the first of the nodes that has a value.
func FirstSet(nodes ...*outline.Node) *outline.Node {
	for _, node := range nodes {
		if node.Scalar() != nil {
			return node
		}
	}
	return nil
}

// SlotOf names the place of a record: its object, if any, and the keys that lead to it.
func SlotOf(node *outline.Node) string {
	object := node.Object()
	slot := ""
	for ; node != nil && node != object; node = node.Parent {
		slot = node.Key + "." + slot
	}
	if object != nil {
		slot = object.Get("kind").Text() + " " + object.Name() + " " + slot
	}
	return slot
}

// declarationAt reads a release line from a field of a node's entry, or from the key that it stands under.
func declarationAt(node *outline.Node) *claim.Declaration {
	record := recordOf(node)
	if major := record.First(shape.Major...).Text(); major != "" {
		return &claim.Declaration{Major: major}
	}
	stated := []string{node.Label(), record.Label()}
	if record != nil && record.Key == "" && record.Parent != nil {
		stated = append(stated, record.First(shape.Cluster...).Text())
	}
	for _, text := range stated {
		if parts := clusterRange.FindStringSubmatch(text); parts != nil {
			minor, _ := strconv.Atoi(parts[2])
			isBounded := strings.ContainsAny(text, "<~x*")
			return &claim.Declaration{Minor: minor, IsOpen: !isBounded && strings.Contains(parts[1], ">"), IsBounded: isBounded}
		}
	}
	return nil
}

// recordOf returns the mapping that has a node, or its image block, as a field.
func recordOf(node *outline.Node) *outline.Node {
	if node != nil && node.Key == "" {
		node = node.Up()
	}
	switch {
	case node == nil:
		return nil
	case shape.Reference.End(node.Parent.Key):
		return node.Parent.Parent
	}
	return node.Parent
}

// TargetOf names the object that an entry of a kustomization's patches is for, as SlotOf does.
func TargetOf(entry *outline.Node) string {
	return entry.Get("target", "kind").Text() + " " + entry.Get("target", "name").Text()
}
