package history

import (
	"context"
	"fmt"
	"slices"

	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
)

const (
	// maxPinsRead bounds the history that a component in many files costs. A rollback moves them all.
	maxPinsRead = 4
	shortID     = 7
)

// RolledBack returns a hold for each version that people took and then left for the one that a bump starts from.
func RolledBack(ctx context.Context, reader history.Reader, bumps []model.Bump) (holds []config.Hold, _ error) {
	var files []string
	for _, bump := range bumps {
		for _, pin := range bump.Pins[:min(len(bump.Pins), maxPinsRead)] {
			files = append(files, pin.File)
		}
	}
	log, err := reader.AllOrNothing(ctx, history.Query{Files: lists.Union(files)})
	if err != nil {
		return nil, err
	}
	for _, bump := range bumps {
		for _, pin := range bump.Pins[:min(len(bump.Pins), maxPinsRead)] {
			if steps := log.Trail(pin.File, pin.Line).Bumps(pin.Tag); isOpenRollback(steps) {
				commit := steps[0].Commit
				reason := fmt.Sprintf("rolled back from %s in %s, %q; bumper set moves it anyway", steps[0].From, commit.ID[:shortID], commit.Subject)
				holds = append(holds, config.Hold{Component: pin.Upstream, Tag: steps[0].From, Reason: reason})
				break
			}
		}
	}
	return holds, nil
}

// isOpenRollback takes a line's steps, the last first. A step down that came with other work may be a move to another
// upstream. The configuration and the forge keep their own record of a rollback, and people can lift that.
func isOpenRollback(steps []history.Bump) bool {
	if len(steps) == 0 || steps[0].Commit.ID == "" || !steps[0].IsDown() || !steps[0].IsAlone() {
		return false
	}
	isOnForge := len(steps) > 1 && steps[1].Commit.IsBumpers
	return !isOnForge && !slices.Contains(steps[0].Commit.Paths, config.FileName)
}
