package tracker

import (
	"context"
	"io/fs"
	"regexp"
	"slices"

	"github.com/bumper/bumper/manifests/inventory"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
)

// Explanation is the reasoning about one component.
type Explanation struct {
	model.Component
	// Rules are the rules that apply to it, one phrase each.
	Rules []string
	// Ignored are tags that look newer but were never candidates: the newest for each reason.
	Ignored []model.PassedOver
	// Change is what its bump would do. Without a bump, it has the lines that
	// state the version, as edits whose New equals their Old.
	Change manifests.Change
}

// Explain plans the components that answer to a name, and gives the reasons.
func Explain(ctx context.Context, tree fs.FS, checkout Checkout, name string, options Options) ([]Explanation, error) {
	options.Only = []string{name}
	plan, err := Check(ctx, tree, options)
	if err != nil {
		return nil, err
	}
	conventions, err := plan.Conventions(ctx, checkout)
	if err != nil {
		return nil, err
	}
	explanations := make([]Explanation, len(plan.Components))
	for i, c := range plan.Components {
		explanations[i] = Explanation{Component: c, Rules: plan.planner.DescribeRules(&c), Ignored: plan.overlooked(ctx, &c)}
		var changes []manifests.Change
		switch {
		case len(c.Bumps) > 0:
			explanations[i].Rules = slices.Concat(explanations[i].Rules, c.Bumps[0].Remarks, plan.describeConventions(conventions, c.Bumps[0]))
			changes, err = plan.trace(ctx, &inventory.Finishing{}, c.Bumps[:1], nil)
		case model.IsLive(&c) && c.Current != "":
			changes, err = plan.statements(ctx, []*model.Component{&c})
		default:
			continue
		}
		if err != nil {
			return nil, err
		}
		explanations[i].Change = changes[0]
	}
	return explanations, nil
}

func (p *Plan) overlooked(ctx context.Context, c *model.Component) (ignored []model.PassedOver) {
	current := version.Parse(c.Current)
	if c.Status == model.Skipped || !current.Versioned() {
		return nil
	}
	for _, tag := range version.NewestOverlooked(current, p.fetcher.Tags(ctx, model.RepositoryOf(c, c.Upstreams[0]))) {
		ignored = append(ignored, model.PassedOver{Tag: tag.Tag.String(), Reason: tag.Reason})
	}
	return ignored
}

var leadingVersion = regexp.MustCompile(`^(\D*[\d.]*\d|\D*$)`)

// probeOf returns a step to a tag that is made up, whose trace shows what any step would edit.
func probeOf(c *model.Component) model.Bump {
	probe := model.Bump{Keys: c.Keys, Pins: c.Pins, Rule: c.Rule, To: leadingVersion.ReplaceAllString(c.Current, "${1}1")}
	probe.Rule.PinDigests = false
	for _, upstream := range c.Upstreams {
		probe.Upstreams = append(probe.Upstreams, model.BumpedUpstream{Name: upstream, NewName: upstream, To: registry.Image{Digest: model.DigestOf(c, upstream)}})
	}
	return probe
}

// statements finds the lines that state each component's version.
func (p *Plan) statements(ctx context.Context, components []*model.Component) ([]manifests.Change, error) {
	changes, err := p.Trace(ctx, lists.Map(components, probeOf))
	for i := range changes {
		changes[i].Notes = nil
		for k := range changes[i].Edits {
			changes[i].Edits[k].New = changes[i].Edits[k].Old
		}
	}
	return changes, err
}
