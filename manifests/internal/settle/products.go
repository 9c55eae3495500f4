package settle

import (
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/known"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/role"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
)

const (
	officialImages = "docker.io/library"
	// minNamesakes is how many images of one namespace must be named for the tree's builds to show
	// that the namespace is the project's, where nothing else tells whose the project is.
	minNamesakes = 3
)

// products tells what the project itself makes.
type products struct {
	role.Project
	// built has the images that a command builds under their whole name, and onHost those of which only the host and the end are known.
	built, onHost map[string]bool
	// names are what the builds are called, for which only the end of an image's name is known.
	names         map[string]bool
	ownNamespaces map[string]bool
	// isBase has each image of the tree. A build that starts from one of its own name only adds to another project's.
	isBase map[string]bool
}

func productsOf(claims []*claim.Claim, facts Facts) products {
	p := products{
		Project: facts.Project, names: buildNames(facts.Tree),
		built: map[string]bool{}, onHost: map[string]bool{}, ownNamespaces: map[string]bool{}, isBase: map[string]bool{},
	}
	for _, c := range claims {
		p.isBase[c.Upstream] = p.isBase[c.Upstream] || c.File.Role == naming.Dockerfile
	}
	for _, found := range facts.Files {
		for _, built := range found.Built {
			p.addBuilt(built.Upstream)
		}
	}
	if len(p.built) == 0 {
		p.findNamespaces()
	}
	return p
}

func (p products) addBuilt(image string) {
	p.names[imagename.Short(image)] = true
	switch namespace := path.Dir(image); {
	case namespace == officialImages: // only a local name, which may be that of an official image
	case strings.Contains(namespace, "{"):
		p.onHost[withoutNamespace(image)] = true
	case strings.Contains(image, "{"):
		p.ownNamespaces[namespace] = true
	default:
		p.built[image], p.ownNamespaces[namespace] = true, true
	}
}

// withoutNamespace is empty on Docker Hub, which is also where a name with an unknown start seems to be.
func withoutNamespace(image string) string {
	if host, _ := imagename.SplitHost(image); host != imagename.DockerHub && host != "" {
		return host + "/" + imagename.Short(image)
	}
	return ""
}

func (p products) findNamespaces() {
	namesakes := map[string]int{}
	for image, isBase := range p.isBase {
		if namespace := path.Dir(image); !isBase && namespace != officialImages && p.isNamedForBuild(image) {
			if namesakes[namespace]++; namesakes[namespace] >= minNamesakes {
				p.ownNamespaces[namespace] = true
			}
		}
	}
}

// buildNames returns what the tree's Dockerfiles and Go programs are called.
func buildNames(tree *source.Tree) map[string]bool {
	names, withoutKind := map[string]bool{}, strings.NewReplacer("dockerfile", "", "containerfile", "")
	for _, file := range tree.Paths {
		name := path.Base(file)
		if name != "main.go" && !strings.Contains(name, "erfile") {
			continue
		}
		folder, parent := path.Base(path.Dir(file)), path.Base(path.Dir(path.Dir(file)))
		if name == "main.go" {
			names[folder] = names[folder] || parent == "cmd"
			continue
		}
		names[folder], names[strings.Trim(withoutKind.Replace(strings.ToLower(name)), ".-_")] = true, true
		// The file may lie a level down, in the build's context.
		if slices.Contains([]string{"rootfs", "docker", "image", "build", "context"}, folder) {
			names[parent] = true
		}
	}
	return names
}

func (p products) isNamedForBuild(image string) bool {
	name := imagename.Short(image)
	first, rest, _ := strings.Cut(name, "-")
	isProjects := naming.Squash(name) == p.Name && len(p.names) > 0
	isPartOfProject := naming.Squash(first) == p.Name && rest != "" && p.names[rest]
	return isProjects || isPartOfProject || p.names[name]
}

func (p products) hasImage(image string) bool {
	_, repository := imagename.SplitHost(image)
	namespaces := strings.Split(path.Dir(repository), "/")
	for i := range namespaces {
		namespaces[i] = naming.Squash(namespaces[i])
	}
	// Forges publish a repository's images below OWNER/NAME.
	isBelowProject := len(namespaces) > 1 && namespaces[0] == p.Owner && namespaces[1] == p.Name
	isProjects := func(namespace string) bool {
		return namespace != "" && (namespace == p.Owner || namespace == p.Name)
	}
	isInOwnNamespace := p.ownNamespaces[path.Dir(image)] || slices.ContainsFunc(namespaces, isProjects)
	return p.built[image] || isBelowProject || isInOwnNamespace && p.isNamedForBuild(image)
}

// seemsOwn allows for a tree that does not say where it publishes. An image is then known by the project's
// name or its version, unless it is well known or a build starts from it.
func (p products) seemsOwn(c *claim.Claim) bool {
	image := c.Upstream
	isAnothers := len(p.names) == 0 || p.isBase[image] || path.Dir(image) == officialImages || known.At(image, "") != nil
	isStamped := version.Bare(c.Tag) == p.Version && !isCommonVersion(c.Tag)
	isNamesake := p.Owner == "" && naming.Squash(imagename.Short(image)) == p.Name
	isOnOwnHost := withoutNamespace(image) != "" && p.onHost[withoutNamespace(image)]
	return !isAnothers && (isStamped || isNamesake || isOnOwnHost)
}

// hasRelease allows for a module with a domain of its own, as k8s.io/kops.
func (p products) hasRelease(repository string) bool {
	hasOwnDomain := p.Module != "" && !strings.HasPrefix(p.Module, "github.com/")
	return strings.EqualFold(p.Module, repository) || hasOwnDomain && path.Base(p.Module) == path.Base(repository)
}

// markBuildVersions finds the other names that a file gives the image which it builds. Their tag is the build's.
func markBuildVersions(claims []*claim.Claim, built []claim.Claim) {
	type tagged struct {
		name    string
		version source.Place
	}
	isBuilt := map[tagged]bool{}
	for i := range built {
		isBuilt[tagged{imagename.Short(built[i].Upstream), built[i].Version().Place()}] = true
	}
	for _, c := range claims {
		if len(isBuilt) > 0 && c.IsDerived && c.Kind == manifests.Image {
			c.IsBuildVersion = c.IsBuildVersion || isBuilt[tagged{imagename.Short(c.Upstream), c.Version().Place()}]
		}
	}
}

// doubt speaks against a claim on one of the project's own products.
func (p products) doubt(c *claim.Claim) {
	switch {
	case c.Kind == manifests.Image && (p.hasImage(c.Upstream) || p.seemsOwn(c)):
		c.Doubt(claim.Tree, reason.OwnImage)
	case c.Kind == manifests.Release && c.IsDerived && p.hasRelease(c.Upstream):
		c.Doubt(claim.Tree, reason.OwnVersion)
	}
}
