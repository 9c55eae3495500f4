package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/known"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/registry/imagename"
)

// Found is where an extractor adds what is no claim, such as a chart repository.
func (f *File) Found() *claim.Findings { return &f.found }

func (f *File) valueOf(node *outline.Node) claim.Value {
	if node == nil {
		return claim.Value{}
	}
	return claim.Value{Offset: node.Offset, Length: len(node.Value), InProgram: f.InProgram}
}

// Reads says that the extractor knows what the nodes mean. Claims that weaker ones make of them lose.
func (f *File) Reads(nodes ...*outline.Node) {
	for _, node := range nodes {
		for _, read := range []*outline.Node{node, node.Scalar()} {
			if known, isRead := f.found.Readers[f.valueOf(read)]; read != nil && (!isRead || known.Basis < f.reader.Basis) {
				f.found.Readers[f.valueOf(read)] = f.reader
			}
		}
	}
}

// Add records a claim that stands at offset or, in a program, where its version is written.
// It gives way to a surer extractor that reads one of the nodes that it is from, of which there are at most two.
func (f *File) Add(c claim.Claim, offset int, from ...*outline.Node) {
	if f.InProgram {
		f.AddDerived(c, from...)
	} else {
		f.AddAt(c, f.Source, offset, from...)
	}
}

// AddAt is Add for a claim that a program states as surely as a manifest would.
func (f *File) AddAt(c claim.Claim, file *source.File, offset int, from ...*outline.Node) {
	f.noteAwaited(c)
	c.By, c.Origin, c.File, c.Offset = f.reader, f.Source, file, offset
	for i, node := range from {
		c.From[i] = f.valueOf(node)
	}
	if len(from) > 0 && c.IsDerived {
		c.Row = cmp.Or(c.Version().Variable, c.ByName, SlotOf(from[0]))
	}
	if file == f.Source {
		node := f.Document.Manifest.At(offset)
		c.Serves = declarationAt(node)
		// A patch may set the version of any object's record.
		if c.Slot == "" && c.Kind != "" && !c.Joined && node.Object() != nil {
			c.Slot = SlotOf(node.Parent)
		}
	}
	if len(f.found.Claims) == cap(f.found.Claims) {
		f.found.Claims = slices.Grow(f.found.Claims, len(f.found.Claims)) // a claim is large, and a rendered file has thousands
	}
	f.found.Claims = append(f.found.Claims, c)
}

// AddDerived records a claim that no manifest states, where its version is written. Programs put
// together much that only looks like a reference, so there is no claim without a version.
func (f *File) AddDerived(c claim.Claim, from ...*outline.Node) {
	version := c.Version()
	hasVersion := version.File != nil && c.TagText.IsKnown() && (strings.ContainsAny(version.Text, "0123456789") || c.Digest != "")
	isNameless := c.Kind == manifests.Image && c.Unresolved.IsSet() && c.Repository == ""
	if hole, _ := c.TagText.Hole(); hole == values.PastLimit && c.NameText.IsKnown() && !c.LacksRegistry() && len(from) > 0 {
		f.AddAt(c, f.Source, from[0].Offset, from...) // it is unresolved, and so names the limit
		return
	}
	if !hasVersion || isNameless {
		f.noteAwaited(c)
		return
	}
	if c.Kind == manifests.Image {
		f.describeImage(&c, version)
	}
	c.IsDerived = true
	f.AddAt(c, version.File, version.Offset, from...)
}

// noteAwaited keeps the name of a tag's variable. Whatever gives it its value may be out of sight, and still call it the same.
func (f *File) noteAwaited(c claim.Claim) {
	if len(c.TagText) == 1 && c.TagText[0].IsHole() && c.Unresolved.Is(reason.UnknownTag) && c.Kind != "" && c.ChartSource == nil && !f.IsOnTheSide() {
		awaited := claim.Awaited{Address: manifests.Address{Kind: c.Kind, Upstream: c.Upstream}, Variable: c.TagText[0].Variable}
		f.found.Awaited = append(f.found.Awaited, awaited)
	}
}

// describeImage adds what a program's words suggest of an image.
func (f *File) describeImage(c *claim.Claim, version values.Part) {
	if name := c.NameText.String(); c.LacksRegistry() {
		c.IsGuess = true // a program may put any registry before it
		if component := known.Named(name); component != nil && component.Image != "" && !strings.Contains(name, "/") {
			c.Upstream = component.Image
		}
	}
	// People know kubernetes_version as Kubernetes, whichever image it is the tag of.
	if component := known.Named(naming.Subject(version.Variable)); component != nil && !strings.Contains(c.Upstream, component.Names[0]) {
		c.Name = component.Names[0]
	}
	c.IsBuildVersion = f.isBuildVersion(version)
}

func (f *File) isBuildVersion(version values.Part) bool {
	if version.Variable == "" || !naming.IsAnonymous(naming.Squash(version.Variable)) {
		return false
	}
	if language := f.Document.Language; language == naming.Make || language == naming.Shell {
		return f.builds()
	}
	return f.Document.Language != naming.Docker && version.File.Path != f.Source.Path
}

// AddStated records the version that a comment or a pattern points at.
func (f *File) AddStated(c claim.Claim, tag, digest values.Text) {
	node := f.Document.Manifest.At(tag[0].Offset)
	tag[0].Plain = node != nil && node.Plain && node.Value == tag[0].Text
	if node != nil && node.Anchor != "" {
		tag = tag.From("&" + node.Anchor)
	}
	c.SetTag(tag)
	if c.Kind != "" && node != nil {
		f.Reads(node)
		if digest == nil {
			digest = f.Value(node.Parent.Get("digest"))
		}
	}
	c.SetDigest(digest)
	f.AddAt(c, f.Source, tag[0].Offset)
}

// AddChart takes a name alone, as ALIAS/NAME or as an OCI address, or a name and its repository.
// It reports false for a chart that is in the tree.
func (f *File) AddChart(version *outline.Node, repository, name string) bool {
	alias, aliased, hasAlias := strings.Cut(name, "/")
	isAliased := hasAlias && imagename.IsTag(alias) && imagename.IsTag(aliased)
	switch {
	case strings.HasPrefix(name, "oci://"):
		repository, name = name, ""
	case repository == "" && isAliased:
		repository, name = "@"+alias, aliased
	case hasAlias && strings.HasPrefix(repository, "http"):
		name = imagename.LastPart(name)
	}
	if repository == "" || strings.HasPrefix(repository, "file:") {
		return false
	}
	f.Reads(version)
	for _, tag := range f.Values(version) {
		c := claim.Chart(tag)
		if alias, isAlias := strings.CutPrefix(strings.Replace(repository, "alias:", "@", 1), "@"); isAlias {
			c.Upstream, c.ChartSource = name, &claim.ChartRepository{Name: alias, IsAlias: true}
		} else {
			c.SetChart(repository, name)
		}
		f.Add(c, version.Offset, version)
	}
	return true
}

// AddGitTags records each tag of a repository that a node may stand for.
func (f *File) AddGitTags(repository string, revision *outline.Node) {
	for _, value := range f.Values(revision) {
		if c, ok := claim.GitTag(repository, value); ok {
			f.AddUse(nil, c, 0)
			f.AddDerived(c, revision)
		}
	}
}

// AddUse records a URL or a git reference, with the claim that it makes or the zero Claim.
func (f *File) AddUse(url values.Text, c claim.Claim, offset int) {
	if naming.IsMaintained(f.Source.Path) && !f.IsOnTheSide() {
		use := claim.Use{URL: url, Repository: c.Upstream, TagPrefix: c.TagPrefix, Tag: c.TagText, Before: c.BeforeTag, At: f.Source.At(offset)}
		f.found.Uses = append(f.found.Uses, use)
	}
}

// Fail reports a fault in the file, unless the file is test data.
func (f *File) Fail(line source.Line, message string) {
	if !naming.Frozen(f.Source.Path).IsSet() {
		f.found.Failures = append(f.found.Failures, source.Failure{Path: f.Source.Path, Err: &source.LineError{Line: line.Number, Message: message}})
	}
}

// AddBuilt records the images that a node names as ones that the tree builds.
func (f *File) AddBuilt(node *outline.Node) {
	f.Reads(node)
	for _, value := range f.Values(node) {
		// An action takes several names in one value.
		text, at := value.String(), 0
		for name := range strings.SplitSeq(text, ",") {
			if c, ok := claim.Reference(value.Slice(at, at+len(name))); ok && name != "" && !f.IsOnTheSide() {
				f.found.Built = append(f.found.Built, c)
			}
			at += len(name) + len(",")
		}
	}
}

// AddUnfollowed records a version that a format explains, and that bumper has no source for.
func (f *File) AddUnfollowed(version *outline.Node, name string, why reason.Reason) {
	c := claim.Claim{Upstream: name, ByName: name}
	c.SetTag(f.Value(version))
	c.Doubt(claim.Tree, why)
	f.Reads(version)
	f.AddDerived(c, version)
}
