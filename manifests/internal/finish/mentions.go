package finish

import (
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/companion"
	"github.com/bumper/bumper/manifests/internal/reason"
)

var (
	// explained are the reasons that say whose a line is, or that nothing runs it.
	explained = []reason.Reason{
		reason.Comment, reason.Description, reason.LongerVersion, reason.OtherEntry, reason.OtherPin, reason.OtherApp, reason.OtherRecord,
		reason.NearerPin, reason.MachineName, reason.ChartVersion, reason.ChartField, reason.PackageVersion, reason.NamedForLine,
	}
	// nearOnly are the reasons for which the component's name only has to stand somewhere near.
	nearOnly = []reason.Reason{reason.NoEvidence, reason.Documentation, reason.TestData, reason.OnTheSide, reason.OtherURL}
)

// MayHaveToChange tells a mention that a person should look at from one that is known to stay.
func (j *Job) MayHaveToChange(f companion.Finding) bool {
	why, line := f.Reason, f.File.LineAt(f.Offset)
	switch {
	case f.Independence().Is(reason.LowerBound), j.scanned.RoleOf(f.File.Path).Role == claim.Copied:
		return false
	case slices.ContainsFunc(nearOnly, why.Is):
		isNamed := slices.ContainsFunc(j.names(), func(name string) bool { return hasWords(line.Text, name) })
		endsLine := strings.Trim(line.Text[min(f.Offset+len(f.Old)-line.Start, len(line.Text)):], `"',; `) == ""
		return !f.Independence().IsSet() && (isNamed || endsLine && why.Is(reason.NoEvidence))
	case why.Remedy() != "":
		// A skipped pin stays on purpose, unless only bumper cannot edit it.
		return why.Is(reason.Encrypted) || why.Is(reason.OwnImage) || why.Is(reason.Generated)
	}
	return !slices.ContainsFunc(explained, why.Is)
}
