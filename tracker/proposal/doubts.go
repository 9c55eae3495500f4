package proposal

import (
	"slices"

	"github.com/bumper/bumper/tracker/evidence"
	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
)

// Doubt is a reason why a person must read a pull request before it is merged.
type Doubt string

const (
	doubtUnfinished Doubt = "the commit is unfinished"
	doubtWarned     Doubt = "there is something to know before you merge"
	doubtMentions   Doubt = "some lines may have to change too"
	doubtBelowOne   Doubt = "it is a minor step below 1.0"
	doubtUnread     Doubt = "the chart's versions could not be compared"
	doubtOutOfReach Doubt = "release notes or a scan could not be had yet"
)

// Doubts returns what keeps bumps from being merged unread. Changes and evidence
// have one entry for each bump, or none.
func Doubts(bumps []model.Bump, changes []manifests.Change, found []evidence.Evidence) (doubts []Doubt) {
	note := func(doubt Doubt, applies bool) {
		if applies && !slices.Contains(doubts, doubt) {
			doubts = append(doubts, doubt)
		}
	}
	for i, bump := range bumps {
		change := entry(changes, i)
		var top pullRequest
		top.addWarnings(bump, change, entry(found, i))
		note(doubtUnfinished, len(change.Unfinished) > 0)
		note(doubtWarned, len(top.Cautions) > 0 || top.Alerts != "")
		note(doubtUnread, bump.Chart != nil && bump.Chart.Err != nil)
		note(doubtOutOfReach, entry(found, i).Incomplete)
		note(doubtMentions, slices.ContainsFunc(change.Mentions, func(m manifests.Mention) bool { return m.MayChange }))
		note(doubtBelowOne, slices.Contains(bump.Cautions, model.CautionBelowOne))
	}
	return doubts
}
