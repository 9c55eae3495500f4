package manifests_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/bumper/bumper/manifests"
)

// exampleTree stands in for os.DirFS(".").
var exampleTree = fstest.MapFS{
	"compose.yaml": {Data: []byte("services:\n  cache:\n    image: redis:7.2.4\n")},
	"test.sh":      {Data: []byte("REDIS_VERSION=7.2.4\n")},
	"README.md":    {Data: []byte("Tested with Redis 7.2.4.\n")},
}

func ExampleScan() {
	inv, err := manifests.Scan(context.Background(), exampleTree, manifests.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, pin := range inv.Pins {
		fmt.Printf("%s:%d: %s %s\n", pin.File, pin.Line, pin.Image, pin.Tag)
	}
	// Output: compose.yaml:3: docker.io/library/redis 7.2.4
}

func ExampleInventory_Trace() {
	ctx := context.Background()
	inv, err := manifests.Scan(ctx, exampleTree, manifests.Options{})
	if err != nil {
		log.Fatal(err)
	}
	changes, err := inv.Trace(ctx, []manifests.Move{{Pins: inv.Pins, Tag: "7.4.0"}})
	if err != nil {
		log.Fatal(err)
	}
	if changes[0].Err != nil {
		log.Fatal(changes[0].Err)
	}
	for _, edit := range changes[0].Edits {
		fmt.Printf("edit %s:%d: %s\n", edit.File, edit.Line, edit.Reason)
	}
	for _, mention := range changes[0].Mentions {
		fmt.Printf("mention %s:%d: %s\n", mention.File, mention.Line, mention.Reason)
	}
	// Output:
	// edit compose.yaml:3: the pinned version
	// edit test.sh:1: REDIS_VERSION is named for redis
	// mention README.md:1: documentation
}

func ExampleInventory_Rewrite() {
	ctx := context.Background()
	inv, err := manifests.Scan(ctx, exampleTree, manifests.Options{})
	if err != nil {
		log.Fatal(err)
	}
	changes, err := inv.Trace(ctx, []manifests.Move{{Pins: inv.Pins, Tag: "7.4.0"}})
	if err != nil {
		log.Fatal(err)
	}
	files, err := inv.Rewrite(changes...)
	if err != nil {
		log.Fatal(err)
	}
	for _, file := range files {
		fmt.Printf("-- %s --\n%s", file.Path, file.New)
	}
	// Output:
	// -- compose.yaml --
	// services:
	//   cache:
	//     image: redis:7.4.0
	// -- test.sh --
	// REDIS_VERSION=7.4.0
}
