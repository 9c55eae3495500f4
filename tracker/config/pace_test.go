package config

import (
	"testing"
	"time"
)

func TestScheduleDoesNotDependOnTheMinute(t *testing.T) {
	const layout = "Mon 2006-01-02 15:04"
	for _, test := range [][3]string{
		{"0 6 * * mon", "Mon 2025-06-02 03:17", ""},
		{"0 6 * * 1", "Mon 2025-06-02 23:59", ""},
		{"@weekly", "Sun 2025-06-01 11:00", ""},
		{"0 6 * * mon", "Tue 2025-06-03 00:00", "Mon 2025-06-09 00:00"},
		{"30 4 1 * *", "Mon 2025-06-02 04:30", "Tue 2025-07-01 00:00"},
		{"* 0-3 * * *", "Mon 2025-06-02 03:59", ""},
		{"* 0-3 * * *", "Mon 2025-06-02 04:00", "Tue 2025-06-03 00:00"},
		{"*/15 6 * * *", "Mon 2025-06-02 06:50", ""},
		{"*/15 6 * * *", "Mon 2025-06-02 07:00", "Tue 2025-06-03 06:00"},
		{"0,30 22 * * fri", "Fri 2025-06-06 10:00", "Fri 2025-06-06 22:00"},
		{"", "Mon 2025-06-02 04:00", ""},
	} {
		var schedule Schedule
		now, err := time.Parse(layout, test[1])
		if err != nil || schedule.UnmarshalText([]byte(test[0])) != nil {
			t.Fatalf("%q cannot be read", test)
		}
		// The machine's own zone must not count.
		now = now.Add(59 * time.Second).In(time.FixedZone("east", 9*3600))
		if next := schedule.Next(now); test[2] == "" && !next.Equal(now) || test[2] != "" && next.UTC().Format(layout) != test[2] {
			t.Errorf("%q opens at %v", test, next.UTC())
		}
	}
}
