package evidence

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/bumper/bumper/registry/netutil"
)

const maxReason = 800

var errTransient = errors.New("a later run may succeed")

var (
	// Both scanners spread an error over lines. grype only warns of why it has no database.
	firstError = regexp.MustCompile(`(?s)\b(?:FATAL|ERROR)\s+(.*)|\bWARN\s+(error updating db.*)`)
	// Neither scanner's exit code tells a transient failure from a lasting one.
	transientError = regexp.MustCompile(`dial tcp|i/o timeout|deadline exceeded|connection reset|unexpected EOF|TOOMANYREQUESTS|status code (?:429|5\d\d)`)
)

// explainFailure adds the reason in a scanner's log to the way it ended.
func explainFailure(exit error, log string) error {
	reason := strings.TrimSpace(log)
	reason = reason[strings.LastIndexByte(reason, '\n')+1:]
	if found := firstError.FindStringSubmatch(log); found != nil {
		reason = found[1] + found[2]
	}
	reason = netutil.OneLine(reason)
	transient := transientError.MatchString(reason)
	if text := []rune(reason); len(text) > maxReason {
		reason = "…" + string(text[len(text)-maxReason:]) // the cause comes last
	}
	if transient {
		return fmt.Errorf("%w: %s; %w", exit, reason, errTransient)
	}
	return fmt.Errorf("%w: %s", exit, reason)
}
