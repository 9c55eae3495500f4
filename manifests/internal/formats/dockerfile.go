package formats

import (
	"strings"

	"github.com/bumper/bumper/manifests/internal/languages/dockerfile"
	"github.com/bumper/bumper/manifests/internal/naming"
)

// findDockerfile reads FROM, COPY --from and RUN --mount, with the ARGs that they use.
func findDockerfile(f *fileScan) {
	if f.document.Language != naming.Docker {
		return
	}
	stages := map[string]bool{"scratch": true}
	for _, node := range f.nodes {
		switch node.Key {
		case dockerfile.As:
			stages[strings.ToLower(node.Value)] = true
		case dockerfile.From:
			f.claim(node)
			for _, value := range f.values(node) {
				if pin, ok := referencePin(value); ok && !stages[strings.ToLower(value.String())] {
					f.addAt(pin, f.file, node.Offset)
				}
			}
		}
	}
}
