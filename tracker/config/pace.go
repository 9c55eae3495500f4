package config

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/bumper/bumper/manifests/version"
)

// AutoMerge is the largest step that is merged unread. The zero value leaves that to pullRequests.autoMerge.
type AutoMerge struct {
	level version.Level
	isSet bool
}

const none = "none"

// UnmarshalText reads a level, or none.
func (a *AutoMerge) UnmarshalText(text []byte) error {
	if *a = (AutoMerge{isSet: len(text) > 0}); strings.EqualFold(string(text), none) || a.level.UnmarshalText(text) == nil {
		return nil
	}
	return fmt.Errorf("%q is not a level: use none, digest, patch, minor or major", text)
}

// Or returns the level, which is 0 for none, or the usual one if none is set.
func (a AutoMerge) Or(usual version.Level) version.Level {
	if a.isSet {
		return a.level
	}
	return usual
}

// String is empty for the zero value.
func (a AutoMerge) String() string {
	if a.isSet && a.level == 0 {
		return none
	}
	return a.level.String()
}

// HasAutoMerge reports whether any step may be merged unread.
func (c *Config) HasAutoMerge() bool {
	return c.PullRequests.AutoMerge != 0 || slices.ContainsFunc(c.Components, func(entry Component) bool { return entry.AutoMerge.level != 0 })
}

// Schedule is the times at which a run may propose a component. The zero Schedule is all.
type Schedule struct {
	text  string
	times *cron.SpecSchedule
}

// UnmarshalText reads a cron expression, in UTC unless it begins with CRON_TZ=. No job starts on the
// minute, so one that names a single minute stands for its whole days, and any other for its whole hours.
func (s *Schedule) UnmarshalText(text []byte) error {
	written := strings.Join(strings.Fields(string(text)), " ")
	if *s = (Schedule{}); written == "" {
		return nil
	}
	parsed, err := cron.ParseStandard(withZone(written))
	times, isCron := parsed.(*cron.SpecSchedule)
	if err != nil || !isCron || times.Next(time.Unix(0, 0)).IsZero() {
		return fmt.Errorf(`%q is not a time that cron knows: write minute, hour, day, month and weekday (0 to 6), such as "0 6 * * mon"`, text)
	}
	const everyMinute, everyHour = 1<<60 - 1, 1<<24 - 1
	if bits.OnesCount64(times.Minute&everyMinute) == 1 {
		times.Hour = everyHour
	}
	times.Minute = everyMinute
	*s = Schedule{written, times}
	return nil
}

func withZone(expression string) string {
	if strings.Contains(expression, "TZ=") {
		return expression + " " // the library needs a space after the zone
	}
	return "CRON_TZ=UTC " + expression
}

// Next returns now if the schedule is open, and else when it opens.
func (s Schedule) Next(now time.Time) time.Time {
	if s.times == nil {
		return now
	}
	if next := s.times.Next(now.Truncate(time.Minute).Add(-time.Second)); next.After(now) {
		return next
	}
	return now
}

func (s Schedule) String() string { return s.text }

// remedy says what to change in an entry whose parts do not fit its promotion. A split may also come from another entry.
func (c *Component) remedy() string {
	for i, part := range c.Promote.Order {
		switch {
		case len(c.Promote.Order) < 2 || slices.Index(c.Promote.Order, part) < i:
			return "needs two or more parts in promote.order, each once"
		case len(c.Split) > 0 && c.Split[part] == nil:
			return fmt.Sprintf("promotes through %q, which is no part of its split", part)
		}
	}
	return ""
}
