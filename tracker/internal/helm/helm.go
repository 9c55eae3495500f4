// Package helm renders a chart with the operator's helm, which gets no cluster, no
// credentials and no folder but a private one.
package helm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/bumper/bumper/manifests/chartvalues"
	"github.com/bumper/bumper/tracker/internal/scratch"
)

const (
	timeout   = time.Minute
	maxOutput = 32 << 20
)

// Request is one chart to render.
type Request struct {
	Archive      []byte
	Installation chartvalues.Installation
	// Kubernetes is a minor version, or empty for helm's own.
	Kubernetes string
	// APIs are those that the cluster has beside the built-in ones.
	APIs []string
}

// Failure is helm's message about a chart that does not render. It may quote the values.
type Failure string

func (f Failure) Error() string { return string(f) }

// dnsLabel is what Helm takes for a release, and Kubernetes for a namespace.
var dnsLabel = regexp.MustCompile(`^[a-z0-9](?:[-a-z0-9.]{0,51}[a-z0-9])?$`)

func labelOr(name, fallback string) string {
	if dnsLabel.MatchString(name) {
		return name
	}
	return fallback
}

// Render returns a chart's objects, or a Failure. Any other error says nothing of the chart.
func Render(ctx context.Context, program string, req Request) ([]byte, error) {
	dir, err := scratch.Dir()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	values, err := json.Marshal(req.Installation.Values)
	if err = cmp.Or(err, os.WriteFile(filepath.Join(dir, "values.json"), values, 0o600), os.WriteFile(filepath.Join(dir, "chart.tgz"), req.Archive, 0o600)); err != nil {
		return nil, err
	}
	// helm's own check of the schema would fetch whatever address that refers to.
	args := []string{
		"template", labelOr(req.Installation.Name, "release"), "./chart.tgz", "--values=values.json", "--skip-tests", "--skip-schema-validation",
		"--namespace=" + labelOr(req.Installation.Namespace, "default"),
	}
	if req.Kubernetes != "" {
		args = append(args, "--kube-version="+req.Kubernetes+".0")
	}
	for _, api := range req.APIs {
		args = append(args, "--api-versions="+api)
	}

	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it took more than %v", timeout))
	defer cancel()
	var stdout, stderr cappedBuffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, environment(dir), &stdout, &stderr, time.Second
	if err = cmd.Run(); err == nil {
		return stdout.text.Bytes(), nil
	}
	_, message, isHelms := strings.Cut(stderr.text.String(), "Error: ")
	switch {
	case strings.HasPrefix(message, "unknown flag"):
		return nil, fmt.Errorf("%s is too old: install helm 3.16 or later", program)
	case isHelms && ctx.Err() == nil && stdout.err == nil:
		message, _, _ = strings.Cut(message, "\nUse --debug")
		return nil, Failure(strings.TrimSpace(message))
	}
	return nil, fmt.Errorf("run %s: %w", program, cmp.Or(context.Cause(ctx), stdout.err, err))
}

// environment keeps what a version manager's shim needs to find helm.
func environment(dir string) (variables []string) {
	for _, name := range []string{"PATH", "HOME", "SYSTEMROOT"} {
		variables = append(variables, name+"="+os.Getenv(name))
	}
	for _, name := range []string{"HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME", "KUBECONFIG"} {
		variables = append(variables, name+"="+filepath.Join(dir, name))
	}
	return append(variables, "TMPDIR="+dir)
}

type cappedBuffer struct {
	text bytes.Buffer
	err  error
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > maxOutput {
		b.err = errors.New("it wrote more than 32 MiB")
		return 0, b.err
	}
	return b.text.Write(p)
}
