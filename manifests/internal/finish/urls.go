package finish

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/companion"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
)

// replacement is one spelling of the old version in a URL, and the same spelling of the new one.
type replacement struct {
	offset       int
	old, changed string
}

var (
	numberBefore = regexp.MustCompile(`\d\.?$`)
	numberAfter  = regexp.MustCompile(`^\.?\d`)
	// lineFolder matches a folder such as 1.6/ or v1.6/, and the next part of the path.
	lineFolder = regexp.MustCompile(`/v?(\d+\.\d+)/([^/]+)`)
)

// minUndottedLength is that of a date. A shorter number without dots may be anything, as in s3 or amd64.
const minUndottedLength = 6

// replacementsIn finds the old version in a URL: whole, by its numbers alone, with underscores for
// dots, and as the folder of its release line.
func replacementsIn(url, from, to string) (found []replacement) {
	from, to = bare(from), bare(to)
	oldNumbers, newNumbers := firstVersion.FindString(from), firstVersion.FindString(to)
	if oldNumbers == "" && len(from) < minUndottedLength {
		return nil
	}
	var spellings []replacement
	for _, sign := range []string{"+", "%2B", "%2b", "-"} {
		spellings = append(spellings, replacement{old: strings.ReplaceAll(from, "+", sign), changed: strings.ReplaceAll(to, "+", sign)})
	}
	if oldNumbers != "" && newNumbers != "" {
		spellings = append(spellings, replacement{old: oldNumbers, changed: newNumbers},
			replacement{old: strings.ReplaceAll(oldNumbers, ".", "_"), changed: strings.ReplaceAll(newNumbers, ".", "_")})
	}
	for at := 0; at < len(url); at++ {
		i := slices.IndexFunc(spellings, func(s replacement) bool { return standsAlone(url, at, s.old) })
		if i >= 0 {
			found = append(found, replacement{at, spellings[i].old, spellings[i].changed})
			at += len(spellings[i].old) - 1
		}
	}
	for _, folder := range lineFolder.FindAllStringSubmatchIndex(url, -1) {
		line, next := url[folder[2]:folder[3]], url[folder[4]:folder[5]]
		if parts := strings.Split(newNumbers, "."); len(parts) > 2 && strings.HasPrefix(oldNumbers, line+".") && strings.Contains(next, oldNumbers) {
			found = append(found, replacement{folder[2], line, parts[0] + "." + parts[1]})
		}
	}
	slices.SortFunc(found, func(a, b replacement) int { return cmp.Compare(a.offset, b.offset) })
	return found
}

// standsAlone tells whether text has a version at an offset, and not just a part of a longer number.
func standsAlone(text string, at int, version string) bool {
	if version == "" || !strings.HasPrefix(text[at:], version) {
		return false
	}
	before, after := text[max(0, at-3):at], text[at+len(version):]
	if strings.Contains(version, "_") {
		before, after = strings.ReplaceAll(before, "_", "."), strings.ReplaceAll(after, "_", ".")
	}
	return !numberBefore.MatchString(before) && !numberAfter.MatchString(after)
}

// RenewedURL returns a URL, or a part of one, with the new version wherever it had the old.
func RenewedURL(url, from, to string) string {
	found := replacementsIn(url, from, to)
	if found == nil {
		return Renewed(url, from, to)
	}
	for _, r := range slices.Backward(found) {
		url = url[:r.offset] + r.changed + url[r.offset+len(r.old):]
	}
	return url
}

var writtenURL = regexp.MustCompile("\\b(?:https?|gs|s3)://[^\\s\"'<>()`,;|\\]]+")

// ChangedURLs returns the URLs in which an edit changes a version: those that the scan has put
// together, and any other on an edited line.
func (j *Job) ChangedURLs() []*claim.Use {
	urls := slices.DeleteFunc(j.uses(), func(use *claim.Use) bool { return len(use.URL) == 0 })
	for _, edit := range j.Edits {
		file := j.file(edit.File)
		if file == nil || len(j.UsesAt(edit.File, edit.Offset, edit.Offset+len(edit.Old))) > 0 {
			continue
		}
		line := file.LineAt(edit.Offset)
		if len(line.Text) > source.MaxLineLength || !strings.Contains(line.Text, "://") {
			continue
		}
		for _, match := range writtenURL.FindAllStringIndex(line.Text, -1) {
			use := &claim.Use{URL: values.Written(file, line.Start+match[0], line.Start+match[1]), At: file.At(line.Start + match[0])}
			isListed := len(urls) > 0 && urls[len(urls)-1].At == use.At
			if use.Has(edit.File, edit.Offset, edit.Offset+len(edit.Old)) && !isListed {
				urls = append(urls, use)
			}
		}
	}
	return urls
}

// CompleteURLs makes each URL change all of its versions or none. The lines that excludes accepts stay; it may be nil.
func (j *Job) CompleteURLs(excludes func(file, line string) bool) {
	if j.from() == j.To {
		return
	}
	for _, use := range j.ChangedURLs() {
		var missing []manifests.Edit
		isHeldBack := false
		for _, r := range replacementsIn(use.URL.String(), j.from(), j.To) {
			parts := use.URL.Slice(r.offset, r.offset+len(r.old))
			part := parts[0]
			if len(parts) > 1 || part.File == nil || r.old == r.changed || j.editAt(part.File.Path, part.Offset, part.Offset+len(r.old)) >= 0 {
				continue
			}
			line := part.File.LineAt(part.Offset)
			isExcluded := part.File.Ignored(line) || !j.Within(part.File.Path) || excludes != nil && excludes(part.File.Path, line.Text)
			switch {
			case isExcluded, j.isPinned(part):
				isHeldBack = true
			case !isWholeVariable(part, use.URL):
				edit := NewEdit(part.File, part.Offset, r.old, r.changed, reason.RestOfURL)
				edit.Derived = true
				missing = append(missing, edit)
			}
		}
		if !isHeldBack || !j.withdraw(use) {
			j.Edits = append(j.Edits, missing...)
		}
	}
}

// isWholeVariable tells a version that another variable puts into a URL. It may be alike by chance, and have other uses.
func isWholeVariable(version values.Part, url values.Text) bool {
	return slices.ContainsFunc(url, func(part values.Part) bool {
		return part.File == version.File && part.Offset+len(part.Text)-len(bare(part.Text)) == version.Offset && bare(part.Text) == version.Text
	})
}

// isPinned tells whether some text is the version of a pin, whether or not that moves.
func (j *Job) isPinned(text values.Part) bool {
	return slices.ContainsFunc(j.scanned.Pins, func(pin claim.Claim) bool {
		return claim.Use{Tag: pin.TagText}.Has(text.File.Path, text.Offset, text.Offset+len(text.Text))
	})
}

// withdraw takes back the edits of a URL, and mentions them. It cannot where one of the job's pins is in it.
func (j *Job) withdraw(use *claim.Use) bool {
	if slices.ContainsFunc(j.Pins, func(pin *claim.Claim) bool {
		version := pin.Version()
		return version.File != nil && use.Has(version.File.Path, version.Offset, version.Offset+len(version.Text))
	}) {
		return false
	}
	j.Edits = slices.DeleteFunc(j.Edits, func(e manifests.Edit) bool {
		isInURL := use.Has(e.File, e.Offset, e.Offset+len(e.Old))
		if isInURL {
			j.Others = append(j.Others, companion.Finding{File: j.file(e.File), Offset: e.Offset, Old: e.Old, Reason: reason.PartOfURLStays})
		}
		return isInURL
	})
	return true
}

// AfterEdits returns a use as it reads once the edits so far are made.
func (j *Job) AfterEdits(use *claim.Use) *claim.Use {
	after := *use
	after.URL, after.Tag = slices.Clone(use.URL), slices.Clone(use.Tag)
	for _, text := range []values.Text{after.URL, after.Tag} {
		for i, part := range text {
			if part.File != nil {
				text[i].Text = j.editedPart(part)
			}
		}
	}
	return &after
}

func (j *Job) editedPart(part values.Part) string {
	end := part.Offset + len(part.Text)
	var inside []manifests.Edit
	for _, e := range j.Edits {
		switch {
		case e.File != part.File.Path:
		case part.Offset <= e.Offset && e.Offset <= end && strings.HasPrefix(part.Text[e.Offset-part.Offset:], e.Old):
			inside = append(inside, e)
		case e.Offset < end && part.Offset < e.Offset+len(e.Old):
			return j.renewed(part.Text) // an expression has trimmed or respelled what is edited
		}
	}
	slices.SortStableFunc(inside, func(a, b manifests.Edit) int { return b.Offset - a.Offset })
	text := part.Text
	for _, e := range inside {
		at := e.Offset - part.Offset
		if !strings.HasPrefix(text[at:], e.Old) {
			continue // it overlaps the last, which Rewrite reports
		}
		text = text[:at] + strings.Trim(e.New, `"`) + text[at+len(e.Old):]
	}
	return text
}

// LeaveAt adds a task at a place.
func (j *Job) LeaveAt(at source.Place, format string, args ...any) {
	j.leave(at.Path, j.file(at.Path).LineAt(at.Offset).Number, format, args...)
}
