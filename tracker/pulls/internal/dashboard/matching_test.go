package dashboard

import (
	"strings"
	"testing"

	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
)

func TestRelationsAreListedWithoutLineNumbers(t *testing.T) {
	held := model.PassedOver{Tag: "1.36.0", Reason: "talos 1.12.7 (talos.yaml:3) supports less", HeldBy: &model.Relation{Source: "Dockerfile:14", Remedy: "set it free"}}
	c := model.Component{Name: "kubernetes", Current: "1.35.4", PassedOver: []model.PassedOver{held}, Deprecated: true}
	page := Render("", "", componentRows(marker.Target{Base: "main"}, c, true), nil, 1<<16)
	for _, want := range []string{"### Held back by a version that must match (1)", "supports less. Source: Dockerfile. To overrule, set it free.", "### Deprecated by their publishers (1)"} {
		if !strings.Contains(page, want) || strings.Contains(page, ":3") {
			t.Errorf("want %q and no line number in\n%s", want, page)
		}
	}
}
