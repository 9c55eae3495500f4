// Bumper finds pinned component versions in a repository, looks for newer
// ones, and opens the pull requests that bump them.
package main

import (
	"context"
	"math"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"
	"time"
)

func main() { (&app{stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv, now: time.Now}).main() }

func (a *app) main() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(-1)
		debug.SetMemoryLimit(smallRun)
		paceCollections()
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for a clean stop; a second one ends the process.
	context.AfterFunc(ctx, stop)
	os.Exit(a.run(ctx, os.Args[1:]))
}

// smallRun is the memory that a run may fill before garbage is collected.
const smallRun = 72 << 20

// paceCollections looks at the heap after each collection. Once smallRun no longer lets it grow by
// half, that is its pace. One that nears smallRun by itself is costly to mark, and may double.
func paceCollections() {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/goal:bytes"}}
	metrics.Read(heap)
	switch live, goal := heap[0].Value.Uint64(), heap[1].Value.Uint64(); {
	case live > smallRun*2/3:
		debug.SetGCPercent(100)
		debug.SetMemoryLimit(math.MaxInt64)
		return
	case goal < live*3/2:
		debug.SetGCPercent(50)
		debug.SetMemoryLimit(math.MaxInt64)
	}
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollections() }, struct{}{})
}
