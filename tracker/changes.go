package tracker

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"

	"github.com/bumper/bumper/tracker/model"

	"golang.org/x/sync/errgroup"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/internal/history"
)

// Changes compares the components of two trees, by one configuration. It uses no network.
func Changes(ctx context.Context, settings *config.Config, before, after fs.FS) ([]model.Difference, error) {
	var plans [2]*Plan
	var scans errgroup.Group
	for i, tree := range []fs.FS{before, after} {
		scans.Go(func() (err error) {
			plans[i], err = Scan(ctx, tree, Options{Config: settings})
			return err
		})
	}
	if err := scans.Wait(); err != nil {
		return nil, err
	}
	if err := cmp.Or(plans[0].hides(plans[1]), plans[1].hides(plans[0])); err != nil {
		return nil, err
	}
	unknown := slices.DeleteFunc(slices.Concat(plans[0].Pins, plans[1].Pins), func(pin manifests.Pin) bool { return pin.Unresolved == "" && !pin.InTable })
	differences := history.Compare(plans[0].deployed(), plans[1].deployed(), unknown)
	slices.SortStableFunc(differences, func(a, b model.Difference) int { return cmp.Compare(a.Name, b.Name) })
	return differences, nil
}

// hides fails when p could not read a file in which another plan has pins that
// p lacks: they would pass for removed or added.
func (p *Plan) hides(other *Plan) error {
	for _, problem := range slices.Concat(p.Problems, p.Unread) {
		isIn := func(pin manifests.Pin) bool { return pin.File == problem.File }
		if slices.ContainsFunc(other.Pins, isIn) && !slices.ContainsFunc(p.Pins, isIn) {
			return fmt.Errorf("%s cannot be compared, because one revision of it is unreadable: %w", problem.File, problem.Err)
		}
	}
	return nil
}

// deployed returns the components that have a tag and are no test fixtures.
func (p *Plan) deployed() (deployed []*model.Component) {
	for i := range p.Components {
		if c := &p.Components[i]; c.Current != "" && c.Representative().Unresolved == "" && !c.Representative().Unused {
			deployed = append(deployed, c)
		}
	}
	return deployed
}
