// Bumper finds pinned component versions in a repository, looks for newer
// ones, and opens the pull requests that bump them.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"
)

func main() { (&app{stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv, now: time.Now}).main() }

func (a *app) main() {
	// A run mostly waits on the network, so more collections cost little, and
	// they take a fifth off its memory.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
	// Memory that is never touched costs nothing, and spares a short run its first dozen collections.
	ballast := make([]byte, 16<<20)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for a clean stop; a second one ends the process.
	context.AfterFunc(ctx, stop)
	code := a.run(ctx, os.Args[1:])
	runtime.KeepAlive(ballast)
	os.Exit(code)
}
