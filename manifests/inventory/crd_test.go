package inventory_test

import (
	"strings"
	"testing"
)

func TestALongCRDKeepsItsPinsAndAllItsText(t *testing.T) {
	const start = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  versions:\n  - schema:\n      openAPIV3Schema:\n"
	const filler = "        description: not ghcr.io/acme/example:1.0.0\n"
	for name, c := range map[string]struct{ above, below string }{
		"a default":        {"", "        image:\n          default: ghcr.io/acme/shop:1.0.0\n"},
		"another document": {"", "---\nimage: ghcr.io/acme/shop:1.0.0\n"},
		"a comment":        {"", "        default: 1.0.0 # bumper: image=ghcr.io/acme/shop\n"},
		"above its schema": {"image: ghcr.io/acme/shop:1.0.0\n", ""},
	} {
		// The pin comes to stand before, across and after the end of the first 128 KiB of the schema.
		for padding := 0; padding < 200; padding += 13 {
			schema := strings.Repeat("        type: string\n", (128<<10-200)/21) + "        title: a" + strings.Repeat("a", padding) + "\n"
			text := c.above + start + schema + c.below
			inv := scan(t, treeOf("crd.yaml", text, "other.yaml", start+strings.Repeat(filler, 200)))
			if len(inv.Pins) != 1 {
				t.Fatalf("%s, %d: the pins are %q", name, padding, describePins(inv))
			}
			files, err := inv.Rewrite(trace(t, inv, movesOfAll(inv, "1.0.1")...)...)
			if err != nil || len(files) != 1 || string(files[0].New) != strings.Replace(text, "1.0.0", "1.0.1", 1) {
				t.Fatalf("%s, %d: the rewrite is of %d files: %v", name, padding, len(files), err)
			}
		}
	}
}
