package finish

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/companion"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/manifests/version"
)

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
		for _, r := range version.ReplacementsIn(use.URL.String(), j.from(), j.To) {
			parts := use.URL.Slice(r.Offset, r.Offset+len(r.Old))
			part := parts[0]
			if len(parts) > 1 || part.File == nil || r.Old == r.New || j.editAt(part.File.Path, part.Offset, part.Offset+len(r.Old)) >= 0 {
				continue
			}
			line := part.File.LineAt(part.Offset)
			isExcluded := part.File.Ignored(line) || !j.Within(part.File.Path) || excludes != nil && excludes(part.File.Path, line.Text)
			switch {
			case isExcluded, j.isPinned(part):
				isHeldBack = true
			case !isWholeVariable(part, use.URL):
				edit := NewEdit(part.File, part.Offset, r.Old, r.New, reason.RestOfURL)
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
func isWholeVariable(number values.Part, url values.Text) bool {
	return slices.ContainsFunc(url, func(part values.Part) bool {
		return part.File == number.File && part.Offset+len(part.Text)-len(version.Bare(part.Text)) == number.Offset && version.Bare(part.Text) == number.Text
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
