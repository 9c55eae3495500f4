package renovate

import (
	"regexp"
	"slices"
	"strings"
)

// surroundings is the text around a pin that tells whether a manager reads it, and by which name.
type surroundings struct {
	// outline has, without quotes, the lines that enclose the pin and then its own, as in
	// "image: tag: 1.0". Each other line of the same block follows on a line of its own.
	outline string
	// comments is the pin's line and the one above it.
	comments string
	// otherNames are what a module, a tool or a GitRepository is called there.
	otherNames []string
}

var (
	quotesAndComment = regexp.MustCompile(`["']|(?:^|\s)#.*`)
	sourceOrTool     = regexp.MustCompile(`\bsource *= *(\S+?)(?://[\w/-]*)?(?:\s|$)|^([\w:/@.-]+) [= ]*v?\d`)
	objectName       = regexp.MustCompile(`^ {2,4}name: *["']?([\w.-]+)`)
	registryKey      = regexp.MustCompile(`\nregistry: (\S+)`)
)

func surroundingsOf(lines []string, number int) (s surroundings) {
	const reach = 30 // lines of a block, in each direction
	at := min(max(number, 1), len(lines)) - 1
	// The dash of a list's item counts as indentation.
	indent := func(i int) int { return len(lines[i]) - len(strings.TrimLeft(lines[i], " \t-")) }
	plain := func(i int) string {
		return strings.TrimSpace(quotesAndComment.ReplaceAllString(lines[i][indent(i):], ""))
	}
	s.outline, s.comments = plain(at), strings.Join(lines[max(0, at-1):at+1], "\n")
	for i, depth := at-1, indent(at); i >= 0 && depth > 0; i-- {
		if indent(i) < depth && plain(i) != "" {
			s.outline, depth = plain(i)+" "+s.outline, indent(i)
		}
	}
	for _, step := range []int{-1, 1} {
		for i := at + step; i >= max(0, at-reach) && i < min(len(lines), at+reach) && (indent(i) >= indent(at) || plain(i) == ""); i += step {
			if indent(i) == indent(at) {
				s.outline += "\n" + plain(i)
			}
		}
	}
	if names := sourceOrTool.FindStringSubmatch(s.outline); names != nil {
		s.otherNames = names[1:]
	}
	for i := at; i >= 0 && strings.HasPrefix(s.outline, "spec: ref: ") && !strings.HasPrefix(lines[i], "---"); i-- {
		if name := objectName.FindStringSubmatch(lines[i]); name != nil {
			s.otherNames = append(s.otherNames, name[1])
		}
	}
	return s
}

var (
	reference = regexp.MustCompile(`(?:^|docker://|[\s=])([\w${}.-]+(?::\d+)?(?:/[\w${}.-]+)*)(:[\w$]|@sha)`)
	nameKeys  = []*regexp.Regexp{regexp.MustCompile(`\n(?:repository|newName): (\S+)`), regexp.MustCompile(`\nname: (\S+)`)}
)

// imageName returns the name of an image as the file spells it, or nothing if that is elsewhere.
func (s surroundings) imageName(base string) string {
	own, _, _ := strings.Cut(s.outline, "\n")
	var names []string
	for _, match := range reference.FindAllStringSubmatch(own, -1) {
		names = append(names, match[1])
	}
	for _, key := range nameKeys {
		name, registry := key.FindStringSubmatch(s.outline), registryKey.FindStringSubmatch(s.outline)
		if name != nil && registry != nil {
			names = append(names, registry[1]+"/"+name[1])
		} else if name != nil {
			names = append(names, name[1])
		}
	}
	if i := slices.IndexFunc(names, func(name string) bool { return strings.HasSuffix("/"+name, "/"+base) }); i >= 0 {
		return names[i]
	}
	return ""
}
