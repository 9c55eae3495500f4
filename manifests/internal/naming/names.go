// Package naming has the word lists by which names and paths are understood: whose
// version an identifier holds, what an image is called, and what a file is for.
package naming

import (
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/registry/imagename"
)

var (
	versionWords = []string{"version", "versions", "ver", "tag", "tags", "image", "images", "img", "release"}
	// fillerWords do not say whose version a variable holds. Words such as min,
	// old or supported are missing on purpose: those versions do not follow a pin.
	fillerWords = []string{
		"default", "docker", "container", "app", "test", "e2e", "current", "desired", "value", "values",
		"string", "const", "var", "variable", "export", "env", "environment", "arg", "args", "get", "pillar", "or", "v",
	}
	// packagingWords say how a component comes, and not which it is.
	packagingWords = []string{"default", "current", "desired", "latest", "stable", "bin", "binary", "pinned", "upstream", "target", "git", "container"}
	// operatingSystems name base images, and also machines and CI runners.
	operatingSystems = []string{"ubuntu", "debian", "alpine", "centos", "fedora", "rockylinux", "almalinux", "amazonlinux", "oraclelinux", "opensuse", "leap", "photon", "windows"}
	// roleWords are too common to name a component alone.
	roleWords = []string{
		"node", "controller", "controllers", "server", "agent", "operator", "manager", "proxy", "sidecar", "webhook", "cni", "init",
		"exporter", "driver", "plugin", "core", "base", "api", "cli", "ui", "web", "metrics", "backend", "frontend", "worker", "client",
		"gcp", "aws", "azure", "k8s", "kube", "kubernetes", "dns", "library",
	}
	// clusterWords label all of a cluster's own workloads, so they name none of them.
	clusterWords = []string{"kubernetes", "kube", "k8s", "k3s", "cluster", "system", "openshift"}

	// anonymousWords has version before ver, since the first that fits is taken.
	anonymousWords = []string{"default", "docker", "image", "img", "app", "container", "build", "release", "new", "git", "commit", "version", "tag", "name", "ver", "sha"}
)

// Words splits snake_case, kebab-case and camelCase, also DNSVersion, into lower-case words.
func Words(text string) []string {
	isUpper := func(i int) bool { return 'A' <= text[i] && text[i] <= 'Z' }
	isLower := func(i int) bool { return i < len(text) && 'a' <= text[i] && text[i] <= 'z' }
	var split []string
	start := 0
	for i := 0; i <= len(text); i++ {
		isGap := i == len(text) || !imagename.IsAlphanumeric(text[i])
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

// Owner returns whose version an identifier holds, in a form that is the same for
// KUBE_DNS_VERSION, defaultKubeDNSTag and kube-dns. It is empty for IMAGE_TAG.
func Owner(identifier string) string { return strings.Join(ownerWords(identifier), "") }

func ownerWords(identifier string) []string {
	return slices.DeleteFunc(Words(identifier), func(w string) bool { return isVersionWord(w) || slices.Contains(fillerWords, w) })
}

// Subject returns the words of a variable that name a component, with spaces between.
func Subject(identifier string) string {
	return strings.Join(slices.DeleteFunc(Words(identifier), func(w string) bool {
		return isVersionWord(w) || slices.Contains(packagingWords, w) || imagename.Architecture(w) != ""
	}), " ")
}

func isVersionWord(word string) bool { return slices.Contains(versionWords, word) }

// SaysVersion tells whether an identifier has a word such as version or tag.
func SaysVersion(identifier string) bool {
	return slices.ContainsFunc(Words(identifier), isVersionWord)
}

// IsVersionKey tells whether a key says "version" but not whose, as app.kubernetes.io/version.
func IsVersionKey(key string) bool {
	last := imagename.LastPart(key)
	return SaysVersion(last) && Owner(last) == ""
}

// IsAnonymous tells whether a variable, in lower case and without separators, is
// too general to mean the same in two files, as imagetag.
func IsAnonymous(key string) bool {
	for {
		if key = strings.TrimLeft(key, "0123456789?"); key == "" {
			return true
		}
		i := slices.IndexFunc(anonymousWords, func(word string) bool { return strings.HasPrefix(key, word) })
		if i < 0 {
			return false
		}
		key = key[len(anonymousWords[i]):]
	}
}

// IsOperatingSystem tells whether an Owner is one.
func IsOperatingSystem(owner string) bool { return slices.Contains(operatingSystems, owner) }

// IsRoleWord tells a word such as controller, which is too common to name a component alone.
func IsRoleWord(word string) bool { return slices.Contains(roleWords, word) }

// IsCluster tells whether an Owner stands for a whole cluster.
func IsCluster(owner string) bool { return slices.Contains(clusterWords, owner) }

// ImageNames returns what people call an image: its name, with and without its
// namespace, and the name's last words, as dashboard for kubernetes-dashboard,
// unless another image has taken those.
func ImageNames(image string, isTaken func(name string) bool) []string {
	own, namespace := ownerWords(imagename.Short(image)), Owner(path.Base(path.Dir(image)))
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

// CommonName returns the start that several images share: vpa for vpa-updater
// and vpa-recommender.
func CommonName(images []string) string {
	shared := ownerWords(imagename.Short(images[0]))
	for _, image := range images[1:] {
		own, count := ownerWords(imagename.Short(image)), 0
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

// Squash keeps only letters and digits, to search for a name in any spelling.
func Squash(text string) string {
	kept := make([]byte, 0, len(text))
	for i := range len(text) {
		if imagename.IsAlphanumeric(text[i]) {
			kept = append(kept, text[i]|0x20) // lower case; digits have that bit
		}
	}
	return string(kept)
}
