package model

import (
	"regexp"
	"strings"
)

var userInfo = regexp.MustCompile(`://[^\s/"<>]*@`)

// WithoutCredentials drops the user and the password from each URL in a text. A chart's
// name may have them, since that is one way to reach a private repository.
func WithoutCredentials(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	return userInfo.ReplaceAllLiteralString(text, "://")
}
