package renovate

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/lists"
)

// output is .bumper.yaml. Its maps hold text, flags, numbers and lists, under the file's keys.
type output struct {
	// Policy is the top level's own keys, which come first.
	Policy       map[string]any `yaml:"-"`
	Exclude      config.Globs   `yaml:"exclude,omitempty"`
	Pins         []pinEntry     `yaml:"pins,omitempty"`
	Components   []entry        `yaml:"components,omitempty"`
	PullRequests map[string]any `yaml:"pullRequests,omitempty"`

	top settings
}

type pin struct {
	Pattern   string `yaml:"pattern"`
	Image     string `yaml:"image,omitempty"`
	Chart     string `yaml:"chart,omitempty"`
	Release   string `yaml:"release,omitempty"`
	Git       string `yaml:"git,omitempty"`
	TagPrefix string `yaml:"tagPrefix,omitempty"`
}

type pinEntry struct {
	Paths []string `yaml:"paths,flow"`
	Pin   pin      `yaml:",inline"`
}

type entry struct {
	Match []string       `yaml:"match"`
	Kind  manifests.Kind `yaml:"kind,omitempty"`
	Keys  map[string]any `yaml:",inline"`
}

// target is the settings that the components of a glob should end up with.
type target struct {
	glob       string
	kind       manifests.Kind
	settings   settings
	shortNames []string // of today's component, whose full name the glob is
}

func (o *output) addPin(p pin, file string) {
	if i := slices.IndexFunc(o.Pins, func(e pinEntry) bool { return e.Pin == p }); i >= 0 {
		o.Pins[i].Paths = lists.Union(o.Pins[i].Paths, []string{file})
	} else {
		o.Pins = append(o.Pins, pinEntry{[]string{file}, p})
	}
}

func (o *output) text() (string, error) {
	text := bytes.NewBufferString("version: 1\n")
	for _, part := range []any{o.Policy, o} {
		var own bytes.Buffer
		encoder := yaml.NewEncoder(&own)
		encoder.SetIndent(2)
		if err := cmp.Or(encoder.Encode(part), encoder.Close()); err != nil {
			return "", err
		}
		text.Write(bytes.TrimPrefix(own.Bytes(), []byte("{}\n")))
	}
	return text.String(), nil
}

func (o *output) config() (*config.Config, error) {
	text, err := o.text()
	loaded := config.Default()
	return loaded, cmp.Or(err, yaml.Unmarshal([]byte(text), loaded))
}

func valueOf(key, text string) any {
	switch key {
	case "ignore", "pinDigests":
		return text == "true"
	case "labels", "reviewers":
		return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
	}
	return text
}

// setTop writes what the top level can say.
func (o *output) setTop(s settings) {
	o.top, o.Policy, o.PullRequests = s, map[string]any{}, map[string]any{}
	for key, text := range s {
		switch {
		case text == "" || key == "autoMerge" || text == "false" && key != "group":
		case key == "labels" || key == "reviewers":
			o.PullRequests[key] = valueOf(key, text)
		case key != "schedule":
			o.Policy[key] = valueOf(key, text)
		}
	}
}

// settingsOf is what a configuration gives, with labels and reviewers beside those of the top level.
func settingsOf(c *config.Config, t target) settings {
	r := c.Rule(cmp.Or(t.kind, "any"), t.shortNames, []string{t.glob}, version.Tag{})
	s := settings{
		"ignore": fmt.Sprint(r.Ignore), "level": r.Level.String(), "autoMerge": cmp.Or(r.AutoMerge.Or(c.PullRequests.AutoMerge).String(), "none"),
		"pinDigests": fmt.Sprint(r.PinDigests), "minAge": r.MinAge.String(), "constraint": r.Constraint.String(), "group": r.Group,
		"schedule": r.Schedule.String(), "labels": strings.Join(r.Labels, "\n"), "reviewers": strings.Join(r.Reviewers, "\n"),
	}
	if r.TagPattern.Regexp != nil {
		s["tagPattern"] = r.TagPattern.Regexp.String()
	}
	return s
}

// add writes the keys in which the file so far differs from the targets. Those with the same keys share an entry.
func (o *output) add(targets []target) error {
	sofar, err := o.config()
	if err != nil {
		return err
	}
	positions := map[string]int{}
	for _, t := range targets {
		e := entry{[]string{t.glob}, t.kind, o.missing(sofar, t)}
		content := fmt.Sprintf("%s %#v", e.Kind, e.Keys)
		if i, isThere := positions[content]; isThere {
			o.Components[i].Match = lists.Union(o.Components[i].Match, e.Match)
		} else if len(e.Keys) > 0 {
			positions[content], o.Components = len(o.Components), append(o.Components, e)
		}
	}
	return nil
}

// missing leaves bumper's built-in rules in force where Renovate has no limit.
func (o *output) missing(sofar *config.Config, t target) map[string]any {
	unconfigured := config.Default()
	unconfigured.Level = version.Major
	has, builtin, keys := settingsOf(sofar, t), settingsOf(unconfigured, t), map[string]any{}
	for key, want := range t.settings {
		switch {
		case key == "labels" || key == "reviewers":
			common := strings.Split(o.top[key], "\n")
			want = strings.Join(slices.DeleteFunc(strings.Split(want, "\n"), func(name string) bool { return slices.Contains(common, name) }), "\n")
		case want == "" || key == "level" && want == "major":
			want = builtin[key]
		}
		if want != has[key] {
			keys[key] = valueOf(key, want)
		}
	}
	return keys
}

var identity = regexp.MustCompile(`^[^<>\n]+<[^<>\s]+>$`)

func (m *importer) render(file string) (string, error) {
	g, o := &m.global, &m.out
	signOff := slices.Equal(g.trailers, words{"Signed-off-by: {{{gitAuthor}}}"})
	if len(g.trailers) > 0 && !signOff {
		m.note(g.places["commitTrailers"], Lost, "pullRequests.commitMessage words commits")
	}
	if identity.MatchString(g.author) {
		o.PullRequests["author"] = g.author
	} else if g.author != "" {
		m.note(g.places["gitAuthor"], Lost, "pullRequests.author takes Name <address>")
	}
	if g.limit != nil {
		o.PullRequests["limit"] = max(0, *g.limit)
	}
	if signOff {
		o.PullRequests["signOff"] = true
	}
	if g.dashboard {
		o.PullRequests["dashboard"] = true
	}

	var text strings.Builder
	fmt.Fprintf(&text, "# Written from %s. All keys are in bumper's docs/configuration.md.\n", file)
	for _, note := range m.notes {
		if note.Effect == Hold {
			fmt.Fprintf(&text, "# NOT HELD: %s\n", term.Text(note.String()))
		}
	}
	keys, err := o.text()
	return text.String() + keys, err
}
