package evidence

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bumper/bumper/registry/netutil"
)

const (
	scanTimeout   = 10 * time.Minute // the first scan also downloads a database
	maxReportSize = 256 << 20
)

// Locate says where a repository is really read from, and whether that host
// may be reached without TLS.
type Locate func(repository string) (where string, insecure bool)

// Scanner runs trivy or grype.
type Scanner struct {
	path string
	tool
	environ []string
	locate  Locate

	running sync.Mutex // both lock their database while they run
	reports netutil.Memo[[]Vulnerability]
}

// tool is what differs between the scanners.
type tool struct {
	name      string
	arguments func(reference string) []string
	insecure  string // the variable that allows plain HTTP
	parse     func(report []byte, log string) ([]Vulnerability, error)
}

// scannerVariable matches what a scanner needs from the environment. Listing
// those, and not the secrets, also keeps out the secrets that we do not know.
var scannerVariable = regexp.MustCompile(`(?i)^(?:(?:TRIVY|GRYPE|XDG)_\w+|PATH|PATHEXT|HOME|USERPROFILE|(?:LOCAL)?APPDATA|SYSTEMROOT|TMPDIR|TE?MP|(?:HTTPS?|NO)_PROXY|SSL_CERT_(?:FILE|DIR)|DOCKER_CONFIG)=`)

// reportVariable matches settings, made for a job's other scans, that would
// divert the report, hide the log or make a finding a failure.
var reportVariable = regexp.MustCompile(`(?i)^(?:TRIVY_(?:OUTPUT|QUIET|EXIT_ON_EOL)|GRYPE_(?:FILE|LOG_QUIET|FAIL_ON_SEVERITY))=`)

// NewScanner finds a program, whose file name must say which scanner it is.
func NewScanner(program string, environ []string, locate Locate) (*Scanner, error) {
	i := slices.IndexFunc(tools, func(t tool) bool { return strings.Contains(strings.ToLower(filepath.Base(program)), t.name) })
	if i < 0 {
		return nil, fmt.Errorf("unknown scanner %q: name trivy or grype, or the path to one of them", program)
	}
	s := &Scanner{tool: tools[i], locate: locate}
	path, err := exec.LookPath(program)
	if err == nil {
		s.path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: install %s, or give the path to it", err, s.name)
	}
	s.environ = slices.DeleteFunc(slices.Clone(environ), func(v string) bool { return !scannerVariable.MatchString(v) || reportVariable.MatchString(v) })
	return s, nil
}

func (s *Scanner) scan(ctx context.Context, repository, version, platform string) ([]Vulnerability, error) {
	// The operator's settings come later, and so outrank these. trivy would give up after 5 minutes.
	environ := append([]string{"NO_COLOR=1", "TRIVY_TIMEOUT=" + scanTimeout.String(), strings.ToUpper(s.name) + "_PLATFORM=" + platform}, s.environ...)
	if s.locate != nil {
		var insecure bool
		if repository, insecure = s.locate(repository); insecure {
			environ = append(environ, s.insecure)
		}
	}
	reference := repository + version
	return s.reports.Do(ctx, reference+" "+platform, func() ([]Vulnerability, error) {
		found, err := s.run(ctx, reference, environ)
		if err != nil {
			return nil, fmt.Errorf("scan %s with %s: %w", reference, s.name, err)
		}
		return found, nil
	})
}

func (s *Scanner) run(ctx context.Context, reference string, environ []string) ([]Vulnerability, error) {
	s.running.Lock()
	defer s.running.Unlock()
	// Both read settings from their working directory, so it is an empty one and
	// not a repository, which could send them elsewhere.
	dir, err := os.MkdirTemp("", "bumper-scan-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)

	ctx, cancel := context.WithTimeout(ctx, scanTimeout)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, s.path, s.arguments(reference)...)
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.WaitDelay = dir, environ, &stderr, time.Second
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { stdout.Close() }) // a child of the scanner may hold it open
	report, readErr := io.ReadAll(io.LimitReader(stdout, maxReportSize))
	stdout.Close() // stops a report that goes past the limit
	if err := cmp.Or(cmd.Wait(), readErr); err != nil {
		return nil, explainFailure(cmp.Or(ctx.Err(), err), stderr.String())
	}
	return s.parse(report, stderr.String())
}
