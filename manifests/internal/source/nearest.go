package source

// Nearest returns the candidates whose paths have the highest [Closeness] to a file, in their order, and that closeness.
func Nearest[T any](file string, candidates []T, pathOf func(T) string) (nearest []T, closeness int) {
	for _, candidate := range candidates {
		own := Closeness(file, pathOf(candidate))
		if own > closeness {
			nearest, closeness = nil, own
		}
		if own == closeness {
			nearest = append(nearest, candidate)
		}
	}
	return nearest, closeness
}
