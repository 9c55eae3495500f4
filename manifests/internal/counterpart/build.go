package counterpart

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
)

var (
	installsPackages = regexp.MustCompile(`\b(?:apt|apt-get|apk|dnf|microdnf|tdnf|yum|zypper)\s[^&;|]*\b(?:install|add)\s[^&;|]*$`)
	builtFile        = regexp.MustCompile(`\.(?:deb|rpm|apk|whl|zip|tgz|tar(?:\.\w+)?)$`)
)

// base is the pin of one stage, while its counterparts are looked for.
type base struct {
	*Index
	*runtime
	pin   *claim.Claim
	stage *stage
	line  string
}

// addBuild finds the counterparts of the images that a Dockerfile builds on.
func (x *Index) addBuild(file *source.File, pins []*claim.Claim) {
	if file.Role != naming.Dockerfile || !slices.ContainsFunc(pins, isMovable) {
		return
	}
	for _, s := range stagesOf(file, pins) {
		for _, pin := range s.pins {
			if r := runtimeIn(surroundings(pin), pin); r != nil {
				b := base{x, r, pin, s, leading(pin.Tag, r.Parts)}
				b.addOwnStage()
				for _, other := range s.neighbours {
					b.addOtherStage(other.stage, other.source)
				}
			}
		}
	}
}

// eachSpelling visits the places where a stage's instructions spell the pin's line.
func (b base) eachSpelling(s *stage, visit func(in instruction, found spelling, word string, isSource bool)) {
	file := b.pin.File
	for _, in := range s.instructions {
		for _, found := range b.spellingsIn(in.Text, b.pin.Tag) {
			start, end := found.wordAround(in.Text)
			line := file.LineAt(in.Start + found.start)
			isIgnored := line.InComment(in.Start+found.start) || file.Ignored(line) || file.Ignored(file.Line(in.Number))
			isOnlyWords := found.form == inPackage && !installsPackages.MatchString(in.Text[:start])
			if found.line == b.line && !isIgnored && !isOnlyWords && !strings.HasPrefix(in.Text[start:], "--from") {
				visit(in, found, in.Text[start:end], in.isSource(end))
			}
		}
	}
}

// addOwnStage makes restatements of the paths, commands, packages and repositories that are sure to have another line.
func (b base) addOwnStage() {
	b.eachSpelling(b.stage, func(in instruction, found spelling, word string, isSource bool) {
		isAddress := strings.Contains(word, "://") || found.form == codeName
		isPackage := !isAddress && !strings.Contains(word, "/") && installsPackages.MatchString(in.Text[:found.start])
		isWhole := found.form == whole || b.isUnlisted && version.FirstNumber(b.pin.Tag) == b.line
		isImagesPath := !isAddress && strings.Contains(word, "/") && !builtFile.MatchString(word) && (!isSource || in.from != nil)
		switch {
		case isWhole && !isImagesPath:
			// The search for companions judges it.
		case isSource && in.from != b.stage && !b.isOnLine(in.from),
			builtFile.MatchString(word),
			isPackage && (!b.HasPackages || strings.Contains(word, "=")),
			found.form == codeName && b.namesOtherRelease(),
			!isAddress && !isPackage && b.mayBeProjects(in, found, word):
			b.limitToLine(in, found, word)
		default:
			b.addRestatement(in, found, word, isAddress || isPackage)
		}
	})
}

// mayBeProjects tells a name that the image does not give: a file or folder of the tree, or the middle of an argument.
func (b base) mayBeProjects(in instruction, found spelling, word string) bool {
	start, end := found.wordAround(in.Text)
	if !strings.Contains(word, "/") && found.nameStart > start {
		return true
	}
	// A name with a slash before its number, as php/8.2, is looked for whole.
	start += strings.LastIndex(in.Text[start:max(start, found.nameStart+1)], "/") + 1
	rest, _, _ := strings.Cut(in.Text[found.end:end], "/")
	name := "/" + in.Text[start:found.end] + rest + "/"
	return !imageFolder.MatchString(word) && slices.ContainsFunc(b.tree.Paths, func(file string) bool { return strings.Contains("/"+file+"/", name) })
}

// namesOtherRelease tells a stage that mixes two releases of its system, and so needs a person.
func (b base) namesOtherRelease() bool {
	return slices.ContainsFunc(b.stage.instructions, func(in instruction) bool {
		return slices.ContainsFunc(b.spellingsIn(in.Text, b.pin.Tag), func(s spelling) bool { return s.form == codeName && s.line != b.line })
	})
}

// addOtherStage keeps the pin to the line of a stage that it copies from, or that copies from it.
func (b base) addOtherStage(other, copiedFrom *stage) {
	// A static program runs on any release of a system.
	if b.IsCompiler || b.IsSystem && copiedFrom.isStatic() {
		return
	}
	if b.isOnLine(other) {
		b.pairWith(other)
		return
	}
	b.eachSpelling(other, func(in instruction, found spelling, word string, isSource bool) {
		if isSource && in.from == b.stage {
			b.addRestatement(in, found, word, false)
		} else if !b.isUnlisted && found.form != whole {
			b.limitToLine(in, found, word)
		}
	})
	// A stage that is ahead has moved first. One that is behind shows that the two need not match.
	for _, found := range b.spellingsIn(other.reference(), b.pin.Tag) {
		if found.line == b.line {
			b.limit(b.pin, b.pin.File, other.offset, other.reference(), asRange(b.line))
		} else if b.isAhead(found.line, b.line) {
			b.limit(b.pin, b.pin.File, other.offset, other.reference(), asRange(b.line)+" - "+asRange(found.line))
		}
	}
}

// isOnLine tells whether a stage is built on the pin's runtime and line.
func (b base) isOnLine(other *stage) bool {
	return other != nil && slices.ContainsFunc(other.pins, b.sharesLine)
}

func (b base) sharesLine(pin *claim.Claim) bool {
	return (pin.Upstream == b.pin.Upstream || !b.isUnlisted && runtimeOf(pin) == b.runtime) && leading(pin.Tag, b.Parts) == b.line
}

func (b base) pairWith(other *stage) {
	for _, pin := range other.pins {
		switch {
		case !b.sharesLine(pin):
		case isMovable(pin):
			b.Pairs = append(b.Pairs, Pair{b.pin, pin, b.Parts})
		default:
			b.limit(b.pin, b.pin.File, other.offset, other.reference(), asRange(b.line))
		}
	}
}

func (b base) addRestatement(in instruction, found spelling, word string, isOthers bool) {
	if found.form == opaque || b.IsTarget {
		b.limitToLine(in, found, word)
		return
	}
	r := Restatement{
		File: b.pin.File, Offset: in.Start + found.start, Old: in.Text[found.start:found.end], Parts: b.Parts,
		Reason: reason.SameLineInBuild.With(path.Base(b.pin.Upstream)), IsOthers: isOthers,
	}
	if found.form == codeName {
		r.codeNames = b.CodeNames
	} else {
		r.Parts = partsOf(r.Old)
	}
	b.restate(b.pin, r)
}

// limitToLine quotes only the end of an address, whose start may have a password.
func (b base) limitToLine(in instruction, found spelling, word string) {
	if strings.Contains(word, "://") {
		start, _ := found.wordAround(in.Text)
		word = in.Text[start+strings.LastIndex(in.Text[start:found.start], "/")+1 : found.end]
	}
	b.limit(b.pin, b.pin.File, in.Start+found.start, word, asRange(b.line))
}
