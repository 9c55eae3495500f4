package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bumper/bumper/registry/netutil"
)

// nullFile is git's name for no file, on Windows too.
const nullFile = "/dev/null"

// runner starts git in one repository, with one environment.
type runner struct {
	dir    string
	env    []string
	config []setting
}

type setting struct{ key, value string }

func newRunner(dir string) runner {
	r := runner{dir: dir, env: slices.DeleteFunc(os.Environ(), isUnsafeVariable)}
	return r.withEnv(
		"LC_ALL=C", // messages are matched
		"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "GCM_INTERACTIVE=never",
		"GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1", "GIT_NO_REPLACE_OBJECTS=1",
	).withConfig(
		setting{"core.hooksPath", nullFile},
		setting{"core.fsmonitor", ""},
		setting{"gc.auto", "0"},
		setting{"maintenance.auto", "false"},
	)
}

// isUnsafeVariable reports whether a variable would point git at another repository,
// as those of a calling hook do, or make it log its requests.
func isUnsafeVariable(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	switch name {
	case "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_NAMESPACE",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_SHALLOW_FILE", "GIT_CONFIG",
		"GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_CURL_VERBOSE", "GIT_TRACE_CURL", "GIT_TRACE_REDACT":
		return true
	}
	return false
}

func (r runner) withEnv(variables ...string) runner {
	r.env = slices.Concat(r.env, variables)
	return r
}

func (r runner) withConfig(settings ...setting) runner {
	r.config = slices.Concat(r.config, settings)
	return r
}

func (r runner) getenv(name string) string {
	for _, variable := range slices.Backward(r.env) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// command passes settings in the environment, where other users cannot read
// them, after any that are there already.
func (r runner) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = r.dir
	cmd.Env = slices.Clone(r.env)
	n, _ := strconv.Atoi(r.getenv("GIT_CONFIG_COUNT"))
	for _, s := range r.config {
		cmd.Env = append(cmd.Env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", n, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", n, s.value))
		n++
	}
	cmd.Env = append(cmd.Env, "GIT_CONFIG_COUNT="+strconv.Itoa(n))
	cmd.WaitDelay = time.Second // a killed git's helpers may hold the pipes open
	return cmd
}

// pipe returns git's output, also when git fails.
func (r runner) pipe(ctx context.Context, stdin io.Reader, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := r.command(ctx, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, &stdout, &stderr
	err := cmd.Run()
	var exit *exec.ExitError
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return stdout.Bytes(), nil
	case ctx.Err() != nil:
		return nil, fmt.Errorf("git %s: %w", args[0], context.Cause(ctx))
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%w; install git 2.32 or later", err)
	case errors.As(err, &exit):
		return stdout.Bytes(), &exitError{command: args[0], code: exit.ExitCode(), stderr: netutil.OneLine(stderr.String())}
	}
	return nil, fmt.Errorf("git %s: %w", args[0], err)
}

// run returns git's output without the final newline.
func (r runner) run(ctx context.Context, args ...string) (string, error) {
	out, err := r.pipe(ctx, nil, args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

type exitError struct {
	command string
	code    int
	stderr  string
}

func (e *exitError) Error() string {
	if e.stderr == "" {
		return fmt.Sprintf("git %s: exit status %d", e.command, e.code)
	}
	return fmt.Sprintf("git %s: %s", e.command, e.stderr)
}

func exitCode(err error) int {
	if exit, ok := errors.AsType[*exitError](err); ok {
		return exit.code
	}
	return -1
}

func containsAny(text string, parts ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func lines(items []string) io.Reader {
	return strings.NewReader(strings.Join(items, "\n") + "\n")
}
