package chartvalues

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// layers puts the values of one installation together, each on top of those before.
type layers struct {
	*Reader
	Installation
	merged *node
}

func (r *Reader) start(at *node) *layers {
	return &layers{Reader: r, Installation: Installation{File: at.file}}
}

func (l *layers) leaveOut(what string) {
	if !slices.Contains(l.Unread, what) {
		l.Unread = append(l.Unread, what)
	}
}

func (l *layers) leaveOutAt(n *node) { l.leaveOut(n.file + ":" + strconv.Itoa(n.line)) }

var fileName = regexp.MustCompile(`^[^\s:{}]+$`)

// add takes a mapping, a text of YAML, the name of a file, or a list of those.
func (l *layers) add(n *node) {
	switch text := strings.TrimSpace(n.text()); {
	case n == nil:
	case n.keys != nil:
		l.merged = merge(l.merged, n)
	case text == "":
		for _, item := range n.items {
			l.add(item)
		}
	case fileName.MatchString(text) && text != unknown:
		l.addFile(path.Join(path.Dir(n.file), text))
	default:
		l.addText(n)
	}
}

func (l *layers) addText(n *node) {
	if documents, isWhole := n.parse(); !l.addDocuments(documents) || !isWhole {
		l.leaveOutAt(n)
	}
}

func (l *layers) addFile(name string) {
	if file := l.file(name); !l.addDocuments(file.documents) || !file.isWhole {
		l.leaveOut(name)
	}
}

// addDocuments reports whether all of them hold values.
func (l *layers) addDocuments(documents []*node) (ok bool) {
	ok = true
	for _, document := range documents {
		if document.keys != nil {
			l.merged = merge(l.merged, document)
		} else if document.scalar != nil || document.items != nil {
			ok = false
		}
	}
	return ok
}

// merge changes neither side. As in Helm, mappings are joined and all else is replaced.
func merge(under, over *node) *node {
	if under == nil || under.keys == nil || over.keys == nil {
		return over
	}
	joined := *over
	joined.keys = maps.Clone(under.keys)
	for key, value := range over.keys {
		joined.keys[key] = merge(under.keys[key], value)
	}
	return &joined
}

// addSettings takes values that are set one by one: a mapping, or a list of names and values.
func (l *layers) addSettings(n *node) {
	if n == nil {
		return
	}
	if n.text() != "" {
		l.leaveOutAt(n)
	}
	for _, name := range slices.Sorted(maps.Keys(n.keys)) {
		l.set(name, typed(n.keys[name]))
	}
	for _, item := range n.items {
		name, value := item.get("name").text(), cmp.Or(item.get("value"), item.get("values"), item.withText(unknown))
		if key, text, found := strings.Cut(value.text(), "="); name == "" && found { // Ansible's
			name, value = key, value.withText(text)
		}
		if item.get("forceString").text() != "true" && cmp.Or(item.get("type"), item.get("value_type")).text() != "string" {
			value = typed(value)
		} else if value.items == nil {
			value = value.withText(value.text())
		}
		l.set(name, value)
	}
}

// typed reads a string as helm's --set does.
func typed(n *node) *node {
	text, isString := n.scalar.(string)
	if !isString {
		return n
	}
	value := *n
	number, err := strconv.ParseInt(text, 10, 64)
	switch lower := strings.ToLower(text); {
	case lower == "true", lower == "false":
		value.scalar = lower == "true"
	case lower == "null":
		value.scalar = nil
	case err == nil && (text == "0" || text[0] != '0'):
		value.scalar = number
	case strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}") && !strings.HasPrefix(text, "{{"):
		value.scalar, value.items = nil, []*node{}
		for item := range strings.FieldsFuncSeq(text[1:len(text)-1], func(r rune) bool { return r == ',' }) {
			value.items = append(value.items, typed(n.withText(item)))
		}
	}
	return &value
}

var pathStep = regexp.MustCompile(`\[\d{1,3}\]|(?:\\.|[^.\[\\])+`)

// set takes a name such as ingress.hosts[0] or annotations.example\.com/name.
func (l *layers) set(name string, value *node) {
	steps := pathStep.FindAllString(name, maxDepth)
	if len(steps) == 0 || steps[0][0] == '[' || !isLiteral(name) {
		l.leaveOutAt(value)
		return
	}
	l.merged = with(l.merged, steps, value)
}

func with(under *node, steps []string, value *node) *node {
	if len(steps) == 0 {
		return value
	}
	n := &node{file: value.file, line: value.line}
	if steps[0][0] == '[' {
		index, _ := strconv.Atoi(strings.Trim(steps[0], "[]")) // they are digits
		for n.items = slices.Clone(under.list()); len(n.items) <= index; {
			n.items = append(n.items, &node{file: value.file, line: value.line})
		}
		n.items[index] = with(n.items[index], steps[1:], value)
		return n
	}
	key := strings.ReplaceAll(steps[0], `\`, "")
	n.keys = map[string]*node{}
	if under != nil {
		maps.Copy(n.keys, under.keys)
	}
	n.keys[key] = with(under.get(key), steps[1:], value)
	return n
}

func isLiteral(text string) bool {
	return !strings.Contains(text, unknown) && !action.MatchString(text)
}

func (l *layers) finish() Installation {
	l.Values = map[string]any{}
	if l.merged != nil {
		for _, key := range slices.Sorted(maps.Keys(l.merged.keys)) {
			l.Values[key] = l.plain(l.merged.keys[key], []string{key})
		}
	}
	return l.Installation
}

// plain notes the settings that it meets, unless key is nil, as it is inside a list.
func (l *layers) plain(n *node, key []string) any {
	if key != nil && len(n.keys) == 0 {
		l.Settings = append(l.Settings, Setting{Key: key, File: n.file, Line: n.line})
	}
	switch {
	case n.keys != nil:
		mapping := map[string]any{}
		for _, name := range slices.Sorted(maps.Keys(n.keys)) {
			var inner []string
			if key != nil {
				inner = append(slices.Clip(key), name)
			}
			mapping[name] = l.plain(n.keys[name], inner)
		}
		return mapping
	case n.items != nil:
		list := make([]any, len(n.items))
		for i, item := range n.items {
			list[i] = l.plain(item, nil)
		}
		return list
	}
	return n.scalar
}
