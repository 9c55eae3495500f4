package companion

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/registry/imagename"
)

var (
	// nameBeforeTag also takes placeholders, and a default such as ${TAG:-.
	nameBeforeTag   = regexp.MustCompile(`((?:\{\{[^}]*\}\}|\$\{\w+\}|\$\(\w+\)|\$\w+|%[sv]|:\d+/|[\w./-])+):(?:\$\{\w+:?[-=])?$`)
	anyPlaceholder  = regexp.MustCompile(`\{\{[^}]*\}\}|\$[{(]?\w+[})]?|%[sv]`)
	archPlaceholder = regexp.MustCompile(`(?i)-(\{\{[^}]*arch[^}]*\}\}|\$[{(]?\w*arch[})]?|_*arch_*|%[sv])$`)
	openRegistry    = regexp.MustCompile(`^.*(\}|\)|\$\w+|%[sv]|^[A-Z_]+)(/|$)|^/`)
	digestAfterTag  = regexp.MustCompile(`^@sha256:[0-9a-f]{64}`)
	buildsImage     = regexp.MustCompile(`\b(build|buildx|push)\b`)
	// variableTag matches name:${X}, name:v$(X) and 'name:' + cfg.x.
	variableTag = regexp.MustCompile(`([\w./${}()-]+):(v?)(?:\$[{(]?|\{\{ *[$.]*|["'] *\+ *)([\w.]+)`)
)

// reference is the name:tag that a version is the tag of.
type reference struct {
	// written is the name as it stands at offset; name lacks an architecture's placeholder.
	written, name string
	offset        int
	digest        string
	// sharesName is set when the name ends like one of the component's images.
	sharesName bool
	// image is the component's image, if the reference is to it and to its old tag.
	image string
	// doubt says why a reference to the image cannot be rewritten whole.
	doubt reason.Reason
}

// reference returns the zero value for a version that follows no name and colon.
func (o *occurrence) reference() (ref reference) {
	before := o.before()
	if !strings.HasSuffix(strings.TrimRight(before, "-="), ":") && !strings.HasSuffix(before, "=") || !strings.Contains(before, ":") {
		return ref
	}
	match := nameBeforeTag.FindStringSubmatchIndex(before)
	if match == nil {
		return ref
	}
	ref.written = strings.TrimPrefix(strings.TrimLeft(before[match[2]:match[3]], "-"), "//")
	ref.name, ref.offset = archPlaceholder.ReplaceAllString(ref.written, ""), o.Start-len(before)+match[3]-len(ref.written)
	for _, pin := range o.Pins {
		if pin.Kind != manifests.Image || imagename.Short(ref.name) != imagename.Short(pin.Upstream) {
			continue
		}
		ref.sharesName = true
		if o.written() == o.from && o.Tail == "" && (isSameImage(ref.name, pin.Upstream) || isBareLiteral(before[:match[2]], ref.name, pin.Upstream)) {
			ref.image = pin.Upstream
			break
		}
	}
	ref.digest = strings.TrimPrefix(digestAfterTag.FindString(o.after()), "@")
	switch full, _ := imagename.Full(ref.written); {
	case ref.image == "":
	case o.Renames[ref.image] != "" && full != ref.image:
		ref.doubt = reason.MayNeedRename.With(o.Renames[ref.image])
	case ref.digest != "" && (full != ref.image || o.Digests[ref.image] == ""):
		ref.doubt = reason.UnknownDigest
	}
	return ref
}

// partlyKnownName returns the rest of the name before a tag, if a variable stands for more of it than its registry.
func (o *occurrence) partlyKnownName() string {
	name := o.reference().name
	if _, repository, _ := strings.Cut(name, "/"); !anyPlaceholder.MatchString(repository) {
		return ""
	}
	return anyPlaceholder.ReplaceAllString(name, "")
}

// isSameImage allows for a mirror, and for a registry that is a variable.
func isSameImage(written, image string) bool {
	known := openRegistry.ReplaceAllString(written, "")
	if known == written {
		known, _ = imagename.Full(written)
		if !strings.Contains(written, "/") {
			return known == image
		}
	}
	_, theirs := imagename.SplitHost(known)
	_, ours := imagename.SplitHost(image)
	folder := func(repository string) string {
		return strings.ReplaceAll("/"+repository[:strings.LastIndexByte(repository, '/')+1], "_", "-")
	}
	return known != "" && (strings.HasSuffix(folder(ours), folder(theirs)) || strings.HasSuffix(folder(theirs), folder(ours)))
}

// isBareLiteral tells a string such as "heapster:v1.5.4", to which a program adds
// its registry, from the official image of that name in a command.
func isBareLiteral(before, name, image string) bool {
	return !strings.Contains(name, "/") && strings.HasSuffix(before, `"`) && !strings.Contains(before, "docker") && !strings.HasPrefix(image, "docker.io/")
}

// tagUse is a reference whose tag is a variable.
type tagUse struct {
	image, prefix string
	line          int
	// isField is set for cfg.version, whose name is not unique in the file.
	isField bool
	builds  bool
}

// tagUses returns the file's references whose tag is a variable, by its name.
func (f *searchedFile) tagUses() map[string][]tagUse {
	if f.uses != nil {
		return f.uses
	}
	f.uses = map[string][]tagUse{}
	for line := range f.file.Lines {
		if len(line.Text) > maxContext || !strings.ContainsAny(line.Text, "$+{") || !strings.Contains(line.Text, "/") || line.IsComment() {
			continue
		}
		for _, match := range variableTag.FindAllStringSubmatch(line.Text, -1) {
			name := match[3][strings.LastIndexByte(match[3], '.')+1:]
			if len(f.uses[name]) < maxUses {
				f.uses[name] = append(f.uses[name], tagUse{match[1], match[2], line.Number, name != match[3], buildsImage.MatchString(line.Text)})
			}
		}
	}
	return f.uses
}

// maxUses bounds the work on one variable.
const maxUses = 100

func (c *component) isImage(written string) bool {
	name := archPlaceholder.ReplaceAllString(written, "")
	return slices.ContainsFunc(c.images, func(image string) bool {
		return imagename.Short(name) == imagename.Short(image) && isSameImage(name, image)
	})
}
