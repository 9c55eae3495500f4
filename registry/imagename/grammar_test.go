package imagename_test

import (
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"

	"github.com/bumper/bumper/registry/imagename"
)

// fullNames has "" for text that is no image's name.
var fullNames = map[string]string{
	"nginx":                                 "docker.io/library/nginx",
	"bitnami/redis":                         "docker.io/bitnami/redis",
	"index.docker.io/nginx":                 "docker.io/library/nginx",
	"registry.hub.docker.com/library/nginx": "docker.io/library/nginx",
	"Quay.IO/coreos/etcd":                   "quay.io/coreos/etcd",
	"localhost/app":                         "localhost/app",
	"registry.example.com:5000/a/b_c":       "registry.example.com:5000/a/b_c",
	"":                                      "",
	"Nginx":                                 "",
	"quay.io/":                              "",
	"quay.io//etcd":                         "",
	"quay.io:port/etcd":                     "",
	"../etcd":                               "",
	"quay.io/../etcd":                       "",
	"https://quay.io/etcd":                  "",
	"user@quay.io/etcd":                     "",
	"-flag":                                 "",
	strings.Repeat("a", 256):                "",
}

func TestFull(t *testing.T) {
	for written, want := range fullNames {
		if got, ok := imagename.Full(written); got != want || ok != (want != "") {
			t.Errorf("Full(%q) = %q, %t; want %q", written, got, ok, want)
		}
	}
}

// FuzzFull holds that a registry client would ask the host that the name states.
func FuzzFull(f *testing.F) {
	for written := range fullNames {
		f.Add(written)
	}
	f.Fuzz(func(t *testing.T, written string) {
		full, ok := imagename.Full(written)
		host, _ := imagename.SplitHost(full)
		if !ok {
			return
		}
		if parsed, err := name.NewRepository(full); err == nil && strings.TrimPrefix(parsed.RegistryStr(), "index.") != strings.TrimPrefix(host, "index.") {
			t.Errorf("%q is on %s, but the client would ask %s", full, host, parsed.RegistryStr())
		}
		if again, ok := imagename.Full(full); ok && again != full {
			t.Errorf("%q becomes %q and then %q", written, full, again)
		}
	})
}
