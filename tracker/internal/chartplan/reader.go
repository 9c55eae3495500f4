// Package chartplan adds what only a chart's archive can tell to a plan: the last gate of its
// bump, and how far the images among its values may go.
package chartplan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/chartvalues"
	"github.com/bumper/bumper/manifests/inventory"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/netutil"
	"github.com/bumper/bumper/tracker/internal/charts"
	"github.com/bumper/bumper/tracker/internal/group"
	"github.com/bumper/bumper/tracker/internal/helm"
	"github.com/bumper/bumper/tracker/internal/lookup"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/relation"
)

// archiveSource is a Source of charts that also has their content.
type archiveSource interface {
	Archive(ctx context.Context, chart, version string) ([]byte, error)
}

// Settings are the parts of a plan that its charts need.
type Settings struct {
	Inventory *inventory.Inventory
	Rules     *group.Rulebook
	Fetcher   *lookup.Fetcher
	Cluster   relation.Cluster
	// Opens and Helm are OpenCharts and Helm of tracker.Options.
	Opens bool
	Helm  string
}

// Reader downloads, renders and compares the charts of a plan, each once.
type Reader struct {
	Settings
	installations func(context.Context, manifests.Pin) []chartvalues.Installation
	// cores bounds the renders that run at a time.
	cores chan struct{}

	opened   netutil.Memo[openedChart]
	compared netutil.Memo[*model.ChartComparison]
	bundles  netutil.Memo[[]string]
}

type openedChart struct {
	*charts.Chart
	archive []byte
}

// New downloads nothing yet.
func New(settings Settings) *Reader {
	_, hasArchives := settings.Fetcher.Sources[manifests.Chart].(archiveSource)
	settings.Opens = settings.Opens && hasArchives
	return &Reader{Settings: settings, installations: settings.Inventory.Installations(), cores: make(chan struct{}, runtime.GOMAXPROCS(0))}
}

// Archive returns what opens as a chart, and so never a page that a proxy sent in its place. It takes a
// version with or without its v.
func (r *Reader) Archive(ctx context.Context, chart, tag string) ([]byte, error) {
	opened, err := r.open(ctx, chart, tag)
	return opened.archive, err
}

func (r *Reader) download(ctx context.Context, chart, tag string) ([]byte, error) {
	source, ok := r.Fetcher.Sources[manifests.Chart].(archiveSource)
	if !ok {
		return nil, errors.New("the source of charts has no archives")
	}
	return source.Archive(ctx, chart, r.asListed(ctx, chart, tag))
}

func (r *Reader) open(ctx context.Context, chart, tag string) (openedChart, error) {
	return r.opened.Do(ctx, chart+" "+tag, func() (opened openedChart, err error) {
		opened.archive, err = r.download(ctx, chart, tag)
		if err == nil {
			opened.Chart, err = charts.Open(opened.archive)
		}
		if err != nil {
			return openedChart{}, fmt.Errorf("the archive of %s: %w", tag, err)
		}
		return opened, nil
	})
}

// asListed spells a version as its repository does, which may differ by a v.
func (r *Reader) asListed(ctx context.Context, chart, tag string) string {
	tags := r.Fetcher.Tags(ctx, model.Repository{Kind: manifests.Chart, Name: chart})
	for _, spelling := range []string{tag, "v" + tag, strings.TrimPrefix(tag, "v")} {
		if slices.Contains(tags, spelling) {
			return spelling
		}
	}
	return tag
}

// Gate returns the planner's CompareCharts.
func (r *Reader) Gate(ctx context.Context) func(*model.Component, string) (*model.ChartComparison, error) {
	if !r.Opens {
		return nil
	}
	return func(c *model.Component, tag string) (*model.ChartComparison, error) {
		return r.compared.Do(ctx, c.Name+" "+tag, func() (*model.ChartComparison, error) {
			found := r.compare(ctx, c, tag)
			found.Notes = r.notes(ctx, c, tag, &found)
			// The operator who names helm relies on its gate.
			if r.Helm != "" && model.MayPass(found.Err) {
				return nil, found.Err
			}
			return &found, ctx.Err()
		})
	}
}

// compare takes several charts that ship together for one, with the first's metadata.
func (r *Reader) compare(ctx context.Context, c *model.Component, tag string) model.ChartComparison {
	var found charts.Comparison
	for _, name := range c.Upstreams {
		from, fromErr := r.open(ctx, name, c.Current)
		to, toErr := r.open(ctx, name, tag)
		if err := cmp.Or(toErr, fromErr); err != nil {
			found.AddUnread(to.Chart, fromErr, toErr)
			continue
		}
		var uses []chartvalues.Installation
		for _, pin := range c.Pins {
			if pin.Upstream != name {
				continue
			}
			own := r.installations(ctx, pin)
			if own == nil {
				own = []chartvalues.Installation{{File: pin.File, Unread: []string{pin.File}}}
			}
			uses = append(uses, own...)
		}
		type rendered struct {
			*charts.Rendering
			err error
		}
		for i, each := range lists.MapConcurrently(uses, cap(r.cores), func(use chartvalues.Installation) (result rendered) {
			r.cores <- struct{}{}
			defer func() { <-r.cores }()
			result.Rendering, result.err = r.render(ctx, from, to, use)
			return result
		}) {
			if found.Add(from.Chart, to.Chart, uses[i], each.Rendering); each.err != nil && found.Err == nil {
				found.Missing, found.Err = append(found.Missing, "Rendered diff: helm could not be run."), each.err
			}
		}
	}
	found.Cautions = append(found.Cautions, r.stillInUse(ctx, found.Unserved)...)
	return found.Result()
}

// render returns nil without helm. A chart may insist on an API that the cluster has, such as
// a monitor's, so one that fails is tried again with all that it asks for.
func (r *Reader) render(ctx context.Context, from, to openedChart, use chartvalues.Installation) (*charts.Rendering, error) {
	if r.Helm == "" {
		return nil, nil
	}
	request := helm.Request{Installation: use}
	if r.Cluster.IsKnown() {
		request.Kubernetes = r.Cluster.Version.String()
	}
	var err error
	run := func(chart openedChart) ([]byte, string) {
		request.Archive = chart.archive
		objects, cause := helm.Render(ctx, r.Helm, request)
		failure, isCharts := errors.AsType[helm.Failure](cause)
		if !isCharts {
			err = cmp.Or(err, cause)
		}
		return objects, string(failure)
	}
	attempt := func() (result charts.Rendering) {
		if result.From, result.FromFailure = run(from); result.FromFailure == "" && err == nil {
			result.To, result.ToFailure = run(to)
		}
		return result
	}
	result := attempt()
	if request.APIs = lists.Union(from.APIs(), to.APIs()); result.FromFailure+result.ToFailure != "" && len(request.APIs) > 0 {
		if again := attempt(); again.FromFailure == "" || result.FromFailure != "" {
			result = again
		}
	}
	if err != nil {
		return nil, err
	}
	return &result, nil
}

// notes has those of the versions in between too, where an index gives them at no cost.
func (r *Reader) notes(ctx context.Context, c *model.Component, tag string, found *model.ChartComparison) []model.ChartNote {
	repo, current, target := model.RepositoryOf(c, c.Upstreams[0]), version.Parse(c.Current), version.Parse(tag)
	return lookup.Settle(ctx, r.Fetcher, func(known *lookup.Facts) (notes []model.ChartNote) {
		crossed, before := []version.Tag{target}, found.From.Changes
		if tags, _ := known.Tags(repo, c.Current); strings.Contains(repo.Name, "://") {
			crossed = slices.DeleteFunc(version.Successors(current, tags), func(t version.Tag) bool { return version.Compare(t, target) > 0 })
		}
		for _, each := range crossed {
			chart, _ := known.Inspect(repo, each.String())
			if each.String() == tag {
				chart.Chart = cmp.Or(found.To, chart.Chart)
			}
			notes, before = append(charts.Notes(each.String(), chart.Chart.Changes, before), notes...), chart.Chart.Changes
		}
		return notes
	})
}
