// Package lists has the operations on slices that package slices lacks.
package lists

import (
	"slices"

	"golang.org/x/sync/errgroup"
)

// Map converts each item. It returns nil for none.
func Map[T, U any](items []T, convert func(T) U) (converted []U) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// MapConcurrently is Map with up to limit calls at a time.
func MapConcurrently[T, U any](items []T, limit int, convert func(T) U) []U {
	converted := make([]U, len(items))
	var group errgroup.Group
	group.SetLimit(limit)
	for i, item := range items {
		group.Go(func() error {
			converted[i] = convert(item)
			return nil
		})
	}
	_ = group.Wait() // no call fails
	return converted
}

// Union returns the distinct strings of the lists, sorted.
func Union(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// AppendNew appends the items that the list lacks.
func AppendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// Without returns the items of want that have lacks, each once.
func Without(have, want []string) (missing []string) {
	for _, name := range want {
		if !slices.Contains(have, name) {
			missing = AppendNew(missing, name)
		}
	}
	return missing
}
