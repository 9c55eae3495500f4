package starlark

import (
	"bytes"
	"strings"

	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/registry/imagename"
)

// checkLimits refuses a file that would exhaust the parser's stack. text is the file's, and ends in a line's end.
func checkLimits(file *source.File, text []byte) error {
	if err := file.CheckBrackets(); err != nil || len(text) <= source.MaxOperators {
		return err
	}
	var operators source.Operators
	// These two nest across commas and lines, so they are counted for the whole file.
	lambdasAndElifs := 0
	for end := 0; end < len(text); {
		start := end
		end = tokenEnd(text, start)
		switch c := text[start]; {
		case isWordByte(c):
			for end < len(text) && isWordByte(text[end]) {
				end++
			}
			switch string(text[start:end]) {
			case "lambda", "elif":
				lambdasAndElifs++
			case "if", "not", "and", "or", "in":
				operators.Add()
			}
		case c == '(' || c == '[' || c == '{':
			operators.Open()
		case c == ')' || c == ']' || c == '}':
			operators.Close()
		case c == ',' || c == '\n' && operators.Brackets() == 0:
			operators.Separate()
		case c == '"' || c == '\'':
			// Python joins neighbouring strings, so one that no sign follows is a sum too.
			if rest := bytes.TrimLeft(text[end:], " \t\n"); len(rest) > 0 && strings.IndexByte(`"'fF`, rest[0]) >= 0 {
				operators.Add()
			}
		case strings.IndexByte("+-*/%&|^~<>=!.", c) >= 0:
			operators.Add()
		}
		if operators.IsPastLimit() || lambdasAndElifs > source.MaxOperators {
			return file.TooManyOperators(start)
		}
	}
	return nil
}

func isWordByte(c byte) bool { return c == '_' || imagename.IsAlphanumeric(c) }
