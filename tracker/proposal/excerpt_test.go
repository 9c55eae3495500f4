package proposal

import "testing"

func TestAnExcerptHasNoPassword(t *testing.T) {
	for line, want := range map[string]string{
		`  - image: "r.example/etcd:3.1.10"`:                  `- image: "r.example/etcd:3.1.10"`,
		"ARG ETCD=v3.1":                                       "ARG ETCD=v3.1",
		"uses: acme/etcd@v3.1.10":                             "uses: acme/etcd@v3.1.10",
		"Install etcd 3.1.10 first.":                          "… etcd 3.1.10 …",
		"url: https://me:hush@files.example/3.1.10/etcd":      "url: https://files.example/3.1.10/etcd",
		"url: https://me:hu/sh@files.example/3.1.10?sig=hush": "url: … files.example/3.1.10 …",
		"run: etcd-3.1.10 --password hush":                    "run: etcd-3.1.10 …",
		`{version: 3.1.10, token: "hush"}`:                    "… 3.1.10 …",
	} {
		if got := excerpt(line, "etcd", "3.1.10"); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestAPrintedURLHasNoCredentials(t *testing.T) {
	if got := printable("https://me@example.com:hush@charts.example/db"); got != "https://charts.example/db" {
		t.Errorf("got %q", got)
	}
}
