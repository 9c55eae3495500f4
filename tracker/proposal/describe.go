package proposal

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/evidence"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
)

func (w *Writer) describe(req Request, p Proposal) pullRequest {
	first, settings := req.Bumps[0], w.settings
	pr := pullRequest{
		Summary: summary(req), Name: first.Name, From: first.From, To: first.To,
		Group: req.Group, Base: req.Base, Grouped: len(req.Bumps) > 1,
		Security: p.Security, Labels: p.Labels,
		Kind: cmp.Or(strings.TrimPrefix(settings.Kind, "kind/"), "dependency"), Sigs: sigs(settings.Sig, p.Labels),
	}
	pr.Subject = req.Form.Title(pr.Summary, req.Base)
	pr.Level = slices.Max(lists.Map(req.Bumps, func(b model.Bump) version.Level { return b.Level })).String()
	pr.Generated = lists.Map(req.Generated, w.tree.fromRoot)
	pr.Reviewers = lists.Map(p.Reviewers, func(login string) markdown { return markdown(login) }) // owners.Login has checked them
	for i, bump := range req.Bumps {
		change, found := entry(req.Changes, i), entry(req.Evidence, i)
		c := newComponent(bump, found)
		c.addLines(change, w.tree)
		if !joinsAnother(req.Bumps, i) {
			c.Rollback = componentRollback(bump, w.tree.Folder)
		}
		pr.Bumps = append(pr.Bumps, c)
		for _, m := range c.Mentions {
			if m.MayChange && !slices.Contains(pr.ToCheck, m) {
				pr.ToCheck = append(pr.ToCheck, m)
			}
		}
		pr.addWarnings(bump, change, found)
		for _, left := range change.Unfinished {
			pr.Unfinished = append(pr.Unfinished, task{w.tree.fromRoot(left.File), left.Line, left.Text})
		}
	}
	pr.CVEs = lists.Union(pr.CVEs)
	if req.AutoMerge {
		pr.NotAutoMerged = lists.Map(Doubts(req.Bumps, req.Changes, req.Evidence), func(d Doubt) string { return string(d) })
	}
	return pr
}

func entry[T any](items []T, i int) (item T) {
	if i < len(items) {
		return items[i]
	}
	return item
}

func sigs(configured string, labels []string) []string {
	if configured != "" {
		return []string{strings.TrimPrefix(configured, "sig/")}
	}
	var all []string
	for _, label := range labels {
		if sig, ok := strings.CutPrefix(label, "sig/"); ok {
			all = append(all, sig)
		}
	}
	return all
}

// addWarnings collects a bump's cautions, alerts and CVEs for the top of the body.
func (pr *pullRequest) addWarnings(bump model.Bump, change manifests.Change, found evidence.Evidence) {
	owner := ""
	if pr.Grouped {
		owner = bump.Name + ": "
	}
	cautions := lists.Without([]string{model.CautionBelowOne}, bump.Cautions)
	for _, caution := range slices.Concat(cautions, hazards(bump, found.Scan), change.Notes) {
		if caution = owner + caution; !slices.Contains(pr.Cautions, caution) {
			pr.Cautions = append(pr.Cautions, caution)
		}
	}
	pr.Alerts += alertList(owner, found.Notes.Alerts)
	pr.CVEs = append(pr.CVEs, found.Notes.CVEs...)
}

func alertList(owner string, alerts []evidence.Alert) string {
	const maxAlerts, maxLength = 4, 300
	var list strings.Builder
	for _, alert := range alerts[:min(len(alerts), maxAlerts)] {
		use := ""
		if alert.Setting != "" {
			use = fmt.Sprintf(", on `%s`, which `%s` uses", alert.Setting, alert.File)
		}
		fmt.Fprintf(&list, "- **%s%s**%s: %s\n", owner, alert.Tag, use, model.Clip(alert.Text, maxLength))
	}
	if len(alerts) > maxAlerts {
		fmt.Fprintf(&list, "- %s…and %d more, in the release notes.\n", owner, len(alerts)-maxAlerts)
	}
	return list.String()
}

func hazards(bump model.Bump, scan *evidence.Scan) []string {
	var all []string
	for _, img := range bump.Upstreams {
		subject := "The image"
		if len(bump.Upstreams) > 1 {
			subject += " " + path.Base(img.Name)
		}
		for _, hazard := range evidence.Hazards(img.From, img.To) {
			all = append(all, subject+" "+hazard+".")
		}
	}
	if scan != nil && len(scan.Added) > 0 {
		all = append(all, fmt.Sprintf("%s finds %s that the old version did not have; the gravest is %s (%s).",
			scan.Scanner, count(len(scan.Added), "vulnerability", "vulnerabilities"), scan.Added[0].ID, scan.Added[0].Severity))
	}
	return all
}

func newComponent(bump model.Bump, found evidence.Evidence) component {
	c := component{
		Name: bump.Name, Kind: string(cmp.Or(bump.Kind, manifests.Image)), From: bump.From, To: bump.To,
		Summary: bumpSummary(bump), Relocates: bump.Relocates, Remarks: bump.Remarks,
		SourceURL: found.Notes.SourceURL, CompareURL: found.Notes.CompareURL, Missing: found.Missing,
	}
	if bump.Level != 0 && (bump.From != bump.To || !bump.Relocates) {
		c.Level = bump.Level.String()
	}
	c.addImages(bump)
	c.addChart(bump)
	c.BelowOne, c.Effects = slices.Contains(bump.Cautions, model.CautionBelowOne), c.effects()
	c.Releases = lists.Map(found.Notes.Releases, func(r evidence.Release) release { return release{r.Tag, r.URL, r.Body} })
	if scan := found.Scan; scan != nil {
		convert := func(v evidence.Vulnerability) finding { return finding(v) }
		c.Scanner, c.Removed, c.Added = scan.Scanner, lists.Map(scan.Removed, convert), lists.Map(scan.Added, convert)
	}
	c.Fixes = lists.Map(bump.Fixes, func(a model.Advisory) advisory { return advisory{a.Name, a.ID, a.Summary} })
	c.PassedOver = lists.Map(bump.PassedOver, func(p model.PassedOver) passedOver { return passedOver{p.Tag, p.Reason, day(p.Until)} })
	return c
}

func (c *component) addImages(bump model.Bump) {
	for _, img := range bump.Upstreams {
		described := image{
			Name: cmp.Or(img.NewName, img.Name), Digest: img.To.Digest, OldDigest: evidence.PinnedDigest(bump, img),
			Platforms: img.To.Platforms, Released: cmp.Or(day(img.To.Uploaded), day(img.To.Created)),
		}
		if described.Name != img.Name {
			described.OldName = img.Name
		}
		c.Images = append(c.Images, described)

		if cmp.Or(bump.Kind, manifests.Image) != manifests.Image {
			continue
		}
		name := ""
		if len(bump.Upstreams) > 1 {
			name = path.Base(img.Name)
		}
		for _, d := range evidence.Differences(img.From, img.To) {
			// One image under two names would say everything twice.
			if row := (difference{name, d.Property, d.Before, d.After}); !slices.Contains(c.ImageChanges, row) {
				c.ImageChanges = append(c.ImageChanges, row)
			}
		}
	}
}

func (c *component) addChart(bump model.Bump) {
	if len(bump.Upstreams) > 0 {
		from, to := bump.Upstreams[0].From.Chart, bump.Upstreams[0].To.Chart
		c.AppFrom, c.AppTo, c.AppLevel = from.AppVersion, to.AppVersion, model.AppStep(from, to).String()
	}
	if chart := bump.Chart; chart != nil {
		c.Defaults = lists.Map(chart.Defaults, func(d model.ChangedDefault) changedDefault { return changedDefault(d) })
		c.CRDs = lists.Map(chart.CRDs, func(crd model.ChangedCRD) changedCRD { return changedCRD(crd) })
		c.ChartNotes = lists.Map(chart.Notes, func(note model.ChartNote) chartNote { return chartNote(note) })
		c.Rendered, c.RenderedDiff = chart.Rendered, chart.Diff
	}
}

func (c *component) addLines(change manifests.Change, tree Tree) {
	const maxLineLength = 120
	edits := slices.SortedStableFunc(slices.Values(change.Edits), func(a, b manifests.Edit) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	for _, edit := range edits {
		if name := tree.fromRoot(edit.File); len(c.Files) == 0 || c.Files[len(c.Files)-1].Path != name {
			c.Files = append(c.Files, file{Path: name})
		}
		f := &c.Files[len(c.Files)-1]
		if len(f.Lines) == 0 || f.Lines[len(f.Lines)-1] != edit.Line {
			f.Lines = append(f.Lines, edit.Line)
			c.Lines++
		}
		if !slices.Contains(f.Reasons, edit.Reason) {
			f.Reasons = append(f.Reasons, edit.Reason)
		}
	}
	for _, whole := range change.Files {
		what := "added, as its repository publishes it"
		if whole.Removed {
			what = "removed"
		}
		c.Files = append(c.Files, file{Path: tree.fromRoot(whole.Path), Reasons: []string{what}})
	}
	for _, m := range change.Mentions {
		c.Mentions = append(c.Mentions, mention{tree.fromRoot(m.File), m.Line, model.Clip(excerpt(m.Text, c.Name, c.From), maxLineLength), m.Reason, m.MayChange})
	}
}

func day(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.DateOnly)
}
