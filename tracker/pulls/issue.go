package pulls

import (
	"context"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/pulls/internal/dashboard"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

// dashboardIssue is the issue as the run found it.
type dashboardIssue struct {
	wanted bool        // this run is to write it
	issue  forge.Issue // zero until there is one
	// doubles are the later ones, where two runs at once each made one.
	doubles []forge.Issue
	asked   map[string]bool
}

func (r *run) findDashboard(ctx context.Context, cfg *config.Config) (dashboardIssue, error) {
	switch {
	case r.Forge == nil || !cfg.PullRequests.Dashboard:
		return dashboardIssue{}, nil
	case !r.info.HasIssues:
		r.warnf("there is no dashboard, because %s has issues turned off", r.info.Name)
		return dashboardIssue{}, nil
	}
	issues, err := r.Forge.Issues(ctx, label)
	if err != nil {
		return dashboardIssue{}, r.absorb(ctx, reconcile.Result{Title: dashboard.Title}, err)
	}
	issues = slices.DeleteFunc(issues, func(issue forge.Issue) bool {
		return !strings.Contains(issue.Body, dashboard.Begin(r.Repo.Prefix()))
	})
	open := slices.DeleteFunc(slices.Clone(issues), func(issue forge.Issue) bool { return !issue.Open })
	whole := r.seesWhole(cfg)
	switch {
	case len(issues) == 0:
		return dashboardIssue{wanted: whole}, nil
	case len(open) == 0:
		r.warnf("the dashboard, #%d, is closed: reopen it, or turn pullRequests.dashboard off", issues[0].Number)
		return dashboardIssue{}, nil
	}
	oldest := open[len(open)-1]
	r.report.Dashboard = oldest.URL
	return dashboardIssue{wanted: whole, issue: oldest, doubles: open[:len(open)-1], asked: dashboard.AskedFor(oldest.Body)}, nil
}

// seesWhole reports whether the run has all that the dashboard lists. One that
// has not would drop rows, and their ticks with them.
func (r *run) seesWhole(cfg *config.Config) bool {
	usual := r.branchesMatching(cfg.PullRequests.Bases...)
	if len(cfg.PullRequests.Bases) == 0 {
		usual = []string{r.info.DefaultBranch}
	}
	if missing := lists.Without(r.branchesMatching(r.Bases...), usual); len(r.Bases) > 0 && len(missing) > 0 {
		r.warnf("the dashboard stays as it is, because --base leaves out %s; pullRequests.bases names the branches that it covers", strings.Join(missing, ", "))
		return false
	}
	return len(r.Plan.Only)+len(r.Plan.Paths) == 0
}

func (r *run) writeDashboard(ctx context.Context, d dashboardIssue, bases []*base) error {
	if !d.wanted || r.DryRun {
		return nil
	}
	dir, rows := r.Repo.Prefix(), dashboard.Rows(r.report.Results, lists.Map(bases, func(b *base) reconcile.Wanted { return b.Wanted }))
	if d.issue.Number == 0 {
		title := strings.TrimSuffix(dashboard.Title+" in "+strings.TrimSuffix(dir, "/"), " in ")
		issue, err := r.Forge.CreateIssue(ctx, title, dashboard.Render(dir, "", rows, nil, r.Forge.BodyLimit()), []string{label})
		r.report.Dashboard = issue.URL
		return err
	}
	for _, double := range d.doubles {
		if err := r.Forge.EditIssue(ctx, double.Number, forge.Edit{Close: true}); err != nil {
			return err
		}
	}
	// A box stays ticked for as long as its row does.
	if dashboard.Render(dir, d.issue.Body, rows, d.asked, r.Forge.BodyLimit()) == marker.JoinLines(marker.SplitLines(d.issue.Body)) {
		return nil
	}
	current, err := r.Forge.Issue(ctx, d.issue.Number)
	if err != nil {
		return err
	}
	page := dashboard.Render(dir, current.Body, rows, dashboard.AskedFor(current.Body), r.Forge.BodyLimit())
	return r.Forge.EditIssue(ctx, current.Number, forge.Edit{Body: page})
}
