package claim

import (
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
)

// Use is a URL or a git reference that has a version in it.
type Use struct {
	// URL is empty for a git reference.
	URL values.Text
	// The rest is set where the URL is known to have a repository's tag in it. Before is the
	// text in front of Tag, if there is any.
	Repository, TagPrefix string
	Tag, Before           values.Text
	// At is where the URL is put together.
	At source.Place
}

// Has tells whether any of the use's bytes are written between two offsets of a file.
func (u Use) Has(file string, start, end int) bool {
	overlaps := func(part values.Part) bool {
		return part.Offset < end && start < part.Offset+len(part.Text) && part.File != nil && part.File.Path == file
	}
	return slices.ContainsFunc(u.URL, overlaps) || slices.ContainsFunc(u.Tag, overlaps)
}

// IsFile tells a URL that can be fetched from that of a git repository or a folder.
func (u Use) IsFile() bool {
	url := u.URL.String()
	return !strings.ContainsAny(url, "?#") && !strings.HasSuffix(url, "/") && (len(u.Tag) == 0 || !strings.HasSuffix(url, "/"+u.Tag.String()))
}
