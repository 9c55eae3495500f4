package settle

import (
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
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
	module string
	// owner and project are from the module's path, without their signs.
	owner, project string
	// built has the images that a command builds under their whole name.
	built map[string]bool
	// names are what the builds are called, for which only the end of an image's name is known.
	names         map[string]bool
	ownNamespaces map[string]bool
}

func productsOf(claims []*claim.Claim, facts Facts) products {
	p := products{module: facts.Module, built: map[string]bool{}, names: buildNames(facts.Tree), ownNamespaces: map[string]bool{}}
	if parts := strings.Split(facts.Module, "/"); len(parts) > 2 {
		p.owner, p.project = naming.Squash(parts[1]), naming.Squash(parts[2])
	} else if len(parts) == 2 {
		p.project = naming.Squash(parts[1])
	}
	for _, found := range facts.Files {
		for _, built := range found.Built {
			image := built.Upstream
			// A name with no namespace is only a local one, and may be that of an official image.
			if isKnown := !strings.Contains(image, "{"); isKnown && path.Dir(image) != officialImages {
				p.built[image], p.ownNamespaces[path.Dir(image)] = true, true
			}
			p.names[imagename.Short(image)] = true
		}
	}
	if len(p.built) == 0 {
		p.findNamespaces(claims)
	}
	return p
}

func (p products) findNamespaces(claims []*claim.Claim) {
	// A build that starts from an image of its own name only adds to another project's.
	isBase := map[string]bool{}
	for _, c := range claims {
		isBase[c.Upstream] = isBase[c.Upstream] || c.File.Role == naming.Dockerfile
	}
	namesakes := map[string]int{}
	for image, isBase := range isBase {
		if namespace := path.Dir(image); !isBase && namespace != officialImages && p.isNamedForBuild(image) {
			namesakes[namespace]++
			p.ownNamespaces[namespace] = namesakes[namespace] >= minNamesakes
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
	isProjects := naming.Squash(name) == p.project && len(p.names) > 0
	isPartOfProject := naming.Squash(first) == p.project && rest != "" && p.names[rest]
	return isProjects || isPartOfProject || p.names[name]
}

func (p products) hasImage(image string) bool {
	_, repository := imagename.SplitHost(image)
	namespaces := strings.Split(path.Dir(repository), "/")
	for i := range namespaces {
		namespaces[i] = naming.Squash(namespaces[i])
	}
	// Forges publish a repository's images below OWNER/NAME.
	isBelowProject := len(namespaces) > 1 && namespaces[0] == p.owner && namespaces[1] == p.project
	isProjects := func(namespace string) bool {
		return namespace != "" && (namespace == p.owner || namespace == p.project)
	}
	isInOwnNamespace := p.ownNamespaces[path.Dir(image)] || slices.ContainsFunc(namespaces, isProjects)
	return p.built[image] || isBelowProject || isInOwnNamespace && p.isNamedForBuild(image)
}

// hasRelease allows for a module with a domain of its own, as k8s.io/kops.
func (p products) hasRelease(repository string) bool {
	hasOwnDomain := p.module != "" && !strings.HasPrefix(p.module, "github.com/")
	return strings.EqualFold(p.module, repository) || hasOwnDomain && path.Base(p.module) == path.Base(repository)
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
	case c.Kind == manifests.Image && p.hasImage(c.Upstream):
		c.Doubt(claim.Tree, reason.OwnImage)
	case c.Kind == manifests.Release && c.IsDerived && p.hasRelease(c.Upstream):
		c.Doubt(claim.Tree, reason.OwnVersion)
	}
}
