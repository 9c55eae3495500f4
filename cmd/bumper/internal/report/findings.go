package report

import (
	"path"
	"strings"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
)

// rule is a kind of finding. Its severity is a SARIF level.
type rule struct {
	id, severity, title, remedy string
}

var (
	ruleOutdated = rule{"outdated", "warning", "A newer version is available",
		"Run 'bumper explain NAME' for the reasoning, and 'bumper apply --only NAME' to make the bump."}
	ruleGone = rule{"gone", "error", "The pinned tag is gone from its repository",
		"Move to a tag that exists with 'bumper apply' or 'bumper set', or pin a copy of the image."}
	ruleVulnerable = rule{"vulnerable", "error", "An advisory affects the pinned version",
		"Run 'bumper apply --only NAME' for the fix, and 'bumper explain NAME' if there is none."}
	ruleStranded = rule{"stranded", "warning", "The repository gets no more releases",
		"Run 'bumper apply --moves' to pin the image at its new home."}
	ruleFailed = rule{"lookup-failed", "error", "The lookup failed",
		"Check the name, the network, and the credentials of 'docker login'."}
	ruleUnreadable = rule{"unreadable", "error", "The file could not be read",
		"Mend the file, or list it under exclude in .bumper.yaml."}
	ruleUnresolved = rule{"unresolved", "note", "The name or the tag could not be worked out",
		"Name the image in a comment, '# bumper: image=NAME', or write '# bumper: ignore'."}

	// Those of verify, which has annotations but no SARIF.
	ruleDisagrees   = rule{severity: "error", title: "The version disagrees with its pin"}
	ruleMayDisagree = rule{severity: "warning", title: "The version may disagree with another pin"}
)

// finding is a remark on one line, for a code scanner's view or a CI annotation.
type finding struct {
	rule    rule
	file    string // from the top of the repository
	line    int
	message string
}

// findings puts a component's first pin before any other's second, since GitHub
// shows only ten annotations of each severity.
func (check Check) findings() []finding {
	plan, folder := check.Plan, check.Folder
	if plan == nil { // pr has none unless the default branch is a base
		return nil
	}
	var first, further []finding
	add := func(rule rule, pins []manifests.Pin, message string) {
		list := &first
		for _, pin := range pins {
			*list = append(*list, finding{rule, path.Join(folder, pin.File), pin.Line, message})
			list = &further
		}
	}
	for _, c := range plan.Components {
		if IsVulnerable(c) {
			add(ruleVulnerable, c.Pins, withVersion(c)+" has "+strings.Join(model.NamesOf(c.Exposure.Advisories), ", ")+": "+wayOut(c))
		}
		if c.Missing != nil {
			add(ruleGone, c.Pins, c.Missing.String())
		}
		if c.Status == model.Failed {
			add(ruleFailed, c.Pins, c.Name+": "+c.Reason)
		}
		if c.Status == model.Outdated && len(c.Updates) > 0 {
			offers := each(c.Updates, func(u model.Update) string { return u.Tag + " (" + u.Level.String() + ")" })
			add(ruleOutdated, c.Pins, c.Name+" "+c.Current+" can go to "+strings.Join(offers, " or "))
		}
	}
	for _, c := range plan.Components {
		if c.Stranded != nil {
			add(ruleStranded, c.Pins, c.Name+" is now released at "+newHome(c.Stranded))
		}
	}
	for _, problem := range plan.Problems {
		first = append(first, finding{ruleUnreadable, path.Join(folder, problem.File), problem.Line, problem.Err.Error()})
	}
	for _, pin := range unresolved(plan) {
		add(ruleUnresolved, []manifests.Pin{pin}, pin.Upstream+": "+pin.Unresolved)
	}
	return append(first, further...)
}

func (v Verification) findings() []finding {
	as := func(rule rule) func(manifests.Disagreement) finding {
		return func(d manifests.Disagreement) finding {
			return finding{rule, path.Join(v.Folder, d.File), d.Line, d.Name + ": " + d.Message}
		}
	}
	return append(each(v.Faults, as(ruleDisagrees)), each(v.Warnings, as(ruleMayDisagree))...)
}

func (r Pulls) findings() []finding    { return Check{Plan: r.Plan, Folder: r.Folder}.findings() }
func (r Fleet) findings() []finding    { return nil }
func (b Branches) findings() []finding { return nil }
