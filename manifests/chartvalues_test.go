package manifests_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/bumper/bumper/manifests"
)

func describeInstallations(t *testing.T, inv *manifests.Inventory) (out []string) {
	t.Helper()
	installations := inv.Installations()
	for _, pin := range inv.Pins {
		if pin.Kind != manifests.Chart {
			continue
		}
		out = append(out, fmt.Sprintf("%s:%d %s %s", pin.File, pin.Line, pin.Image, pin.Tag))
		for _, each := range installations(t.Context(), pin) {
			values, err := json.Marshal(each.Values)
			if err != nil {
				t.Fatal(err)
			}
			out = append(out, fmt.Sprintf("  %s/%s in %s, applies CRDs: %t, unread: %q", each.Namespace, each.Name, each.File, each.AppliesCRDs, each.Unread), "    "+string(values))
			for _, setting := range each.Settings {
				out = append(out, fmt.Sprintf("    %s:%d %s", setting.File, setting.Line, strings.Join(setting.Key, ".")))
			}
		}
	}
	return out
}
