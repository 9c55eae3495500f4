package inventory_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bumper/bumper/manifests/inventory"

	"github.com/google/go-cmp/cmp"

	"github.com/bumper/bumper/manifests"
)

func describeInstallations(t *testing.T, inv *inventory.Inventory) (out []string) {
	t.Helper()
	installations := inv.Installations()
	for _, pin := range inv.Pins {
		if pin.Kind != manifests.Chart {
			continue
		}
		out = append(out, fmt.Sprintf("%s:%d %s %s", pin.File, pin.Line, pin.Upstream, pin.Tag))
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

// A scenario cannot hold this, since a heredoc ends with spaces after its mark.
func TestValuesInAHeredoc(t *testing.T) {
	inv := scan(t, fstest.MapFS{"main.tf": {Data: []byte(`resource "helm_release" "mail" {
  repository = "https://charts.example"
  chart      = "mail"
  version    = "5.0.0"
  values = [<<-EOT
    relay:
      host: smtp.${var.domain}
  EOT
  ]
}
`)}})
	want := []string{`    {"relay":{"host":"smtp.$(unknown)"}}`, "    main.tf:7 relay.host"}
	if diff := cmp.Diff(want, describeInstallations(t, inv)[2:]); diff != "" {
		t.Error(diff)
	}
}
