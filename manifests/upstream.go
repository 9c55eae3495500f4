package manifests

import "context"

// Upstream fetches what the derived lines come from. An error that asking again would not
// cure is fs.ErrNotExist.
type Upstream interface {
	// Release takes a tag with or without its v.
	Release(ctx context.Context, repository, tagPrefix, tag string) (Assets, error)
	Commit(ctx context.Context, repository, tagPrefix, tag string) (string, error)
	Digest(ctx context.Context, image, tag string) (string, error)
	Sums(ctx context.Context, url string) (Sums, error)
	Read(ctx context.Context, url string) ([]byte, error)
	Chart(ctx context.Context, chart, version string) ([]byte, error)
}

// Sums are those of one download.
type Sums struct {
	// Values has the sum of each kind, in hexadecimal. Their lengths tell them apart.
	Values []string
	IsText bool
}

// Assets are the files of one release.
type Assets struct {
	// Tag is whole, and as the project spells it.
	Tag string
	// Assets has, by name, the digest that the host states, or "".
	Assets map[string]string
}
