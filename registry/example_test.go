package registry_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/registry/registrytest"
)

// List a repository's tags, and inspect one. The mirror stands in for the real
// registry: leave it out, and set Keychain to authn.DefaultKeychain for private images.
func Example() {
	mirror := httptest.NewServer(registrytest.New(registrytest.Catalog{
		"registry.k8s.io/etcd": {{Name: "3.5.12-0"}, {Name: "3.5.15-0", User: "65532"}},
	}))
	defer mirror.Close()

	ctx := context.Background()
	client, err := registry.New(registry.Options{Mirrors: map[string]string{"*": mirror.URL}})
	if err != nil {
		log.Panic(err)
	}
	tags, err := client.Tags(ctx, "registry.k8s.io/etcd")
	if err != nil {
		log.Panic(err)
	}
	image, err := client.Inspect(ctx, "registry.k8s.io/etcd", "3.5.15-0")
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(tags)
	fmt.Println(image.Platforms, "as user", image.User)
	// Output:
	// [3.5.12-0 3.5.15-0]
	// [linux/amd64 linux/arm64] as user 65532
}

func ExampleClient_Charts() {
	const chart = "https://charts.example.com/stable/redis"
	mirror := httptest.NewServer(registrytest.New(registrytest.Catalog{chart: registrytest.Tags("18.0.0", "18.1.0")}))
	defer mirror.Close()

	client, err := registry.New(registry.Options{Mirrors: map[string]string{"*": mirror.URL}})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(client.Charts().Tags(context.Background(), chart))
	// Output: [18.0.0 18.1.0] <nil>
}
