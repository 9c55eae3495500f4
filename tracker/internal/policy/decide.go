package policy

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/model"
)

// Registries count manifest requests, so few tags are inspected for one bump.
const (
	// maxTries bounds the tags that fail for good. Past it, each smaller level still gets one try.
	maxTries = 5
	// maxYoungTries bounds the tags that are too young. Past it, the first that is old enough is found by bisection.
	maxYoungTries = 10
)

// decision is the work on one component.
type decision struct {
	*Planner
	c     *model.Component
	known Facts
	// steps loses those that fail a gate.
	steps    []step
	hold     *config.Hold
	partners []partner
}

// Decide returns the component with its status, updates and bumps.
func (p *Planner) Decide(c model.Component, list Shortlist, known Facts) model.Component {
	if c.Stranded != nil {
		c.Stranded = &model.Stranded{Homes: c.Stranded.Homes, Newest: list.newest}
	}
	c.PassedOver, c.Unlisted = slices.Clone(list.passedOver), len(list.unlisted) > 0
	c.Deprecated = list.err == nil && isDeprecated(&c, known)
	d := decision{p, &c, known, slices.Clone(list.steps), list.hold, list.partners}
	err := d.findMissing(list)
	if reason := whyGuessFails(&c, cmp.Or(list.err, err)); reason != "" {
		c.Status, c.Reason, c.Missing, c.PassedOver = model.Skipped, reason, nil, nil
		return c
	}
	err = cmp.Or(err, d.propose(list))
	if err != nil {
		c.Bumps = nil
	}
	d.summarise()
	for i := range c.Bumps {
		c.Bumps[i].Remarks = append(c.Bumps[i].Remarks, p.remarksOn(&c, &c.Bumps[i], list)...)
		if caution := p.promotionCaution(&c, &c.Bumps[i]); caution != "" {
			c.Bumps[i].Cautions = append(c.Bumps[i].Cautions, caution)
		}
	}
	switch {
	case err != nil:
		model.Fail(&c, err)
	case c.Missing != nil && len(c.Updates)+len(c.Bumps) == 0:
		c.Status, c.Reason = model.Gone, c.Missing.String()
	case d.hold != nil && len(c.Bumps) == 0:
		c.Status, c.Reason, c.Hold = model.Held, describeHold(*d.hold), d.hold
	case waitsForUnknown(&c) && len(c.Bumps) == 0:
		c.Status, c.Reason = model.Held, describeWait(c.Promotion)
	case len(c.Updates) > 0 || len(c.Bumps) > 0:
		c.Status, c.Reason = model.Outdated, ""
	case c.Status != model.Skipped:
		c.Status = model.Current
	}
	return c
}

// whyGuessFails says why a guessed upstream is not followed, or returns "". A spent quota, a login page, and
// GitHub's refusal or silence, say nothing of the guess: those are errors, which someone can mend.
func whyGuessFails(c *model.Component, err error) string {
	failed, _ := errors.AsType[*model.UpstreamError](err)
	isOthersFailure := failed != nil && !slices.Contains(c.Upstreams, failed.Upstream)
	switch {
	case !model.IsGuess(c):
		return ""
	case c.Missing != nil, model.IsAbsent(c.Upstreams[0], err):
		return model.SkipWrongGuess
	case !errors.Is(err, registry.ErrUnreachable), errors.Is(err, registry.ErrWebPage), isOthersFailure, strings.HasPrefix(c.Upstreams[0], "github.com/"):
		return ""
	}
	return model.SkipUnconfirmed
}

// findMissing asks for each tag that its list lacks, since a mirror may list only
// what it has cached.
func (d *decision) findMissing(list Shortlist) (err error) {
	for _, upstream := range list.unlisted {
		_, failure := d.known.Digest(model.RepositoryOf(d.c, upstream), d.c.Current)
		if !errors.Is(failure, registry.ErrNotFound) {
			err = cmp.Or(err, failure)
		} else if d.c.Missing == nil {
			d.noteMissing(upstream)
		}
	}
	return err
}

func (d *decision) noteMissing(upstream string) {
	d.c.Missing = &model.Missing{Upstream: upstream, Tag: d.c.Current, Home: strings.Replace(d.c.Rule.ArchivedAt, "*", path.Base(upstream), 1)}
	if d.c.Stranded != nil {
		d.c.Missing.Home = d.c.Stranded.Homes[upstream]
	}
}

// propose puts a relocation before an upgrade, unless it is an upgrade itself: then
// the releases at the present home come first, so that the relocation is a small step.
// The fix of an advisory comes before any.
func (d *decision) propose(list Shortlist) error {
	hasUpgrade := len(list.steps) > 0 && list.steps[0].level <= d.c.Rule.Level
	if move := list.relocation; move != nil && (move.level <= version.Digest && !d.hasFix() || !hasUpgrade) {
		if err := d.relocate(move); err != nil || len(d.c.Bumps) > 0 {
			return err
		}
	}
	if list.err != nil {
		return list.err
	}
	level := d.c.Rule.Level
	if !d.MajorsApart {
		return d.proposeUpTo(level)
	}
	err := d.proposeUpTo(min(level, version.Minor))
	if level == version.Major || d.isRequested() {
		return cmp.Or(err, d.proposeBetween(version.Major, version.Major))
	}
	return err
}

func (d *decision) proposeUpTo(level version.Level) error {
	if isDecided, err := d.proposeFix(level); isDecided {
		return err
	}
	if err := d.proposeBetween(version.Patch, level); err != nil || len(d.c.Bumps) > 0 {
		return err
	}
	return d.proposeDigest()
}

// proposeBetween adds a bump to the newest step of these levels that passes the gates.
func (d *decision) proposeBetween(lowest, highest version.Level) error {
	tries, youngTries, tried := 0, 0, version.Level(0)
	for i := len(d.steps) - 1; i >= 0; i-- {
		next := d.steps[i]
		if next.level < lowest || next.level > highest || tries >= maxTries && next.level == tried {
			continue
		}
		passed, err := d.try(d.targetOf(d.c, next.tag), next.level)
		if err != nil || passed.refusal == nil {
			return err
		}
		first := i
		if passed.refusal.Until.IsZero() {
			tries, tried = tries+1, next.level
		} else if youngTries++; youngTries >= maxYoungTries {
			if first, err = d.firstYoung(i); err != nil {
				return err
			}
		}
		// What is below a leftover on its line is older still.
		parts := int(version.Major-next.level) + 1
		for passed.leftover && next.level > version.Patch && first > 0 && d.steps[first-1].tag.Line(parts) == next.tag.Line(parts) {
			first--
		}
		d.steps, i = slices.Delete(d.steps, first, i+1), first
	}
	return nil
}

// firstYoung returns where the run of too young steps begins that ends at last. It keeps to
// that step's level, since an older line may have patches of any age.
func (d *decision) firstYoung(last int) (first int, err error) {
	start := slices.IndexFunc(d.steps, func(s step) bool { return s.level == d.steps[last].level })
	first = start + sort.Search(last-start, func(i int) bool {
		if err != nil {
			return true
		}
		var v verdict
		v, err = d.inspect(d.targetOf(d.c, d.steps[start+i].tag))
		return v.refusal != nil && !v.refusal.Until.IsZero()
	})
	if err != nil || first == last {
		return last, err
	}
	// The oldest of them is the next to come of age.
	_, err = d.try(d.targetOf(d.c, d.steps[first].tag), d.steps[first].level)
	return first, err
}

// inspect puts a target through the gates of the component, and of its partners.
func (d *decision) inspect(to model.Target) (verdict, error) {
	v, err := d.gateUnlessReleased(d.c, to)
	if err == nil && v.refusal == nil {
		v.refusal, err = d.gatePartners(to.Tag)
	}
	return v, err
}

// try adds a bump to a target, or notes why the gates refuse it.
func (d *decision) try(to model.Target, level version.Level) (verdict, error) {
	v, err := d.inspect(to)
	switch {
	case err != nil:
	case v.refusal != nil:
		d.c.PassedOver = append(d.c.PassedOver, *v.refusal)
	default:
		d.c.Bumps = append(d.c.Bumps, d.bump(d.c, to.Tag, level, v))
	}
	return v, err
}

func (p *Planner) bump(c *model.Component, tag string, level version.Level, v verdict) model.Bump {
	ofTree := append(p.relationCautions(c, version.Parse(tag)), v.ofBundles...)
	return model.Bump{
		Name: c.Name, Title: c.Title, Kind: c.Kind, Keys: c.Keys, Pins: c.Pins, Rule: c.Rule,
		From: c.Current, To: tag, Level: level, Upstreams: v.upstreams, Chart: v.chart,
		Remarks: v.remarks, Fixes: model.FixedBy(model.AdvisoriesOf(c), version.Parse(tag)),
		Relocates: slices.ContainsFunc(v.upstreams, func(upstream model.BumpedUpstream) bool { return upstream.NewName != upstream.Name }),
		Cautions:  slices.Concat(p.cautionsFor(c, version.Parse(tag)), ofTree, v.cautions), TreeCautions: ofTree,
	}
}

// proposeDigest adds a bump when the current tag was pushed again, or is to get its digest.
func (d *decision) proposeDigest() error {
	if !model.TracksDigests(d.c) {
		return nil
	}
	if followsDigests(d.c) {
		return d.promoteDigest()
	}
	digests := map[string]string{}
	var err error
	for _, upstream := range d.c.Upstreams {
		digest, failure := d.known.Digest(model.RepositoryOf(d.c, upstream), d.c.Current)
		if errors.Is(failure, registry.ErrNotFound) {
			d.noteMissing(upstream)
			return nil
		}
		digests[upstream], err = digest, cmp.Or(err, failure)
	}
	if err != nil || !needsDigests(d.c, digests) || d.isHeld(step{version.Parse(d.c.Current), version.Digest}) {
		return err
	}
	_, err = d.try(model.Target{Tag: d.c.Current}, version.Digest)
	return err
}

// needsDigests reports whether a pin has, or is to get, another digest than these.
func needsDigests(c *model.Component, digests map[string]string) bool {
	return slices.ContainsFunc(c.Pins, func(pin manifests.Pin) bool {
		digest := digests[pin.Upstream]
		return digest != "" && digest != pin.Digest && model.TracksDigestOf(c, pin)
	})
}

func (d *decision) isHeld(s step) bool {
	hold := holdOn(d.c, d.HoldsOf(d.c), s)
	d.hold = cmp.Or(d.hold, hold)
	return hold != nil
}

// summarise fills in the updates, how far behind the component is, and what each bump passes over.
func (d *decision) summarise() {
	c := d.c
	var newest [version.Major + 1]model.Update
	for _, s := range d.steps {
		newest[s.level] = model.Update{Tag: s.tag.String(), Level: s.level}
	}
	slices.SortStableFunc(c.PassedOver, func(a, b model.PassedOver) int { return version.Compare(version.Parse(b.Tag), version.Parse(a.Tag)) })
	for i := range c.Bumps {
		bump := &c.Bumps[i]
		if !bump.Relocates {
			newest[bump.Level] = model.Update{Tag: bump.To, Level: bump.Level, Checked: true}
		}
		bump.PassedOver = passedBy(bump, c.PassedOver)
		if from, to := releaseDate(bump.Upstreams[0].From), releaseDate(bump.Upstreams[0].To); !from.IsZero() && to.After(from) {
			c.Behind.Days = max(c.Behind.Days, int(to.Sub(from)/(24*time.Hour)))
		}
	}
	if len(c.Bumps) > 0 && c.Bumps[0].Level > version.Digest {
		c.PassedOver = c.Bumps[0].PassedOver // what lies below the proposed tag is of no interest
	}
	for _, update := range newest {
		if update.Tag != "" {
			c.Updates = append(c.Updates, update)
		}
	}
	c.Behind.Releases = len(d.steps)
}

// passedBy returns the tags that are newer than a bump's. passedOver is sorted, newest first.
func passedBy(bump *model.Bump, passedOver []model.PassedOver) []model.PassedOver {
	to := version.Parse(bump.To)
	newer := 0
	for newer < len(passedOver) && version.Compare(version.Parse(passedOver[newer].Tag), to) > 0 {
		newer++
	}
	return slices.Clip(passedOver[:newer])
}
