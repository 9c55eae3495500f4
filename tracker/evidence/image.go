package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bumper/bumper/registry"
)

// Difference is one property of an image that a bump changes.
type Difference struct {
	Property      string
	Before, After string
}

// Differences compares two images. It finds none when either is unknown.
func Differences(from, to registry.Image) []Difference {
	if !inspected(from) || !inspected(to) {
		return nil
	}
	all := []Difference{
		{"User", user(from), user(to)},
		{"Entrypoint", command(from.Entrypoint), command(to.Entrypoint)},
		{"Command", command(from.Cmd), command(to.Cmd)},
		{"Ports", list(from.Ports), list(to.Ports)},
		{"Platforms", list(from.Platforms), list(to.Platforms)},
	}
	const base = "org.opencontainers.image.base.name"
	if from.Labels[base] != "" && to.Labels[base] != "" {
		all = append(all, Difference{"Base image", from.Labels[base], to.Labels[base]})
	}
	if from.Size > 0 && to.Size > 0 {
		all = append(all, Difference{"Size", megabytes(from.Size), megabytes(to.Size)})
	}
	return slices.DeleteFunc(all, func(d Difference) bool { return d.Before == d.After })
}

// Hazards says which differences are likely to break a deployment, and how.
func Hazards(from, to registry.Image) []string {
	if !inspected(from) || !inspected(to) {
		return nil
	}
	var hazards []string
	switch before, after := user(from), user(to); {
	case before == after:
	case isRoot(after) && !isRoot(before):
		hazards = append(hazards, fmt.Sprintf("now runs as root, not as user %s: a pod with runAsNonRoot will not start", before))
	case !isRoot(after):
		hazards = append(hazards, fmt.Sprintf("now runs as user %s, not %s: check who owns its volumes, and ports below 1024", after, before))
	}
	if !slices.Equal(from.Entrypoint, to.Entrypoint) {
		hazards = append(hazards, "has another entrypoint: check the command and args that you give it")
	}
	closed := slices.DeleteFunc(slices.Clone(from.Ports), func(port string) bool { return slices.Contains(to.Ports, port) })
	if len(closed) > 0 {
		hazards = append(hazards, "no longer exposes "+list(closed)+": check your Services and probes")
	}
	return hazards
}

// inspected tells an image whose configuration was read from one of which only
// the digest is known.
func inspected(image registry.Image) bool {
	return image.Size > 0 || len(image.Platforms) > 0
}

func user(image registry.Image) string {
	if slices.Contains([]string{"", "0", "0:0", "root:root"}, image.User) {
		return "root"
	}
	return image.User
}

func isRoot(user string) bool {
	name, _, _ := strings.Cut(user, ":")
	return name == "root" || name == "0"
}

func command(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range quoted {
		if word == "" || strings.ContainsAny(word, " \t\n\"") {
			quoted[i] = strconv.Quote(word)
		}
	}
	return cmp.Or(strings.Join(quoted, " "), "none")
}

func list(items []string) string {
	return cmp.Or(strings.Join(slices.Sorted(slices.Values(items)), ", "), "none")
}

func megabytes(size int64) string {
	return fmt.Sprintf("%.1f MB", float64(size)/1e6)
}
