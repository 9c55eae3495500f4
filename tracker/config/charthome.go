package config

import (
	"path"

	"github.com/bumper/bumper/manifests"
)

// ChartHome returns the last place that a chart has moved to, or "". Only an entry for charts
// moves one: a chart is often named as its image is.
func (c *Config) ChartHome(chart string) string {
	for _, entry := range c.entries {
		if entry.Kind == manifests.Chart && entry.MovedTo != "" && matches(entry.Match, []string{chart, path.Base(chart)}) {
			if homes := c.Homes(chart); len(homes) > 0 {
				return homes[len(homes)-1]
			}
		}
	}
	return ""
}
