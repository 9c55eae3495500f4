package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/bumper/bumper/registry/registrytest"
)

var update = flag.Bool("update", false, "rewrite golden and generated files")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"bumper": func() {
		if os.Getenv(skipPauses) == "" {
			main()
		}
		noSleep := func(context.Context, time.Duration) error { return nil }
		(&app{stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv, now: time.Now, sleep: noSleep}).main()
	}})
}

// skipPauses is a variable that makes the tests' bumper retry at once.
const skipPauses = "BUMPER_TEST_SKIP_PAUSES"

// TestScripts runs the user scenarios in testdata/script.
func TestScripts(t *testing.T) {
	testscript.Run(t, scriptParams("testdata/script"))
}

// scriptParams gives the scripts in dir an empty home, a git that reads no
// configuration of the machine, conditions such as [root] and [exec:helm], and these commands:
//
//	exits CODE PROGRAM [ARG]...  runs a program that must end with that code
//	commit [MESSAGE]             commits all, in a new repository if need be
//	registry FILE [CHART=DIR]... serves a catalog, and points bumper at it
//	crlf FILE...                 gives files Windows line ends
func scriptParams(dir string) testscript.Params {
	return testscript.Params{
		Dir:                 dir,
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".tmp", "home")
			env.Vars = append(env.Vars,
				"HOME="+home,
				"GIT_CONFIG_NOSYSTEM=1",
				"GIT_CEILING_DIRECTORIES="+filepath.Dir(env.WorkDir),
				"GIT_TERMINAL_PROMPT=0",
				// A script that forgets its registry still stays on loopback.
				"BUMPER_MIRROR=*=127.0.0.1:1",
				"BUMPER_ADVISORIES=off",
				"GORACE=atexit_sleep_ms=0",
			)
			return os.MkdirAll(home, 0o700)
		},
		Condition: func(name string) (bool, error) {
			if name != "root" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return os.Geteuid() == 0, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"registry": scriptRegistry,
			"exits":    scriptExits,
			"commit":   scriptCommit,
			"crlf":     scriptCRLF,
		},
	}
}

func scriptExits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM [ARG]...")
	}
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func scriptCommit(ts *testscript.TestScript, _ bool, args []string) {
	message := append(args, "Change the manifests")[0]
	if _, err := os.Stat(ts.MkAbs(".git")); err != nil {
		ts.Check(ts.Exec("git", "init", "--quiet", "--initial-branch=main"))
	}
	ts.Check(ts.Exec("git", "add", "--all", "--", ".", ":!.tmp"))
	ts.Check(ts.Exec("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message", message))
}

func scriptCRLF(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(strings.ReplaceAll(ts.ReadFile(name), "\n", "\r\n")), 0o600))
	}
}

// scriptRegistry serves a registrytest.Catalog in JSON, and sets $REGISTRY to
// its address. A second call replaces the first. It also serves $WORK/web/HOST/PATH.
func scriptRegistry(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) == 0 {
		ts.Fatalf("usage: registry FILE [CHART=DIR]...")
	}
	var catalog registrytest.Catalog
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &catalog))
	for _, arg := range args[1:] {
		chart, dir, _ := strings.Cut(arg, "=")
		catalog[chart] = chartVersions(ts, dir)
	}
	images, web := registrytest.New(catalog), os.DirFS(filepath.Join(ts.Getenv("WORK"), "web"))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if content, err := fs.ReadFile(web, r.URL.Path[1:]); err == nil {
			_, _ = w.Write(content)
		} else {
			images.ServeHTTP(w, r)
		}
	}))
	ts.Defer(server.Close)
	ts.Setenv("REGISTRY", server.Listener.Addr().String())
	ts.Setenv("BUMPER_MIRROR", "*="+server.Listener.Addr().String())
}

// chartVersions reads each folder of dir as the version of its name. The files of
// the folder "all" are in every version that lacks them.
func chartVersions(ts *testscript.TestScript, dir string) (tags []registrytest.Tag) {
	folders, err := os.ReadDir(ts.MkAbs(dir))
	ts.Check(err)
	for i, folder := range folders {
		tag := registrytest.Tag{Name: folder.Name(), Created: time.Date(2024, time.March, 1+i, 0, 0, 0, 0, time.UTC), Files: map[string]string{}}
		for _, layer := range []string{"all", tag.Name} {
			_ = fs.WalkDir(os.DirFS(ts.MkAbs(filepath.Join(dir, layer))), ".", func(name string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() {
					tag.Files[name] = ts.ReadFile(filepath.Join(dir, layer, name))
				}
				return err // "all" may be absent
			})
		}
		if tag.Name != "all" {
			tag.Files["Chart.yaml"] += fmt.Sprintf("apiVersion: v2\nname: %s\nversion: %s\n", filepath.Base(dir), tag.Name)
			tags = append(tags, tag)
		}
	}
	return tags
}
