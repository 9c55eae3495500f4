// Package baseimage reads a Dockerfile's FROM, COPY --from and RUN --mount, with the ARGs that they use.
package baseimage

import (
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/languages/dockerfile"
	"github.com/bumper/bumper/manifests/internal/naming"
)

// Extractor reads Dockerfiles and Containerfiles.
func Extractor() extract.Extractor {
	wants := func(file *extract.Candidate) bool { return file.Language == naming.Docker }
	return extract.Extractor{Name: "baseimage", Basis: claim.ByFormat, Wants: wants, InNodes: find}
}

func find(f *extract.File) {
	if f.Document.Language != naming.Docker {
		return
	}
	stages := map[string]bool{"scratch": true}
	for _, node := range f.Nodes {
		switch node.Key {
		case dockerfile.As:
			stages[strings.ToLower(node.Value)] = true
		case dockerfile.From:
			f.Reads(node)
			for _, value := range f.Values(node) {
				if c, ok := claim.Reference(value); ok && !stages[strings.ToLower(value.String())] {
					f.AddAt(c, f.Source, node.Offset)
				}
			}
		}
	}
}
