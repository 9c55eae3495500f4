// Package registrytest is a small read-only registry for tests and
// demonstrations. It lays repositories out as a "*" mirror is asked for them:
// quay.io/a/b at /v2/quay.io/a/b, and the chart https://host/path/NAME in
// /host/path/index.yaml.
package registrytest

import (
	"encoding/json"
	"time"
)

// Catalog holds the tags of each repository, by its full name.
type Catalog map[string][]Tag

// Tag is one tag and the image behind it. In JSON, a string is a tag's name.
type Tag struct {
	Name string
	// Platforms defaults to linux/amd64 and linux/arm64.
	Platforms []string
	// Created defaults to the start of 2024.
	Created time.Time
	// Uploaded, when set, is served in the tag list as Google's registries do.
	Uploaded   time.Time
	Labels     map[string]string
	User       string
	Entrypoint []string
	Cmd        []string
	Ports      []string
	Size       int64
	// Signed lists a tag in cosign's form beside it, which holds no real signature.
	Signed bool
	// Missing lists the tag but serves no manifest for it.
	Missing bool
	// Files make it a chart with an archive. They are by their path, such as Chart.yaml.
	Files map[string]string
}

// Tags returns default images with the given names.
func Tags(names ...string) []Tag {
	tags := make([]Tag, len(names))
	for i, name := range names {
		tags[i].Name = name
	}
	return tags
}

// UnmarshalJSON reads an object, or a name alone.
func (t *Tag) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &t.Name) == nil {
		return nil
	}
	type fields Tag
	return json.Unmarshal(data, (*fields)(t))
}

func (t *Tag) created() time.Time {
	if t.Created.IsZero() {
		return time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	return t.Created
}

func (t *Tag) platforms() []string {
	if len(t.Platforms) == 0 {
		return []string{"linux/amd64", "linux/arm64"}
	}
	return t.Platforms
}
