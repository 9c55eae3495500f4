package model

// Clip shortens a text to at most so many characters.
func Clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

// ShortDigest keeps as much of a digest as docker itself shows.
func ShortDigest(digest string) string {
	return digest[:min(len(digest), len("sha256:")+12)]
}
