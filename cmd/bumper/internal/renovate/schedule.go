package renovate

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/bumper/bumper/tracker/config"
)

const always = "* * * * *"

func readSchedule(r *rule, windows words) func(*policy) {
	at, cron := r.at("schedule"), ""
	for _, window := range windows {
		cron = cmp.Or(cron, cronOf(window))
	}
	switch {
	case len(windows) == 0 || cron == always:
		cron = ""
	case cron == "":
		r.fallShort(at, Hold, "bumper cannot read this time: write schedule as cron")
		return nil
	case len(windows) > 1:
		r.fallShort(at, Changed, "a component has one schedule, so only "+cron+" is kept: run bumper within it")
	case !strings.HasPrefix(cron, "* * "):
		r.fallShort(at, Changed, "bumper must run within these hours: see that the workflow's own schedule does")
	}
	return func(p *policy) { p.schedule = cron }
}

var (
	cronWindow = regexp.MustCompile(`^\* \S+ (\* \S+ \S+|\S+ \S+ \*)$`) // given both, Renovate needs day and weekday, and cron either
	clause     = regexp.MustCompile(`\b(?:(before|after) (\d\d?)(?::00)? ?([ap]m)?|(sun|mon|tue|wed|thu|fri|sat)(?:s|nes|rs|ur)?days?|(week(?:day|end))s?|(the first day of the month)|at any time|every day|on|every|and)\b|,`)
)

// cronOf reads cron and the usual phrases, such as "before 6am on monday". It is empty for anything else.
func cronOf(window string) string {
	window = strings.Join(strings.Fields(strings.ToLower(window)), " ")
	if strings.TrimSpace(clause.ReplaceAllString(window, "")) == "" {
		hour, day, weekdays := map[string]int{"after": 0, "before": 24}, "*", []string{}
		for _, parts := range clause.FindAllStringSubmatch(window, -1) {
			if hour[parts[1]], _ = strconv.Atoi(parts[2]); parts[3] != "" {
				hour[parts[1]] = hour[parts[1]]%12 + map[string]int{"pm": 12}[parts[3]]
			}
			if days := cmp.Or(parts[4], map[string]string{"weekday": "1-5", "weekend": "0,6"}[parts[5]]); days != "" {
				weekdays = append(weekdays, days)
			} else if parts[6] != "" {
				day = "1"
			}
		}
		hours := fmt.Sprintf("%d-%d", hour["after"], hour["before"]-1)
		if hour["before"] < hour["after"] {
			hours = fmt.Sprintf("0-%d,%d-23", hour["before"]-1, hour["after"])
		}
		window = fmt.Sprintf("* %s %s * %s", strings.Replace(","+hours, ",0-23", ",*", 1)[1:], day, cmp.Or(strings.Join(weekdays, ","), "*"))
	}
	if !cronWindow.MatchString(window) || new(config.Schedule).UnmarshalText([]byte(window)) != nil {
		return ""
	}
	return window
}
