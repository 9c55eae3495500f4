package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"github.com/bumper/bumper/tracker/model"

	"github.com/spf13/cobra"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/tracker/config"
)

const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
	exitFound  = 3
)

var (
	// errReported ends a run whose output already says what failed.
	errReported = errors.New("a lookup, read or write failed")
	// errFound ends a run that found what it was asked to fail on.
	errFound = errors.New("found something to fail on")
)

// usageError is a mistake on the command line.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usageErrorf(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// exitCode tells the user what went wrong, unless the command has, and turns
// it into the exit code.
func (a *app) exitCode(ctx context.Context, cmd *cobra.Command, err error) int {
	switch {
	case err == nil:
		return exitDone
	case ctx.Err() != nil:
		fmt.Fprintln(a.stderr, "bumper: interrupted")
		return exitFailed
	case errors.Is(err, errReported), isClosedOutput(err):
		return exitFailed
	case errors.Is(err, errFound):
		return exitFound
	}
	fmt.Fprintln(a.stderr, "bumper:", term.Lines(err.Error()))
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(a.stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return exitUsage
	}
	_, impossible := errors.AsType[*model.UsageError](err)
	_, misconfigured := errors.AsType[*config.Error](err)
	if impossible || misconfigured {
		return exitUsage
	}
	return exitFailed
}

// isClosedOutput is true when the reader of a pipe has left, and wants no message.
func isClosedOutput(err error) bool {
	failure, ok := errors.AsType[*fs.PathError](err)
	return ok && failure.Path == os.Stdout.Name() && errors.Is(failure, syscall.EPIPE)
}
