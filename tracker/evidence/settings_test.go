package evidence

import (
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/proposal/notes"
)

func TestNotesOnSettingsInUseComeFirst(t *testing.T) {
	tree := fstest.MapFS{"pod.yaml": {Data: []byte("image: app:1.0.0\r\nargs: [--log.level=info, --cache-size-max=1]\r\n# --old-flag\r\nenv: [{name: APP_TOKEN}]\r\n")}}
	var n Notes
	n.add(notes.Release{Tag: "v1.1.0", Body: "- BREAKING: `--other-flag` is gone.\n- Removed the flag --log.level.\n- Deprecated `--old-flag` and `--cache-size`.\n" +
		"- Removed an unused `image`.\n- Documented `APP_TOKEN`.\n- BREAKING: `APP_TOKEN` must be set.\n"})
	n.NoteSettingsInUse(tree, []manifests.Pin{{File: "pod.yaml"}})
	want := []Alert{
		{"v1.1.0", "Removed the flag --log.level.", "--log.level", "pod.yaml"},
		{"v1.1.0", "BREAKING: `APP_TOKEN` must be set.", "APP_TOKEN", "pod.yaml"},
		{Tag: "v1.1.0", Text: "BREAKING: `--other-flag` is gone."},
	}
	if diff := cmp.Diff(want, n.Alerts); diff != "" {
		t.Error(diff)
	}
}
