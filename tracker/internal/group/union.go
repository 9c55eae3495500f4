package group

import "slices"

// groupsBy sorts items into groups, such that items with a key in common are in one.
func groupsBy[T any, K comparable](items []T, keysOf func(T) []K) [][]T {
	// A union-find: each index leads to the lowest of its group.
	parent, first := make([]int, len(items)), map[K]int{}
	lowest := func(i int) int {
		for ; parent[i] != i; i = parent[i] {
			parent[i] = parent[parent[i]]
		}
		return i
	}
	for i, item := range items {
		parent[i] = i
		for _, key := range keysOf(item) {
			if other, ok := first[key]; ok {
				a, b := lowest(other), lowest(i)
				parent[max(a, b)] = min(a, b)
			} else {
				first[key] = i
			}
		}
	}
	groups, sizes := make([][]T, len(items)), make([]int, len(items))
	for i := range items {
		sizes[lowest(i)]++
	}
	for i := range items {
		// A group's lowest member comes first, and makes room for all.
		groups[lowest(i)] = append(slices.Grow(groups[lowest(i)], sizes[i]), items[i])
	}
	return slices.DeleteFunc(groups, func(members []T) bool { return members == nil })
}
