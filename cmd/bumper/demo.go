package main

import (
	"context"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/bumper/bumper/cmd/bumper/internal/demo"
	"github.com/bumper/bumper/cmd/bumper/internal/term"
)

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Show bumper at work on a sample cluster",
		Long: `Writes a small repository to a temporary folder, starts a registry on loopback,
and runs check, apply and pr there. It needs git and no network, and leaves
nothing behind.`,
		Example: "  bumper demo",
		Args:    arguments(),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.demo(cmd.Context()) },
	}
}

func (a *app) demo(ctx context.Context) error {
	// Otherwise "bumper demo | head" would end the process before it cleans up.
	closed := make(chan os.Signal, 1)
	signal.Notify(closed, syscall.SIGPIPE)
	defer signal.Stop(closed)

	scratch, err := os.MkdirTemp("", "bumper-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	sandbox, stop, err := a.demoApp(ctx, scratch)
	if err != nil {
		return err
	}
	defer stop()

	screen := a.screen()
	screen.Paragraph(term.Cyan, "# ", "A small cluster repository with no configuration, and a registry on loopback whose tags, dates and files are examples.")
	for _, step := range []struct{ caption, command string }{
		{"What is behind? The three DNS images move as one.", "check"},
		{"A version in a Go constant moves with its checksum.", "apply --dry-run --only runc"},
		{"An image moves with its object's name, its label and a script's variable, and with nothing else.", "apply --dry-run --only fluentd-gcp"},
		{"A chart's pull request warns of a value that would be lost.", "pr --forge local --only metrics-store"},
	} {
		screen.Blank()
		screen.Paragraph(term.Cyan, "# ", step.caption)
		screen.Line(term.Bold, "$ bumper "+step.command)
		if err := screen.Flush(); err != nil {
			return err
		}
		if sandbox.run(ctx, strings.Fields(step.command)) != exitDone {
			return errReported
		}
	}
	screen.Blank()
	screen.Paragraph(term.Cyan, "# ", "Now try it in your own repository:")
	screen.Line(term.Plain, `bumper check              # what is behind; changes nothing
bumper apply --dry-run    # the lines that would change
bumper pr --forge local   # local branches, and their pull request bodies
bumper pr                 # real pull requests, with your forge's token
bumper init               # a workflow that does so every night`)
	return screen.Flush()
}

// demoApp returns the program as it runs in the demo's repository, with the
// demo's registry, and none of the user's settings or tokens.
func (a *app) demoApp(ctx context.Context, scratch string) (sandbox *app, stop func(), err error) {
	dir := filepath.Join(scratch, "cluster")
	if err := demo.WriteRepository(ctx, dir); err != nil {
		return nil, nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, nil, err
	}
	server := &http.Server{Handler: demo.Registry(a.now()), ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // it ends with an error when it is closed

	settings := map[string]string{
		"BUMPER_MIRROR":     "*=http://" + listener.Addr().String(),
		"BUMPER_ADVISORIES": advisoriesOff,
		"BUMPER_CACHE_DIR":  filepath.Join(scratch, "cache"),
	}
	getenv := func(name string) string {
		if slices.Contains([]string{"TERM", "WT_SESSION", "NO_COLOR", "COLUMNS"}, name) {
			return a.getenv(name)
		}
		return settings[name]
	}
	sandbox = &app{stdout: a.stdout, stderr: a.stderr, getenv: getenv, now: a.now, dir: dir}
	return sandbox, func() { server.Close() }, nil
}
