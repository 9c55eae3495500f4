package imagename

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

const (
	maxNameLength = 255
	maxTagLength  = 128
)

var registryWords = []string{"gcr.io", "ghcr.io", "quay.io", "docker", "registry", "pkg.dev", "ecr.", "azurecr.", "mcr.", "nvcr.", "lscr.", "cgr.dev", "harbor"}

// Full returns name with its host, as in docker.io/library/nginx. It reports
// false for text that is no image's name.
func Full(name string) (string, bool) {
	host, repository := SplitHost(name)
	if len(name) > maxNameLength || !isHost(host) || !isRepository(repository) {
		return "", false
	}
	host = cmp.Or(Host(host), DockerHub)
	if host == DockerHub && !strings.Contains(repository, "/") {
		repository = "library/" + repository
	}
	return host + "/" + repository, true
}

// SplitHost parts a name into its host, which may be empty, and its repository.
func SplitHost(name string) (host, repository string) {
	first, rest, found := strings.Cut(name, "/")
	if found && (strings.ContainsAny(first, ".:") || first == "localhost") {
		return first, rest
	}
	return "", name
}

func isHost(host string) bool {
	name, port, hasPort := strings.Cut(host, ":")
	if hasPort && (port == "" || !all(port, IsDigit)) {
		return false
	}
	return host == "" || name != "" && IsAlphanumeric(name[0]) && IsAlphanumeric(name[len(name)-1]) && all(name, IsTagByte)
}

func isRepository(repository string) bool {
	for part := range strings.SplitSeq(repository, "/") {
		if part == "" || !IsAlphanumeric(part[0]) || !IsAlphanumeric(part[len(part)-1]) ||
			!all(part, func(c byte) bool { return IsTagByte(c) && (c < 'A' || c > 'Z') }) {
			return false
		}
	}
	return true
}

// LooksLikeRegistry tells whether a host's name says that it serves images.
func LooksLikeRegistry(host string) bool {
	return slices.ContainsFunc(registryWords, func(word string) bool { return strings.Contains(host, word) })
}

// IsTag holds text to the grammar of the distribution spec.
func IsTag(text string) bool {
	return text != "" && len(text) <= maxTagLength && text[0] != '.' && text[0] != '-' && all(text, IsTagByte)
}

// IsDigest tells whether digest is a whole SHA-256 digest.
func IsDigest(digest string) bool {
	hex, found := strings.CutPrefix(digest, "sha256:")
	return found && len(hex) == 64 && all(hex, func(c byte) bool { return IsDigit(c) || 'a' <= c && c <= 'f' })
}

// LastPart returns what follows the last slash. Unlike path.Base, it may be empty.
func LastPart(name string) string { return name[strings.LastIndexByte(name, '/')+1:] }

// Short returns the last part of a name, without an architecture.
func Short(name string) string { return WithoutArchitecture(path.Base(name)) }

// IsDigit tells whether c is 0 to 9.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsAlphanumeric tells whether c is an ASCII letter or digit.
func IsAlphanumeric(c byte) bool { return IsDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }

// IsTagByte tells whether c may stand in a tag.
func IsTagByte(c byte) bool { return IsAlphanumeric(c) || c == '.' || c == '-' || c == '_' }

func all(text string, accept func(byte) bool) bool {
	for i := range len(text) {
		if !accept(text[i]) {
			return false
		}
	}
	return true
}

var buildTag = regexp.MustCompile(`\d\.\d+\.\d+[-+_].*(\d{8}|\d[0-9a-f]{6})`)

// IsBuildTag tells whether a version goes on with a date or a hash.
func IsBuildTag(tag string) bool { return len(tag) > 12 && buildTag.MatchString(tag) }
