package pulls

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/forge"
)

// dashboard is the issue as the run found it.
type dashboard struct {
	wanted bool        // this run is to write it
	issue  forge.Issue // zero until there is one
	// doubles are the later ones, where two runs at once each made one.
	doubles []forge.Issue
	asked   map[string]bool
}

func (r *run) findDashboard(ctx context.Context, cfg *config.Config) (dashboard, error) {
	switch {
	case r.Forge == nil || !cfg.PullRequests.Dashboard:
		return dashboard{}, nil
	case !r.info.HasIssues:
		r.warnf("there is no dashboard, because %s has issues turned off", r.info.Name)
		return dashboard{}, nil
	}
	issues, err := r.Forge.Issues(ctx, label)
	if err != nil {
		return dashboard{}, r.absorb(ctx, Result{Title: dashboardTitle}, err)
	}
	issues = slices.DeleteFunc(issues, func(issue forge.Issue) bool {
		return !strings.Contains(issue.Body, dashboardBegin(r.Repo.Prefix()))
	})
	open := slices.DeleteFunc(slices.Clone(issues), func(issue forge.Issue) bool { return !issue.Open })
	whole := r.seesWhole(cfg)
	switch {
	case len(issues) == 0:
		return dashboard{wanted: whole}, nil
	case len(open) == 0:
		r.warnf("the dashboard, #%d, is closed: reopen it, or turn pullRequests.dashboard off", issues[0].Number)
		return dashboard{}, nil
	}
	oldest := open[len(open)-1]
	r.report.Dashboard = oldest.URL
	return dashboard{wanted: whole, issue: oldest, doubles: open[:len(open)-1], asked: askedFor(oldest.Body)}, nil
}

// seesWhole reports whether the run has all that the dashboard lists. One that
// has not would drop rows, and their ticks with them.
func (r *run) seesWhole(cfg *config.Config) bool {
	usual := r.branchesMatching(cfg.PullRequests.Bases...)
	if len(cfg.PullRequests.Bases) == 0 {
		usual = []string{r.info.DefaultBranch}
	}
	if missing := missingFrom(r.branchesMatching(r.Bases...), usual); len(r.Bases) > 0 && len(missing) > 0 {
		r.warnf("the dashboard stays as it is, because --base leaves out %s; pullRequests.bases names the branches that it covers", strings.Join(missing, ", "))
		return false
	}
	return len(r.Plan.Only)+len(r.Plan.Paths) == 0
}

func (r *run) writeDashboard(ctx context.Context, d dashboard, bases []*base) error {
	if !d.wanted || r.DryRun {
		return nil
	}
	dir, rows := r.Repo.Prefix(), r.dashboardRows(bases)
	if d.issue.Number == 0 {
		title := strings.TrimSuffix(dashboardTitle+" in "+strings.TrimSuffix(dir, "/"), " in ")
		issue, err := r.Forge.CreateIssue(ctx, title, renderDashboard(dir, "", rows, nil, r.Forge.BodyLimit()), []string{label})
		r.report.Dashboard = issue.URL
		return err
	}
	for _, double := range d.doubles {
		if err := r.Forge.EditIssue(ctx, double.Number, forge.Edit{Close: true}); err != nil {
			return err
		}
	}
	// A box stays ticked for as long as its row does.
	if renderDashboard(dir, d.issue.Body, rows, d.asked, r.Forge.BodyLimit()) == joinLines(splitLines(d.issue.Body)) {
		return nil
	}
	current, err := r.Forge.Issue(ctx, d.issue.Number)
	if err != nil {
		return err
	}
	page := renderDashboard(dir, current.Body, rows, askedFor(current.Body), r.Forge.BodyLimit())
	return r.Forge.EditIssue(ctx, current.Number, forge.Edit{Body: page})
}

// dashboardRows sorts the rows, so that the order of a run's work is no change.
func (r *run) dashboardRows(bases []*base) []row {
	rows := map[string]row{}
	add := func(found ...row) {
		for _, line := range found {
			rows[line.base+"\x00"+line.text+"\x00"+line.ask] = line
		}
	}
	failed := map[[2]string]bool{} // by base and name
	declined := map[string]bool{}
	for _, result := range r.report.Results {
		declined[result.Branch] = declined[result.Branch] || result.Outcome == Declined
	}
	for _, result := range r.report.Results {
		if line, listed := resultRow(result); listed {
			if result.Outcome == Waiting && declined[line.ask] {
				line.ask = "" // the same box would bring the declined version back
			}
			add(line)
		}
		for _, s := range result.Steps {
			if result.Outcome == Failed {
				failed[[2]string{result.Base, s.Name}] = true
			}
		}
	}
	for _, b := range bases {
		for _, c := range b.scope.components {
			add(componentRows(b.target, c, b.isDefault)...)
			if failed[[2]string{b.base, c.Name}] && len(c.Keys) > 0 {
				add(retryRows(b.target, c, b.asked)...)
			}
		}
	}
	return collect(slices.Sorted(maps.Keys(rows)), func(key string) row { return rows[key] })
}
