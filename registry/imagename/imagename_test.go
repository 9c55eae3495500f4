package imagename

import "testing"

func TestWithoutArchitecture(t *testing.T) {
	for name, want := range map[string]string{
		"quay.io/x/etcd-amd64": "quay.io/x/etcd", "widget-linux-arm64": "widget", "widget_x86_64": "widget", "pause-armv7": "pause",
		"swarm": "swarm", "arm": "arm", "x/alarm-manager": "x/alarm-manager", "arm64v8/nginx": "arm64v8/nginx",
	} {
		if got := WithoutArchitecture(name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
