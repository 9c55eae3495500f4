package tracker_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"
	"testing/fstest"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/registry/registrytest"
	"github.com/bumper/bumper/tracker"
)

// A real program passes os.DirFS for the tree, and the files to tracker.Write.
func ExampleCheck() {
	server := httptest.NewServer(registrytest.New(registrytest.Catalog{"quay.io/acme/shop": registrytest.Tags("1.4.0", "1.4.2", "2.0.0")}))
	defer server.Close()
	client, err := registry.New(registry.Options{Mirrors: map[string]string{"*": server.URL}})
	if err != nil {
		log.Panic(err)
	}

	ctx, tree := context.Background(), fstest.MapFS{"pod.yaml": {Data: []byte("image: quay.io/acme/shop:1.4.0\n")}}
	plan, err := tracker.Check(ctx, tree, tracker.Options{Sources: map[manifests.Kind]tracker.Source{manifests.Image: client}})
	if err != nil {
		log.Panic(err)
	}
	changes, err := plan.Trace(ctx, plan.Bumps())
	if err != nil {
		log.Panic(err)
	}
	files, err := plan.Rewrite(changes...)
	if err != nil {
		log.Panic(err)
	}
	fmt.Printf("%s is %s, and becomes %s", plan.Components[0].Name, plan.Components[0].Status, files[0].New)
	// Output: shop is outdated, and becomes image: quay.io/acme/shop:1.4.2
}

func ExampleScan() {
	tree := fstest.MapFS{"Dockerfile": {Data: []byte("FROM golang:1.24.2 AS build\nFROM alpine:3.21.3\n")}}
	plan, err := tracker.Scan(context.Background(), tree, tracker.Options{})
	if err != nil {
		log.Panic(err)
	}
	for _, c := range plan.Components {
		fmt.Println(c.Name, c.Current)
	}
	// Output:
	// alpine 3.21.3
	// golang 1.24.2
}
