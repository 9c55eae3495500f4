package companion

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/version"
)

var (
	urlBefore = regexp.MustCompile(`\b(?:https?|gs|s3)://[^\s"'<>()]*$`)
	urlAfter  = regexp.MustCompile(`^[^\s"'<>()]*`)
)

// url returns the URL that the version stands in, or "".
func (o *occurrence) url() string {
	if strings.Contains(o.before(), "://") {
		if head := urlBefore.FindString(o.before()); head != "" {
			return head + o.written() + urlAfter.FindString(o.after())
		}
	}
	return ""
}

// isOwnURL tells whether a part of the URL's path names the component. An operating
// system's name is in many URLs, so it counts only in the folder of a pin.
func (o *occurrence) isOwnURL() bool {
	url := o.url()
	return url != "" && o.isDotted() && !o.IsLonger() && slices.ContainsFunc(strings.Split(url, "/")[3:], func(part string) bool {
		name, _ := cutVersion(strings.ReplaceAll(part, "_", "-"))
		return o.isCalled(naming.Owner(name)) && (!naming.IsOperatingSystem(naming.Owner(name)) || o.hasPinBeside(o.file.Path))
	})
}

// isInOtherDownload tells whether the scan has traced the URL's tag to a pin that stays.
func (o *occurrence) isInOtherDownload() bool {
	head := urlBefore.FindString(o.before())
	for start := range version.NumbersIn(head + o.written()) {
		at := o.Start - len(head) + start
		if of, pins := o.followerAt(at), o.pinsAt(at); of != "" && !slices.Contains(o.images, of) || len(pins) > 0 && !o.movesAny(pins) && pins[0].IsActive() {
			return true
		}
	}
	return false
}
