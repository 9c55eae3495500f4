// Package lists has the operations on slices that the standard library lacks.
package lists

import "slices"

// Map converts each item.
func Map[T, U any](items []T, pick func(T) U) []U {
	picked := make([]U, len(items))
	for i, item := range items {
		picked[i] = pick(item)
	}
	return picked
}

// Without returns the items of want that have lacks, each once.
func Without(have, want []string) []string {
	var missing []string
	for _, name := range want {
		if !slices.Contains(have, name) && !slices.Contains(missing, name) {
			missing = append(missing, name)
		}
	}
	return missing
}
