package connect_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bumper/bumper/tracker/forge/connect"
)

// A program passes os.Getenv, and then host.Repo("acme/cluster") to pulls.Sync.
func ExampleNew() {
	environment := map[string]string{"GITEA_TOKEN": "secret"}
	host, err := connect.New(context.Background(), connect.Options{
		Kind:   connect.Gitea,
		Remote: "git@git.example.com:acme/cluster.git",
		Getenv: func(name string) string { return environment[name] },
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(host.Kind, host.URL)
	// Output: gitea https://git.example.com
}
