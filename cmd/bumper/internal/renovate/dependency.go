package renovate

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/lists"
)

const customManagerName = "regex"

// manager is what known.json5 says of one of Renovate's managers.
type manager struct {
	Name, Marker string
	Files        patterns
	Reads        map[manifests.Kind]*regexp.Regexp
}

type upstream struct {
	kind manifests.Kind
	name string
}

// dependency is a pin as one of Renovate's managers sees it. One without a file stands for the
// pins that the tree may get later.
type dependency struct {
	upstream
	file, tag string
	hasDigest bool
	// isRead is set when Renovate certainly follows the pin. Only then can it be merged unread.
	isRead bool
	// depName is empty where it depends on more than is known here.
	depName, packageName string
	// spellings are all the names by which a hold might mean it.
	spellings []string
	// managers and datasources have the candidates. An empty name stands for any other.
	managers, datasources []string
	// selections are the rules that may apply to it, in order.
	selections []selection
}

// futureDependency has the name that a glob spells, or none.
func futureDependency(kind manifests.Kind, glob string) dependency {
	d := dependency{upstream: upstream{kind, glob}, depName: glob, packageName: glob, spellings: []string{glob}, managers: []string{""}, datasources: []string{""}}
	switch kind {
	case manifests.Image:
		d.datasources = []string{"docker"}
	case manifests.Chart:
		d.datasources = []string{"docker", "helm"}
	case manifests.Release:
		d.datasources = []string{"github-releases", "github-tags"}
	case manifests.Action:
		d.managers, d.datasources = []string{"github-actions"}, []string{"github-tags"}
	}
	return d
}

var annotation = regexp.MustCompile(`renovate:.*?\bdatasource=(\S+)(?:.*?\bdepName=(\S+))?(?:.*?\bpackageName=(\S+))?`)

// dependenciesOf has one for each manager that certainly follows a pin. Failing that, it has
// one that is not read, with every manager that might.
func (m *importer) dependenciesOf(pin manifests.Pin) (all []dependency) {
	file := path.Join(m.Folder, pin.File)
	around := surroundingsOf(m.file(file).lines, pin.Line)
	unread := dependencyOf(pin, file, around)
	for _, manager := range m.managersOf(file) {
		form := manager.Reads[pin.Kind]
		isItsForm := form != nil && form.MatchString(around.outline) && manager.Files.match(file) == yes
		if d := unread.readBy(manager.Name); isItsForm && m.isEnabled(d) {
			all = append(all, d)
		}
		unread.managers = append(unread.managers, manager.Name)
	}
	if comment := annotation.FindStringSubmatch(around.comments); comment != nil {
		unread.managers, unread.datasources = append(unread.managers, customManagerName), comment[1:2]
		unread.depName, unread.spellings = cmp.Or(comment[2], unread.depName), append(unread.spellings, comment[2:]...)
	}
	if stated, isMatched := m.stated[line{pin.File, pin.Line}]; isMatched {
		d := unread
		d.isRead, d.managers = stated.isWhole && strings.Contains(stated.value, strings.TrimPrefix(pin.Tag, "v")), []string{customManagerName}
		d.spellings = slices.Concat(d.spellings, []string{stated.depName, stated.packageName})
		if stated.isWhole {
			d.depName, d.packageName, d.datasources = stated.depName, stated.packageName, []string{stated.datasource}
		}
		all = append(all, d)
	}
	if len(all) == 0 {
		all = append(all, unread)
	}
	all = lists.Map(all, m.withRules)
	// A manager that is turned off does not keep another from moving the pin.
	if enabled := slices.DeleteFunc(slices.Clone(all), dependency.isDisabled); len(enabled) > 0 {
		return enabled
	}
	return all
}

// managersOf also has those that would read a file if they were given its path, since their holds are meant for it.
func (m *importer) managersOf(file string) []manager {
	f := m.file(file)
	if f.managers == nil {
		f.managers = slices.DeleteFunc(slices.Clone(m.known.Managers), func(manager manager) bool {
			if manager.Marker != "" {
				return !strings.Contains(f.text, manager.Marker)
			}
			return manager.Files.match(file) == no
		})
	}
	return f.managers
}

func dependencyOf(pin manifests.Pin, file string, around surroundings) dependency {
	d := futureDependency(pin.Kind, pin.Upstream)
	d.file, d.tag, d.hasDigest, d.managers = file, pin.Tag, pin.Digest != "", []string{""}
	base := path.Base(pin.Upstream)
	host, project, _ := strings.Cut(pin.Upstream, "/")
	switch {
	case pin.Kind == manifests.Image:
		d.packageName = cmp.Or(around.imageName(base), pin.Upstream)
		d.depName = strings.TrimPrefix(d.packageName, "library/")
		if short := strings.TrimPrefix(project, "library/"); host == "docker.io" {
			d.spellings = append(d.spellings, project, short, host+"/"+short)
		}
	case pin.Kind == manifests.Chart && strings.Contains(pin.Upstream, "://"):
		d.depName, d.packageName, d.datasources = base, base, []string{"helm"}
	case pin.Kind == manifests.Chart:
		d.depName, d.datasources, d.spellings = "", []string{"docker"}, append(d.spellings, base, project)
	case pin.Kind == manifests.Action && host == "github.com":
		d.depName, d.packageName, d.spellings = project, project, nil
	default:
		d.depName, d.packageName = project, project
		for _, address := range []string{"https://" + pin.Upstream, "ssh://git@" + pin.Upstream, "git@" + host + ":" + project} {
			d.spellings = append(d.spellings, address, address+".git")
		}
		d.spellings = slices.Concat(d.spellings, []string{base, pin.Name}, around.otherNames)
		forge := strings.Split(host, ".")[0]
		d.datasources = []string{forge + "-tags", forge + "-releases", forge + "-release-attachments", "git-tags", "git-refs", base + "-version", path.Dir(project) + "-version"}
		if host != "github.com" {
			d.datasources = append(d.datasources, "gitlab-tags", "gitlab-releases", "gitea-tags", "gitea-releases", "forgejo-tags", "forgejo-releases")
		}
		if strings.HasPrefix(around.outline, "module ") {
			d.datasources = append(d.datasources, "terraform-module")
		}
	}
	d.spellings = append(d.spellings, d.depName, d.packageName)
	return d
}

// readBy settles the facts that depend on the manager. The releases that one reads are all on github.com.
func (d dependency) readBy(manager string) dependency {
	d.isRead, d.managers = true, []string{manager}
	if d.kind == manifests.Release {
		d.datasources = []string{"github-tags"}
		if manager == "terraform" {
			d.depName = d.name
		}
	}
	return d
}
