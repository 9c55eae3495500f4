//go:build unix

package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bumper/bumper/registry/registrytest"
)

// manyPods is a tree with enough files for a signal to arrive among the writes.
type manyPods struct {
	t   *testing.T
	dir string
}

const podCount = 200

func podAt(tag string) string {
	return "kind: Pod\nspec:\n  containers:\n    - image: example.com/web:" + tag + "\n"
}

func newManyPods(t *testing.T) manyPods {
	pods := manyPods{t, t.TempDir()}
	for i := range podCount {
		if err := os.WriteFile(pods.path(i), []byte(podAt("1.0.0")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return pods
}

func (p manyPods) path(i int) string { return filepath.Join(p.dir, fmt.Sprintf("pod-%03d.yaml", i)) }

// bumped counts the new files, and fails on one that is neither old nor new.
func (p manyPods) bumped() (n int) {
	for i := range podCount {
		switch content := readText(p.t, p.path(i)); content {
		case podAt("1.0.1"):
			n++
		case podAt("1.0.0"):
		default:
			p.t.Fatalf("%s is damaged: %q", p.path(i), content)
		}
	}
	return n
}

func (p manyPods) strays() int {
	entries, err := os.ReadDir(p.dir)
	if err != nil {
		p.t.Fatal(err)
	}
	return len(entries) - podCount
}

func (p manyPods) startApply(registry http.Handler) (*exec.Cmd, *strings.Builder) {
	server := httptest.NewServer(registry)
	p.t.Cleanup(server.Close)
	var stderr strings.Builder
	apply := exec.CommandContext(p.t.Context(), "bumper", "-C", p.dir, "apply", "--mirror", "*="+server.URL)
	apply.Env, apply.Stderr = []string{"HOME=" + p.t.TempDir(), "GOCOVERDIR=" + os.Getenv("GOCOVERDIR")}, &stderr
	if err := apply.Start(); err != nil {
		p.t.Fatal(err)
	}
	return apply, &stderr
}

// signalWhileWriting returns once apply has ended.
func (p manyPods) signalWhileWriting(signal os.Signal) {
	apply, stderr := p.startApply(webRegistry())
	ended := make(chan error, 1)
	go func() { ended <- apply.Wait() }()
	for p.strays() == 0 && readText(p.t, p.path(0)) == podAt("1.0.0") {
		select {
		case err := <-ended:
			if err != nil {
				p.t.Fatalf("apply ended before it wrote: %v\n%s", err, stderr)
			}
			return
		case <-time.After(time.Millisecond):
		}
	}
	_ = apply.Process.Signal(signal) // it may just have finished
	<-ended
}

func webRegistry() http.Handler {
	return registrytest.New(registrytest.Catalog{"example.com/web": registrytest.Tags("1.0.0", "1.0.1")})
}

func TestInterruptDuringLookupsChangesNothing(t *testing.T) {
	t.Parallel()
	pods := newManyPods(t)
	asked := make(chan struct{})
	tell := sync.OnceFunc(func() { close(asked) })
	apply, stderr := pods.startApply(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) {
		tell()
		<-req.Context().Done()
	}))
	<-asked
	if err := apply.Process.Signal(syscall.SIGINT); err != nil {
		t.Fatal(err)
	}
	if err := apply.Wait(); apply.ProcessState.ExitCode() != exitFailed || stderr.String() != "bumper: interrupted\n" {
		t.Errorf("got %v and %q", err, stderr)
	}
	if n := pods.bumped(); n != 0 {
		t.Errorf("%d files changed", n)
	}
}

func TestInterruptDuringWritesLetsThemFinish(t *testing.T) {
	t.Parallel()
	pods := newManyPods(t)
	pods.signalWhileWriting(syscall.SIGINT)
	if n, strays := pods.bumped(), pods.strays(); n != podCount || strays != 0 {
		t.Errorf("%d of %d files changed, and %d others were left", n, podCount, strays)
	}
}

func TestKillDuringWritesIsMendedByTheNextRun(t *testing.T) {
	t.Parallel()
	pods := newManyPods(t)
	pods.signalWhileWriting(syscall.SIGKILL)
	t.Logf("the kill left %d of %d files changed, and %d others", pods.bumped(), podCount, pods.strays())

	apply, stderr := pods.startApply(webRegistry())
	if err := apply.Wait(); err != nil {
		t.Fatalf("%v\n%s", err, stderr)
	}
	if n, strays := pods.bumped(), pods.strays(); n != podCount || strays != 0 {
		t.Errorf("%d of %d files changed, and %d others were left", n, podCount, strays)
	}
}

// stuckOutput is a reader of the output who never reads.
type stuckOutput struct{ reached, released chan struct{} }

func (o stuckOutput) Write(p []byte) (int, error) {
	close(o.reached)
	<-o.released
	return len(p), nil
}

func TestInterruptEndsWorkThatNeverLooksAtIt(t *testing.T) {
	for name, isStuck := range map[string]bool{"it goes on": true, "it ends just then": false} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				out := stuckOutput{make(chan struct{}), make(chan struct{})}
				ctx, interrupt := context.WithCancel(t.Context())
				go func() {
					<-out.reached
					if interrupt(); isStuck {
						time.Sleep(time.Hour)
					}
					close(out.released)
				}()
				start := time.Now()
				code := (&app{stdout: out, stderr: io.Discard, getenv: func(string) string { return "" }}).run(ctx, []string{"version"})
				if code != exitFailed || time.Since(start) > stopTime {
					t.Errorf("exit %d after %v", code, time.Since(start))
				}
				<-out.released
			})
		})
	}
}
