package scan

import (
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests/internal/source"
)

var (
	moduleLine = regexp.MustCompile(`(?m)^module\s+(\S+?)(?:/v\d+)?(?:\s|$)`)
	// requiredLine has the repository of a library, and its version.
	requiredLine = regexp.MustCompile(`(?m)^(?:require)?\s+(github\.com/[^/\s]+/[^/\s]+)\S* v(\d[\w.-]*)`)
)

// goModule returns the project's own home if it is written in Go, and the versions of its libraries.
func goModule(tree *source.Tree) (module string, libraries map[string]string) {
	file, _ := tree.Read("go.mod")
	if file == nil {
		return "", nil
	}
	text, libraries := source.Normalize(file.Text), map[string]string{}
	if match := moduleLine.FindStringSubmatch(text); match != nil {
		module = match[1]
	}
	for _, match := range requiredLine.FindAllStringSubmatch(text, -1) {
		libraries[strings.ToLower(match[1])] = match[2]
	}
	return module, libraries
}
