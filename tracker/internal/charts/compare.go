package charts

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/chartvalues"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
)

// Rendering is helm's output for the old and the new version. A failure is its message.
type Rendering struct {
	From, To               []byte
	FromFailure, ToFailure string
}

// step is the way from one version to another.
type step struct {
	from, to *Chart
	successors
}

// Comparison gathers what a step means for each installation. The zero value is ready.
type Comparison struct {
	model.ChartComparison
	// Unserved are the APIs that only the old version's CRDs serve.
	Unserved []manifests.API
	step
	unread []string
	// diffs has the rendered diffs that are not empty, and diffFiles the installation of each.
	diffs, diffFiles []string
}

// Result has no Notes.
func (c *Comparison) Result() model.ChartComparison {
	result := c.ChartComparison
	if len(c.unread) > 0 {
		result.Missing = append(result.Missing, "Values that could not be read are left out: "+strings.ReplaceAll(someOf(c.unread), "`", "")+".")
	}
	for i, text := range c.diffs {
		if len(c.diffs) > 1 {
			result.Diff += "## " + c.diffFiles[i] + "\n"
		}
		result.Diff += text
	}
	return result
}

// AddUnread records that an archive could not be had. The new chart is nil if it was that one.
func (c *Comparison) AddUnread(to *Chart, fromErr, toErr error) {
	if to != nil {
		c.To = cmp.Or(c.To, to.Metadata)
	}
	switch isAbsent := errors.Is(toErr, registry.ErrNotFound); {
	case isAbsent && fromErr == nil:
		c.Refusal = cmp.Or(c.Refusal, "its archive is not there")
	case isAbsent && errors.Is(fromErr, registry.ErrNotFound): // as for an artifact of Flux
		c.Missing = lists.AppendNew(c.Missing, "Values and CRDs: there are no chart archives to compare.")
	default:
		c.Missing, c.Err = lists.AppendNew(c.Missing, "Values and CRDs: an archive could not be read."), cmp.Or(c.Err, toErr, fromErr)
	}
}

// Add compares two versions for one installation. The rendering is nil without helm.
func (c *Comparison) Add(from, to *Chart, use chartvalues.Installation, rendering *Rendering) {
	if c.from != from || c.to != to {
		c.step = step{from, to, newSuccessors(to)}
	}
	c.From, c.To, c.unread = cmp.Or(c.From, from.Metadata), cmp.Or(c.To, to.Metadata), lists.AppendNew(c.unread, use.Unread...)

	refusals, isWhole := c.to.refusals(use.Values)
	if !isWhole {
		c.Missing = lists.AppendNew(c.Missing, "Schema: a part of it refers to other files or cannot be applied, and was not checked.")
	}
	if len(refusals) > 0 {
		// What the old schema refuses too is mended by values that were not read.
		old, _ := c.from.refusals(use.Values)
		refusals = lists.Without(old, refusals)
	}
	if len(refusals) > 0 {
		const most = 8
		text := strings.Join(refusals[:min(len(refusals), most)], "; ")
		if len(refusals) > most {
			text += fmt.Sprintf("; and %d more", len(refusals)-most)
		}
		c.fail(use, "schema refuses", text, isWhole && rendering != nil)
	}
	if rendering != nil {
		c.addRendering(use, rendering)
	}
	crds, cautions, unserved := c.compareCRDs(use)
	c.Unserved = lists.AppendNew(c.Unserved, unserved...)
	c.CRDs, c.Cautions = lists.AppendNew(c.CRDs, crds...), lists.AppendNew(c.Cautions, cautions...)
	// These come last, since a values file that was copied whole has many.
	c.Cautions = lists.AppendNew(c.Cautions, c.settingCautions(use)...)
	c.Cautions = lists.AppendNew(c.Cautions, c.unreadCautions(use)...)
	c.Defaults = lists.AppendNew(c.Defaults, c.changedDefaults(use.Values)...)
}

// fail makes a gate of what is sure, which it is not while values are unread.
func (c *Comparison) fail(use chartvalues.Installation, verb, cause string, isSure bool) {
	text := fmt.Sprintf("%s the values of %s: %s", verb, use.File, strings.TrimSuffix(cause, "."))
	if isSure && len(use.Unread) == 0 && c.Refusal == "" {
		c.Refusal = "its " + text
	}
	c.Cautions = lists.AppendNew(c.Cautions, "The new chart's "+text+".")
}

func (c *Comparison) addRendering(use chartvalues.Installation, r *Rendering) {
	before, oldErr := parseObjects(r.From, use.Namespace)
	after, newErr := parseObjects(r.To, use.Namespace)
	conceal := newConcealer(use, c.step, before, after)
	explain := func(failure string) string {
		return model.Clip(strings.Join(strings.Fields(conceal.message(failure)), " "), 400)
	}
	switch {
	case r.FromFailure != "":
		// That version runs, so the fault lies in what is not known here.
		c.Missing = lists.AppendNew(c.Missing, fmt.Sprintf("Rendered diff: the current chart does not render with the values of %s alone: %s", use.File, explain(r.FromFailure)))
	case strings.Contains(r.ToFailure, "requires kubeVersion"):
		// The planner judges that, and knows when the version that helm took is not the cluster's.
		c.Missing = lists.AppendNew(c.Missing, "Rendered diff: "+explain(r.ToFailure))
	case r.ToFailure != "":
		c.fail(use, "templates fail on", explain(r.ToFailure), true)
	case oldErr != nil || newErr != nil:
		c.Missing = lists.AppendNew(c.Missing, fmt.Sprintf("Rendered diff: helm's output for %s cannot be read.", use.File))
	default:
		c.Rendered, c.Cautions = true, lists.AppendNew(c.Cautions, upgradeCautions(before, after, conceal)...)
		if text := diff(before, after, conceal); text != "" && !slices.Contains(c.diffs, text) {
			c.diffs, c.diffFiles = append(c.diffs, text), append(c.diffFiles, use.File)
		}
	}
}
