package group

import (
	"time"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
	"github.com/bumper/bumper/tracker/config"
)

// Rulebook is the configuration as the command line amends it.
type Rulebook struct {
	config config.Config
	level  version.Level
	minAge *time.Duration
}

// NewRulebook takes the level and the minimum age that replace the configured ones, if any do.
func NewRulebook(settings *config.Config, level version.Level, minAge *time.Duration) *Rulebook {
	book := &Rulebook{*settings, level, minAge}
	if level != 0 {
		book.config.Level = version.Major // only the components' own levels still limit the given one
	}
	return book
}

func (b *Rulebook) rule(kind manifests.Kind, names, upstreams []string, tag string) config.Rule {
	rule := b.config.Rule(kind, names, upstreams, version.Parse(tag))
	if b.level != 0 {
		rule.Level = min(rule.Level, b.level)
	}
	if b.minAge != nil {
		rule.MinAge = config.Age(*b.minAge)
	}
	rule.PinDigests = rule.PinDigests && kind == manifests.Image
	return rule
}

// RuleOf returns the rule of a pin, before it is grouped with others.
func (b *Rulebook) RuleOf(pin manifests.Pin) config.Rule {
	return b.rule(pin.Kind, []string{imagename.ShortName(pin.Upstream), pin.Name}, []string{pin.Upstream}, pin.Tag)
}
