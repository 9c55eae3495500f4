// Bumper finds pinned component versions in a repository, looks for newer
// ones, and opens the pull requests that bump them.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"
)

func main() { (&app{stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv, now: time.Now}).main() }

func (a *app) main() {
	if os.Getenv("GOGC") == "" {
		a.starting = paceCollections
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for a clean stop; a second one ends the process.
	context.AfterFunc(ctx, stop)
	os.Exit(a.run(ctx, os.Args[1:]))
}

// paceCollections saves memory in the commands that mostly wait on the network, where
// collections cost little, and saves time in those that work on files.
func paceCollections(command string) {
	if command == "check" || command == "pr" {
		debug.SetGCPercent(50)
	} else {
		debug.SetGCPercent(300)
	}
}
