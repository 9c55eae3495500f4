package charts

import (
	"strings"

	"github.com/bumper/bumper/tracker/model"
)

// changedDefaults returns those that take effect under the values.
func (s step) changedDefaults(ours mapping) (changed []model.ChangedDefault) {
	effective := merge(s.to.defaults, ours)
	var compare func(key []string, before, after any)
	compare = func(key []string, before, after any) {
		own, isSet := lookUp(ours, key...)
		switch {
		case isSet && mappingOf(own) == nil && len(key) > 0, same(before, after):
		case mappingOf(before) != nil && mappingOf(after) != nil:
			names := keysOf(mappingOf(before), mappingOf(after))
			if len(key) > 0 && at(effective, child(key, "enabled")...) == false {
				names = []string{"enabled"}
			}
			for _, name := range names {
				// A new option is no changed default, unless the templates pass on whatever is there.
				if inner := child(key, name); s.from.heeds(inner) && s.to.heeds(inner) {
					compare(inner, at(before, name), at(after, name))
				}
			}
		case shapeOf(before) != shapeOf(after) && (isEmpty(before) && after == false || before == false && isEmpty(after)):
		case !isAppVersion(s.from, before) || !isAppVersion(s.to, after):
			changed = append(changed, describeDefault(key, before, after))
		}
	}
	compare(nil, s.from.defaults, s.to.defaults)
	return changed
}

// heeds tells whether a key can have an effect on the chart.
func (c *Chart) heeds(key []string) bool {
	for i := range key {
		if c.whole[dotted(key[:i])] {
			return true
		}
	}
	return c.has(key)
}

func isAppVersion(c *Chart, value any) bool {
	return strings.TrimPrefix(textOf(value), "v") == strings.TrimPrefix(c.Metadata.AppVersion, "v") && shapeOf(value) == single
}

const maxDefaultLength = 80

func describeDefault(key []string, before, after any) model.ChangedDefault {
	a, b := fromDifference(hideDefault(key, before), hideDefault(key, after), maxDefaultLength)
	return model.ChangedDefault{Key: dotted(key), Before: model.Clip(a, maxDefaultLength), After: model.Clip(b, maxDefaultLength)}
}

// fromDifference starts two long texts shortly before they part.
func fromDifference(before, after string, most int) (_, _ string) {
	const lead = 20
	a, b, shared := []rune(before), []rune(after), 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	if max(len(a), len(b)) <= most || shared <= 2*lead {
		return before, after
	}
	return "…" + string(a[shared-lead:]), "…" + string(b[shared-lead:])
}

// hideDefault spells a default. That of a password is the password in use.
func hideDefault(key []string, value any) string {
	switch {
	case value == nil:
		return "unset"
	case isSecretKey(key) && textOf(value) != "":
		return hidden
	}
	return spell(value)
}
