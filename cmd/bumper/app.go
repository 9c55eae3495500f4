package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/tracker/advisory"
)

// app is all that one run of the program takes from the outside world.
type app struct {
	stdout, stderr io.Writer
	getenv         func(string) string
	now            func() time.Time
	transport      http.RoundTripper                          // nil for the real network
	sleep          func(context.Context, time.Duration) error // between retries; nil for the real clock

	starting func(command string) // may be nil

	dir      string // -C
	cacheDir string // empty for none
	// advisories is the source that the command has opened, if any.
	advisories *advisory.Source

	// committed settles a race after an interrupt. If the writer sets it first, run waits
	// for the work tree to be written; if run does, nothing is written.
	committed atomic.Bool
}

// stopTime is how long an interrupted run gets to clean up.
const stopTime = 2 * time.Second

// run carries out one command line and returns its exit code. After an interrupt
// it does not wait for work that never looks at ctx, unless that writes files.
func (a *app) run(ctx context.Context, args []string) int {
	a.committed.Store(false)
	done := make(chan int, 1)
	go func() { done <- a.execute(ctx, args) }()
	select {
	case code := <-done:
		return code
	case <-ctx.Done():
	}
	select {
	case code := <-done:
		return code
	case <-time.After(stopTime):
	}
	if a.committed.Swap(true) {
		return <-done
	}
	return a.exitCode(ctx, nil, ctx.Err())
}

func (a *app) execute(ctx context.Context, args []string) int {
	root := a.rootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	a.warnOfAdvisories()
	if err != nil && cmd.CalledAs() == "" {
		err = usageError{err} // no such command
	}
	if err == nil && !a.committed.Load() {
		err = ctx.Err()
	}
	return a.exitCode(ctx, cmd, err)
}

// screen is standard output, with the width and the colours that it allows.
func (a *app) screen() *term.Screen {
	return term.NewScreen(a.stdout, a.getenv)
}

// warnf writes one line to standard error. Its arguments may be foreign text.
func (a *app) warnf(format string, args ...any) {
	fmt.Fprintln(a.stderr, "warning:", term.Text(fmt.Sprintf(format, args...)))
}

// failf reports a failure that does not stop the command, and returns the
// error to end it with.
func (a *app) failf(format string, args ...any) error {
	fmt.Fprintln(a.stderr, "error:", term.Text(fmt.Sprintf(format, args...)))
	return errReported
}
