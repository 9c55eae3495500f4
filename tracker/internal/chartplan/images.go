package chartplan

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/internal/charts"
	"github.com/bumper/bumper/tracker/internal/group"
	"github.com/bumper/bumper/tracker/internal/lookup"
	"github.com/bumper/bumper/tracker/internal/policy"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/relation"
)

// override is an image's pin among the values of a chart.
type override struct {
	chart, image manifests.Pin
	key          []string
	values       map[string]any
	// appVersion is that of the pinned chart.
	appVersion string
}

func (o override) isOf(chart *model.Bump) bool { return slices.Contains(chart.Pins, o.chart) }

// FollowCharts decides again about each image that replaces its chart's application: by
// itself it goes only as far as the pinned chart's appVersion, and further with the chart's bump.
func (r *Reader) FollowCharts(ctx context.Context, planner policy.Planner, undecided, decided []model.Component) {
	overrides := r.findOverrides(ctx)
	if len(overrides) == 0 {
		return
	}
	var chartBumps []*model.Bump
	byName := map[string]*model.Component{}
	for i := range decided {
		byName[decided[i].Name] = &decided[i]
		for k := 0; decided[i].Kind == manifests.Chart && k < len(decided[i].Bumps); k++ {
			chartBumps = append(chartBumps, &decided[i].Bumps[k])
		}
	}
	var followers []*follower
	taken := map[manifests.Pin]bool{}
	add := func(c model.Component, result *model.Component) {
		f := &follower{Reader: r, planner: planner, image: c, result: result}
		// Partners go to one version, so what limits one limits all.
		for _, each := range append([]model.Component{c}, c.Partners...) {
			for _, pin := range each.Pins {
				f.overrides, taken[pin] = append(f.overrides, overrides[pin]...), true
			}
		}
		if result == nil {
			f.overrides = slices.DeleteFunc(f.overrides, func(o override) bool { return !slices.ContainsFunc(chartBumps, o.isOf) })
		}
		// A constraint says that the owner chooses the image's versions.
		if len(f.overrides) > 0 && c.Rule.Constraint.String() == "" {
			followers = append(followers, f)
		}
	}
	for _, c := range undecided {
		if !c.Rule.Ignore {
			add(c, byName[c.Name])
		}
	}
	for _, pin := range r.Inventory.Pins {
		if overrides[pin] != nil && !taken[pin] {
			add(model.Component{Current: pin.Tag, Pins: []manifests.Pin{pin}, Rule: r.Rules.RuleOf(pin)}, nil)
		}
	}
	const workers = 16
	for _, cautions := range lists.MapConcurrently(followers, workers, func(f *follower) map[*model.Bump]string { return f.follow(ctx, chartBumps) }) {
		for bump, caution := range cautions {
			bump.Cautions = append(bump.Cautions, lists.Without(bump.Cautions, []string{caution})...)
		}
	}
}

// findOverrides returns them by the image's pin. Without archives, only a chart of an index can tell its appVersion.
func (r *Reader) findOverrides(ctx context.Context) map[manifests.Pin][]override {
	type place struct {
		file string
		line int
	}
	images := map[place][]manifests.Pin{}
	for _, pin := range r.Inventory.Pins {
		isNamed := pin.Unresolved+pin.Skip == ""
		if pin.Kind == manifests.Image && (isNamed || pin.LacksOnlyName() && r.Opens) && version.Parse(pin.Tag).Versioned() {
			images[place{pin.File, pin.Line}] = append(images[place{pin.File, pin.Line}], pin)
		}
	}
	found := map[manifests.Pin][]override{}
	for _, chart := range r.Inventory.Pins {
		if chart.Kind != manifests.Chart || chart.Unresolved+chart.Skip != "" || len(images) == 0 || !r.Opens && !strings.Contains(chart.Upstream, "://") {
			continue
		}
		for _, use := range r.installations(ctx, chart) {
			for _, setting := range use.Settings {
				for _, image := range images[place{setting.File, setting.Line}] {
					if charts.HoldsTag(use.Values, setting.Key, image.Tag, image.Digest != "") {
						found[image] = append(found[image], override{chart: chart, image: image, key: setting.Key, values: use.Values})
					}
				}
			}
		}
	}
	return found
}

// follower is the work on one image.
type follower struct {
	*Reader
	planner   policy.Planner
	image     model.Component // before any decision
	overrides []override
	// result is nil for an image that this run leaves alone.
	result *model.Component
}

// follow returns a caution for each chart that would leave the image behind.
func (f *follower) follow(ctx context.Context, chartBumps []*model.Bump) map[*model.Bump]string {
	err := f.keepApplications(ctx)
	switch {
	case f.result == nil || f.image.Status == model.Skipped:
	case err != nil:
		*f.result = f.image
		model.Fail(f.result, err)
		return nil
	case len(f.overrides) > 0:
		*f.result = f.decide(ctx, f.image, nil)
	}
	cautions := map[*model.Bump]string{}
	for _, chart := range chartBumps {
		i := slices.IndexFunc(f.overrides, func(o override) bool { return o.isOf(chart) })
		app := version.Parse(chart.Upstreams[0].To.Chart.AppVersion)
		if i < 0 || !app.Versioned() || app.String() == f.overrides[i].appVersion {
			continue
		}
		o := f.overrides[i]
		if reached := f.carry(ctx, chart, o); isBehind(reached, app) {
			cautions[chart] = fmt.Sprintf("`%s` (%s:%d) keeps the image at %s, but the chart is made for %s.", strings.Join(o.key, "."), o.image.File, o.image.Line, reached, app)
		}
	}
	return cautions
}

// isBehind compares only the numbers that the tag has: 7.3 floats, and so is not behind 7.3.9.
func isBehind(tag string, app version.Tag) bool {
	return !relation.Edge{Kind: relation.NoFurther, At: version.Parse(tag)}.Allows(app, app)
}

// carry adds the step that the image can take with its chart, and returns the tag that it gets to.
func (f *follower) carry(ctx context.Context, chart *model.Bump, o override) string {
	if f.result == nil || f.result.Status == model.Failed {
		return f.image.Current
	}
	with := f.decideWith(ctx, chart, o)
	if with.Status == model.Failed {
		*f.result = with
	}
	if len(with.Bumps) == 0 {
		return f.image.Current
	}
	bump := with.Bumps[len(with.Bumps)-1]
	if bump.To == bump.From || slices.ContainsFunc(f.result.Bumps, func(own model.Bump) bool { return own.MovesWith == nil && own.To == bump.To }) {
		return bump.To
	}
	// A lesser step of its own stays only beside a chart's major, which is proposed apart.
	isApart := f.planner.MajorsApart && chart.Level == version.Major
	bump.MovesWith = chart
	with.Bumps = append(slices.DeleteFunc(f.result.Bumps, func(own model.Bump) bool { return own.MovesWith == nil && (!isApart || own.Level == version.Major) }), bump)
	*f.result = with
	return bump.To
}

// keepApplications drops the overrides of other images, such as a sidecar's or one in a generic chart.
func (f *follower) keepApplications(ctx context.Context) (err error) {
	var kept []override
	for _, o := range f.overrides {
		var chart openedChart
		var failure error
		if f.Opens {
			chart, failure = f.open(ctx, o.chart.Upstream, o.chart.Tag)
		}
		if chart.Chart != nil {
			o.appVersion = chart.Metadata.AppVersion
		} else if strings.Contains(o.chart.Upstream, "://") {
			failure = lookup.Settle(ctx, f.Fetcher, func(known *lookup.Facts) error {
				listed, err := known.Inspect(model.Repository{Kind: manifests.Chart, Name: o.chart.Upstream}, o.chart.Tag)
				o.appVersion = listed.Chart.AppVersion
				return err
			})
		}
		if o.isNamedAsChart() && model.MayPass(failure) {
			err = fmt.Errorf("%s, with which it moves: %w", o.chart.Upstream, failure)
		}
		if o.isApplication(chart.Chart) && f.hasRelease(ctx, o) {
			kept = append(kept, o)
		}
	}
	f.overrides = kept
	return err
}

func (o override) isNamedAsChart() bool {
	return path.Base(o.image.Upstream) == path.Base(o.chart.Upstream)
}

// isApplication goes by the chart's defaults. Without them, chart is nil, and it goes by name and version.
func (o override) isApplication(chart *charts.Chart) bool {
	tag, app := version.Parse(o.image.Tag), version.Parse(o.appVersion)
	// Whoever runs a later major than the chart's has left it behind.
	if !app.Versioned() || version.Step(app, tag) == version.Major && version.Compare(tag, app) > 0 {
		return false
	}
	isAtApp := tag.Core() == app.Core()
	if chart == nil {
		return !o.image.LacksOnlyName() && (isAtApp || o.isNamedAsChart())
	}
	name, isApp, known := chart.AppImage(o.key, nil)
	return isApp && (isAtApp || o.image.LacksOnlyName() || path.Base(name) == path.Base(o.image.Upstream)) || !known && o.isNamedAsChart()
}

// hasRelease tells an appVersion from one that the chart's author never set.
func (f *follower) hasRelease(ctx context.Context, o override) bool {
	app := version.Parse(o.appVersion)
	isApp := func(tag string) bool { return version.Parse(tag).Line(len(app.Numbers())) == app.Core() }
	return o.image.LacksOnlyName() || isApp(o.image.Tag) || slices.ContainsFunc(f.Fetcher.Tags(ctx, model.Repository{Kind: manifests.Image, Name: o.image.Upstream}), isApp)
}

// decide keeps to the lowest appVersion of the image's charts, after the bump of one if that is given.
func (f *follower) decide(ctx context.Context, image model.Component, chart *model.Bump) model.Component {
	edges := lists.Map(f.overrides, func(o override) relation.Edge {
		if chart != nil && o.isOf(chart) {
			return relation.ToChart(o.chart, chart.To, chart.Upstreams[0].To.Chart.AppVersion)
		}
		return relation.ToChart(o.chart, o.chart.Tag, o.appVersion)
	})
	planner := f.planner
	planner.Edges = []relation.Edge{slices.MinFunc(edges, func(a, b relation.Edge) int { return version.Compare(a.At, b.At) })}
	if chart != nil {
		planner.Moves, planner.Requested = false, func([]model.Key) bool { return chart.Level == version.Major }
	}
	return lookup.Settle(ctx, f.Fetcher, func(known *lookup.Facts) model.Component {
		return planner.Decide(image, planner.Shortlist(&image, known), known)
	})
}

// decideWith also serves a tag whose name only the chart has. It has no bumps if that cannot be told.
func (f *follower) decideWith(ctx context.Context, chart *model.Bump, o override) model.Component {
	if !o.image.LacksOnlyName() {
		return f.decide(ctx, f.image, chart)
	}
	opened, err := f.open(ctx, o.chart.Upstream, chart.To)
	if err != nil || slices.ContainsFunc(f.image.Pins, func(pin manifests.Pin) bool {
		return !slices.ContainsFunc(f.overrides, func(other override) bool { return other.image == pin && other.chart.Upstream == o.chart.Upstream })
	}) {
		return f.image
	}
	name, isApp, _ := opened.AppImage(o.key, o.values)
	pin, isNamed := o.image.Named(name)
	named := group.Components([]manifests.Pin{pin}, f.Rules)[0]
	if !isApp || !isNamed || named.Status == model.Skipped {
		return f.image
	}
	// It stays the component that a scan finds, so that it has the same name and keys in every run.
	c, own := f.decide(ctx, named, chart), f.image
	c.Name, c.Keys, c.Pins, c.Title = own.Name, own.Keys, own.Pins, cmp.Or(c.Title, c.Name)
	for i := range c.Bumps {
		c.Bumps[i].Name, c.Bumps[i].Keys, c.Bumps[i].Pins = own.Name, own.Keys, own.Pins
	}
	return c
}
