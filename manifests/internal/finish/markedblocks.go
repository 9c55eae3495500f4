package finish

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/companion"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
)

// markedBlock is the lines between two comments that say that a program writes them.
type markedBlock struct {
	block
	marker string
}

var (
	markerComment = regexp.MustCompile(`^\s*(?:<!--|#|//|/\*|\{/\*|\.\. |\[//\]: #)`)
	openingWords  = []string{"begin", "beginning", "start", "below"}
	closingWords  = []string{"end", "stop", "above"}
	// byProgram is in the markers of Ansible, terraform-docs, markdown-magic and most scripts.
	byProgram = regexp.MustCompile(`(?i)generat|autogen|managed|do not (?:edit|modify)|tf_docs|docs hook|\bversions?\b`)
)

// markedBlocks leaves out a block that is never closed.
func markedBlocks(file *source.File) (blocks []markedBlock) {
	const maxMarkerLength = 200
	var open markedBlock
	for line := range file.Lines {
		isHeading := file.Role == naming.Prose && strings.HasPrefix(line.Text, "#")
		if len(line.Text) > maxMarkerLength || isHeading || !markerComment.MatchString(line.Text) {
			continue
		}
		words := naming.Words(line.Text)
		hasAny := func(wanted []string) bool {
			return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
		}
		switch {
		case open.first > 0 && hasAny(closingWords) && closes(words, open.marker):
			open.last = line.Number
			blocks, open = append(blocks, open), markedBlock{}
		case hasAny(openingWords) && byProgram.MatchString(line.Text):
			open = markedBlock{block{first: line.Number}, line.Text}
		}
	}
	return blocks
}

// closes is true of a marker that says nothing but what the opening one did.
func closes(words []string, opening string) bool {
	known := slices.Concat(naming.Words(opening), closingWords, []string{"of"})
	return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(known, word) })
}

// blockAround returns the marked block that holds a finding, if one does.
func (j *Job) blockAround(f companion.Finding) (markedBlock, bool) {
	blocks := j.markedBlocksOf(f.File)
	number := f.File.LineAt(f.Offset).Number
	if i := slices.IndexFunc(blocks, func(b markedBlock) bool { return b.first < number && number < b.last }); i >= 0 {
		return blocks[i], true
	}
	return markedBlock{}, false
}

func (x *Index) markedBlocksOf(file *source.File) []markedBlock {
	x.mu.Lock()
	defer x.mu.Unlock()
	if _, known := x.blocks[file.Path]; !known {
		x.blocks[file.Path] = markedBlocks(file)
	}
	return x.blocks[file.Path]
}

// FollowGenerated renews the version where a generated block or file states it beside the component's name: its
// generator would write the same. That is no proof while a pin of that name stays at the version.
func (j *Job) FollowGenerated() {
	names := j.names()
	for _, f := range j.Others {
		isUnproven := f.Reason.Is(reason.Documentation) || f.Reason.Is(reason.Comment) || f.Reason.Is(reason.NoEvidence)
		if !isUnproven || !f.MayFollow || f.Independence().IsSet() || j.isKeptOut(f.File, f.File.LineAt(f.Offset)) {
			continue
		}
		line := f.File.LineAt(f.Offset).Text
		named := slices.IndexFunc(names, func(name string) bool { return hasWords(line, name) })
		if _, isInBlock := j.blockAround(f); named >= 0 && (isInBlock || j.isGenerated(f.File.Path)) && !j.namesStayingPin(line) {
			j.derive(f.File, f.Offset, f.Old, f.New, reason.GeneratedBlock.With(names[named]))
		}
	}
}

// namesStayingPin tells whether a line may be about another pin at the same version.
func (j *Job) namesStayingPin(line string) bool {
	isNamed := func(pin *claim.Claim) bool {
		at := pin.Version()
		moves := at.File != nil && j.editAt(at.File.Path, at.Offset, at.Offset+len(at.Text)) >= 0
		own := (&Job{Pins: []*claim.Claim{pin}}).names()
		return !moves && slices.ContainsFunc(own, func(name string) bool { return hasWords(line, name) })
	}
	for _, pins := range j.pinsAt()[version.FirstDotted(j.from())] {
		if slices.ContainsFunc(pins, isNamed) {
			return true
		}
	}
	return false
}

// nameStaleBlocks leaves to a person each generated block that goes on stating what may be the old version.
func (j *Job) nameStaleBlocks() {
	for _, f := range j.Others {
		if !f.Reason.IsSet() || j.editAt(f.File.Path, f.Offset, f.Offset+len(f.Old)) >= 0 || !j.MayHaveToChange(f) {
			continue
		}
		if found, isInBlock := j.blockAround(f); isInBlock {
			j.leave(f.File.Path, found.first, "Generate this block again%s: it still has %s.", j.withGenerator(f.File.Path, found.marker), j.from())
		} else if footer := helmDocsFooter.FindString(f.File.Text); footer != "" && f.File.Role == naming.Prose {
			j.leave(f.File.Path, 0, "Generate this file again%s: it still has %s.", j.withGenerator(f.File.Path, footer), j.from())
		}
	}
}

var helmDocsFooter = regexp.MustCompile(`Autogenerated from chart metadata using \[helm-docs`)
