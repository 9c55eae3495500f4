package companion

import (
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/imageref"
)

var (
	versionWords = []string{"version", "versions", "ver", "tag", "tags", "image", "images", "img", "release"}
	// fillerWords do not say whose version a variable holds. Words such as min,
	// old or supported are missing on purpose: those versions do not follow a pin.
	fillerWords = []string{
		"default", "docker", "container", "app", "test", "e2e", "current", "value", "values",
		"string", "const", "var", "variable", "export", "env", "environment", "arg", "args", "get", "pillar", "or", "v",
	}
	// systems name base images, and also the machines and CI runners that run them.
	systems = []string{"ubuntu", "debian", "alpine", "centos", "fedora", "rockylinux", "almalinux", "amazonlinux", "oraclelinux", "opensuse", "leap", "photon", "windows"}
	// roleWords are too common to name a component alone.
	roleWords = []string{
		"node", "controller", "controllers", "server", "agent", "operator", "manager", "proxy", "sidecar", "webhook", "cni", "init",
		"exporter", "driver", "plugin", "core", "base", "api", "cli", "ui", "web", "metrics", "backend", "frontend", "worker", "client",
		"gcp", "aws", "azure", "k8s", "kube", "kubernetes", "dns", "library",
	}
)

// words splits snake_case, kebab-case and camelCase, also DNSVersion.
func words(text string) []string {
	isUpper := func(i int) bool { return 'A' <= text[i] && text[i] <= 'Z' }
	isLower := func(i int) bool { return i < len(text) && 'a' <= text[i] && text[i] <= 'z' }
	var split []string
	start := 0
	for i := 0; i <= len(text); i++ {
		isGap := i == len(text) || !imageref.IsAlphanumeric(text[i])
		if !isGap && (i == start || !isUpper(i) || !isLower(i-1) && !isLower(i+1)) {
			continue
		}
		if start < i {
			split = append(split, strings.ToLower(text[start:i]))
		}
		if start = i; isGap {
			start++
		}
	}
	return split
}

// nameIn returns whom a label names, in a form that is the same for
// KUBE_DNS_VERSION, defaultKubeDNSTag and kube-dns. It is empty for IMAGE_TAG.
func nameIn(label string) string {
	return strings.Join(ownWords(label), "")
}

func ownWords(label string) []string {
	return slices.DeleteFunc(words(label), func(w string) bool {
		return slices.Contains(versionWords, w) || slices.Contains(fillerWords, w)
	})
}

func saysVersion(label string) bool {
	return slices.ContainsFunc(words(label), func(w string) bool { return slices.Contains(versionWords, w) })
}

// namesOf returns what people call an image: its own name, that with its
// namespace, and its ends, as dashboard for kubernetes-dashboard. An end that
// isTaken by another image does not count.
func namesOf(image string, isTaken func(name string) bool) []string {
	own, namespace := ownWords(imageref.Short(image)), nameIn(path.Base(path.Dir(image)))
	whole := strings.Join(own, "")
	names := []string{namespace + whole}
	if isRole := whole == "" || slices.Contains(roleWords, whole); isRole && namespace != "library" {
		return append(names, namespace)
	}
	names = append(names, whole)
	for i := 1; i < len(own); i++ {
		if end := strings.Join(own[i:], ""); !slices.Contains(roleWords, end) && !isTaken(end) {
			names = append(names, end)
		}
	}
	return names
}

// familyName returns the start that several images share: vpa for vpa-updater
// and vpa-recommender.
func familyName(images []string) string {
	shared := ownWords(imageref.Short(images[0]))
	for _, image := range images[1:] {
		own, count := ownWords(imageref.Short(image)), 0
		for count < min(len(own), len(shared)) && own[count] == shared[count] {
			count++
		}
		shared = shared[:count]
	}
	if name := strings.Join(shared, ""); !slices.Contains(roleWords, name) {
		return name
	}
	return ""
}

// squashed keeps only letters and digits, to search for a name in any spelling.
func squashed(text string) string {
	kept := make([]byte, 0, len(text))
	for i := range len(text) {
		if imageref.IsAlphanumeric(text[i]) {
			kept = append(kept, text[i]|0x20) // lower case; digits have that bit
		}
	}
	return string(kept)
}
