package claim

import (
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/known"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/registry/imagename"
)

var (
	plainVersion = regexp.MustCompile(`^v?\d+(\.\d+){1,2}([-+][\w.+-]+)?$`)
)

// IsPlainVersion tells whether text is two or three numbers, perhaps with a suffix, and nothing else.
func IsPlainVersion(text string) bool { return plainVersion.MatchString(text) }

// HasDottedNumber tells whether text has a dot between two digits.
func HasDottedNumber(text string) bool {
	for i := 1; i < len(text)-1; i++ {
		if text[i] == '.' && imagename.IsDigit(text[i-1]) && imagename.IsDigit(text[i+1]) {
			return true
		}
	}
	return false
}

// Stated starts the claim of an upstream that a person has named.
func Stated(kind manifests.Kind, name, tagPrefix string) Claim {
	c := Claim{Kind: kind}
	switch kind {
	case manifests.Image:
		if c.Upstream, _ = imagename.Full(name); c.Upstream == "" {
			c.Upstream, c.Unresolved = name, reason.InvalidCommentName
		}
	case manifests.Chart:
		c.SetChart(name, "")
	default:
		if remote, ok := ParseRemote(name); ok {
			name = remote.String()
		} else if host, _ := imagename.SplitHost(name); host == "" {
			name = "github.com/" + name
		}
		c.SetRelease(name, tagPrefix)
	}
	return c
}

// KnownAs returns the component that a variable is named for. A prefix, as Ansible roles
// put before their variables, is passed over if the version is a whole one.
func KnownAs(variable, version string) *known.Component {
	words := strings.Fields(naming.Subject(variable))
	for i := range words {
		component := known.Named(strings.Join(words[i:], ""))
		if component == nil {
			continue
		}
		if i == 0 || strings.Count(version, ".") >= 2 && known.Named(words[i-1]) == nil {
			return component
		}
	}
	return nil
}

// SetGuess gives a version that had only a name an upstream, which holds only if it has that version.
func (c *Claim) SetGuess(address manifests.Address) {
	c.Kind, c.Upstream, c.IsGuess = address.Kind, address.Upstream, true
	if c.Kind == manifests.Release {
		c.SetRelease(address.Upstream, "")
	}
}
