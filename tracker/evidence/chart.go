package evidence

import (
	"fmt"
	"slices"

	"github.com/bumper/bumper/tracker/model"
)

// addChart takes the warnings among a chart's own notes, and what its comparison left out.
func (e *Evidence) addChart(name string, chart *model.ChartComparison) {
	var alerts []Alert
	for _, note := range chart.Notes {
		if len(findAlerts(note.Text)) > 0 {
			alerts = append(alerts, Alert{Tag: note.Version, Text: note.Text})
		}
	}
	e.Notes.Alerts = slices.Concat(alerts, e.Notes.Alerts)
	e.Missing = append(e.Missing, chart.Missing...)
	if chart.Err != nil {
		e.Causes = append(e.Causes, fmt.Errorf("compare the versions of %s: %w", name, chart.Err))
		e.Incomplete = e.Incomplete || isTransient(chart.Err)
	}
}
