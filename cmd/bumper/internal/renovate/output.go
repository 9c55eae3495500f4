package renovate

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
)

// output is .bumper.yaml. Its maps hold text, flags, numbers and lists, under the file's keys.
type output struct {
	Version      int            `yaml:"version"`
	Policy       map[string]any `yaml:",inline"`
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
	Paths []string `yaml:"paths"`
	Pin   pin      `yaml:",inline"`
}

type entry struct {
	Match []string       `yaml:"match"`
	Kind  manifests.Kind `yaml:"kind,omitempty"`
	Keys  map[string]any `yaml:",inline"`
}

// wish is the settings that what a glob matches should end up with.
type wish struct {
	glob       string
	kind       manifests.Kind
	settings   settings
	shortNames []string // of today's component, whose full name the glob is
	omitsKind  bool     // no other kind has that name
	restricts  bool
}

func (o *output) addPin(p pin, file string) {
	if i := slices.IndexFunc(o.Pins, func(e pinEntry) bool { return e.Pin == p }); i >= 0 {
		o.Pins[i].Paths = union(o.Pins[i].Paths, []string{file})
	} else {
		o.Pins = append(o.Pins, pinEntry{[]string{file}, p})
	}
}

func (o *output) config() (*config.Config, error) {
	text, err := yaml.Marshal(o)
	loaded := config.Default()
	return loaded, cmp.Or(err, yaml.Unmarshal(text, loaded))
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
		case text == "" || key == "autoMerge" && text == "none" || text == "false" && key != "group":
		case key == "autoMerge" || key == "labels" || key == "reviewers":
			o.PullRequests[key] = valueOf(key, text)
		case key != "schedule":
			o.Policy[key] = valueOf(key, text)
		}
	}
}

// settingsOf is what a configuration gives, with labels and reviewers beside those of the top level.
func settingsOf(c *config.Config, w wish) settings {
	r := c.Rule(cmp.Or(w.kind, "any"), w.shortNames, []string{w.glob}, version.Tag{})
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

// add writes the keys in which the file so far differs from the wishes. Wishes with the same keys share an entry.
func (o *output) add(wishes []wish) error {
	if len(wishes) == 0 {
		return nil
	}
	sofar, err := o.config()
	if err != nil {
		return err
	}
	first := len(o.Components)
	for _, w := range wishes {
		e := entry{[]string{w.glob}, w.kind, o.missing(sofar, w)}
		if w.omitsKind {
			e.Kind = ""
		}
		same := slices.IndexFunc(o.Components[first:], func(other entry) bool {
			return other.Kind == e.Kind && fmt.Sprintf("%q", other.Keys) == fmt.Sprintf("%q", e.Keys)
		})
		if same >= 0 {
			o.Components[first+same].Match = union(o.Components[first+same].Match, e.Match)
		} else if len(e.Keys) > 0 {
			o.Components = append(o.Components, e)
		}
	}
	return nil
}

func (o *output) missing(sofar *config.Config, w wish) map[string]any {
	unconfigured := config.Default()
	unconfigured.Level = version.Major
	has, builtin, keys := settingsOf(sofar, w), settingsOf(unconfigured, w), map[string]any{}
	for key, want := range w.settings {
		switch key {
		case "labels", "reviewers":
			common := strings.Split(o.top[key], "\n")
			want = strings.Join(slices.DeleteFunc(strings.Split(want, "\n"), func(name string) bool { return slices.Contains(common, name) }), "\n")
		case "level":
			if want == "major" {
				want = builtin[key]
			}
		default:
			want = cmp.Or(want, builtin[key])
		}
		// Two globs may overlap in a name that neither shows.
		overrides := w.restricts && (key == "autoMerge" && want == "none" || key == "ignore" && want == "true") &&
			slices.ContainsFunc(o.Components, func(e entry) bool { return e.Keys[key] != nil && e.Keys[key] != valueOf(key, want) })
		// bumper also tries a glob on short names, so it may match more than in Renovate.
		reachesFurther := key == "autoMerge" && want != "none" && w.shortNames == nil && w.glob != "**" && !strings.Contains(w.glob, "/")
		if overrides || want != has[key] && !reachesFurther {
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
		m.leaveOut(g.places["commitTrailers"], "commitTrailers")
	}
	if identity.MatchString(g.author) {
		o.PullRequests["author"] = g.author
	} else if g.author != "" {
		m.note(g.places["gitAuthor"], Lost, "pullRequests.author takes Name <address>")
	}
	if g.limit != nil {
		o.PullRequests["limit"] = max(0, *g.limit)
	}
	flags := map[string]any{"signOff": signOff, "dashboard": g.dashboard}
	maps.DeleteFunc(flags, func(_ string, isOn any) bool { return isOn == false })
	maps.Copy(o.PullRequests, flags)

	var text strings.Builder
	fmt.Fprintf(&text, "# Written from %s. All keys are in bumper's docs/configuration.md.\n", file)
	for _, note := range m.notes {
		if note.Effect == Hold {
			fmt.Fprintf(&text, "# NOT HELD: %s\n", term.Text(note.String()))
		}
	}
	o.Version = 1
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	var document yaml.Node
	if err := document.Encode(o); err != nil {
		return "", err
	}
	// The library writes inline keys last.
	if last := len(document.Content) - 2*len(o.Policy); last > 2 {
		document.Content = slices.Concat(document.Content[:2], document.Content[last:], document.Content[2:last])
	}
	foldLists(&document)
	err := cmp.Or(encoder.Encode(&document), encoder.Close())
	return text.String(), err
}

// foldLists puts each list of one word on its key's line.
func foldLists(node *yaml.Node) {
	if node.Kind == yaml.SequenceNode && len(node.Content) == 1 && node.Content[0].Kind == yaml.ScalarNode {
		*node = *node.Content[0]
	}
	for _, child := range node.Content {
		foldLists(child)
	}
}
