package charts

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/chartvalues"
	"github.com/bumper/bumper/tracker/model"
)

// has tells whether the chart names a key: in its defaults, its schema or its templates.
func (c *Chart) has(key []string) bool {
	_, hasDefault := lookUp(c.defaults, key...)
	return hasDefault || c.keys[dotted(key)] != nil
}

// isGone tells whether a key of the old chart means nothing to the new one.
func (s step) isGone(key []string) bool {
	if s.to.has(key) {
		return false
	}
	// A template may reach a field by its name alone, as inside a loop.
	if name := last(key); len(name) > 4 && s.from.fields[name] && !s.to.mentions(name) {
		return true
	}
	for i := len(key) - 1; i > 0; i-- {
		value, hasDefault := lookUp(s.to.defaults, key[:i]...)
		// The new chart passes on whatever is there, or leaves it open.
		if above := dotted(key[:i]); s.to.whole[above] || hasDefault && isEmpty(value) && s.to.keys[above] == nil {
			return false
		}
	}
	return s.from.has(key)
}

// lost is the settings at or below one key that is gone.
type lost struct {
	key      []string
	settings [][]string
}

// settingCautions names the values that the tree sets and the new chart drops, reshapes or deprecates.
func (s step) settingCautions(use chartvalues.Installation) (cautions []string) {
	var all []lost
	said := map[string]bool{}
	for _, setting := range use.Settings {
		for i := range setting.Key {
			key := setting.Key[:i+1]
			if change := s.changeOf(key, at(use.Values, key...)); change != "" {
				if !said[dotted(key)] {
					cautions, said[dotted(key)] = append(cautions, fmt.Sprintf("`%s` (%s) %s.", dotted(key), placeOf(use, key), change)), true
				}
				break
			}
			if s.isGone(key) {
				if len(all) == 0 || !slices.Equal(all[len(all)-1].key, key) {
					all = append(all, lost{key: key})
				}
				all[len(all)-1].add(s.from, setting.Key)
				break
			}
		}
	}
	var gone []string
	for _, l := range all {
		gone = append(gone, s.describeLost(l, use)...)
	}
	return append(gone, cautions...)
}

// unreadCautions names the keys that the new chart drops, since values that could not be read may set them.
func (s step) unreadCautions(use chartvalues.Installation) []string {
	if len(use.Unread) == 0 {
		return nil
	}
	var gone []string
	for _, key := range s.from.allKeys() {
		_, isRead := lookUp(use.Values, key...)
		if isOutermost := len(key) == 1 || !s.isGone(key[:len(key)-1]); isOutermost && !isRead && s.isGone(key) {
			gone = append(gone, dotted(key))
		}
	}
	if slices.Sort(gone); len(gone) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("The chart drops %s: see that the values which could not be read do not rely on that.", someOf(gone))}
}

// add leaves out what the old chart did not name either, such as each of several annotations.
func (l *lost) add(from *Chart, key []string) {
	for !from.has(key) && len(key) > len(l.key) {
		key = key[:len(key)-1]
	}
	if len(l.settings) == 0 || !slices.Equal(l.settings[len(l.settings)-1], key) {
		l.settings = append(l.settings, key)
	}
}

func (s step) describeLost(l lost, use chartvalues.Installation) (cautions []string) {
	const maxApart = 3
	if len(l.settings) > maxApart {
		var names []string
		for _, key := range l.settings {
			names = append(names, dotted(key))
		}
		text := fmt.Sprintf("`%s` (%s) is gone from the chart, and with it %s.", dotted(l.key), placeOf(use, l.key), someOf(names))
		if successor := s.successor(l.key); successor != nil {
			text += fmt.Sprintf(" It is likely `%s` now.", dotted(successor))
		}
		return []string{text}
	}
	for _, key := range l.settings {
		text := fmt.Sprintf("`%s` (%s) is gone from the chart.", dotted(key), placeOf(use, key))
		successor := s.successorBelow(l.key, key)
		_, isSet := lookUp(use.Values, successor...)
		switch value := at(s.to.defaults, successor...); {
		case successor == nil:
		case isSet:
			text += fmt.Sprintf(" It is likely `%s` now, which is set too.", dotted(successor))
		case isEmpty(value) || shapeOf(value) != single:
			text += fmt.Sprintf(" It is likely `%s` now.", dotted(successor))
		default:
			text += fmt.Sprintf(" It is likely `%s` now, which defaults to `%s`.", dotted(successor), model.Clip(hideDefault(successor, value), maxDefaultLength))
		}
		cautions = append(cautions, text)
	}
	return cautions
}

// placeOf returns where the first value at or below a key is set.
func placeOf(use chartvalues.Installation, key []string) string {
	for _, setting := range use.Settings {
		if startsWith(setting.Key, key) {
			return fmt.Sprintf("%s:%d", setting.File, setting.Line)
		}
	}
	return use.File
}

func startsWith(key, prefix []string) bool {
	return len(key) >= len(prefix) && slices.Equal(key[:len(prefix)], prefix)
}

type shape string

const single shape = "a single value"

func shapeOf(value any) shape {
	switch value.(type) {
	case nil:
		return ""
	case mapping:
		return "a mapping"
	case []any:
		return "a list"
	}
	return single
}

var deprecation = regexp.MustCompile(`(?im)^[#\s(\[*-]*deprecated\b|\(deprecated\)|\b(?:this|it)\b[\w ]{0,20} is (?:now )?deprecated\b`)

// changeOf says what became of a key that both charts have, or nothing.
func (s step) changeOf(key []string, ours any) string {
	before, after := shapeOf(at(s.from.defaults, key...)), shapeOf(at(s.to.defaults, key...))
	switch name := dotted(key); {
	case isEmpty(ours):
	case shapeOf(ours) == before && after != before && after != "":
		return fmt.Sprintf("is %s, and the chart now expects %s", before, after)
	case deprecation.MatchString(s.to.comments[name]) && !deprecation.MatchString(s.from.comments[name]):
		return "is now deprecated"
	}
	return ""
}

// someOf names a few things in code spans, and counts the rest.
func someOf(names []string) string {
	const most = 5
	list := "`" + strings.Join(names[:min(len(names), most)], "`, `") + "`"
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", list, len(names)-most)
	}
	return list
}
