package settle

import (
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
)

// inFile settles the claims that were read from one file. They are listed with the surest first.
func (d *decision) inFile(found claim.Findings) []*claim.Claim {
	claims := make([]*claim.Claim, len(found.Claims))
	for i := range claims {
		claims[i] = &found.Claims[i]
	}
	claims = d.keep(claims, func(c *claim.Claim) reason.Reason {
		for _, value := range c.From {
			if reader, isRead := found.Readers[value]; isRead && value != (claim.Value{}) && reader.Basis > c.By.Basis {
				return reason.ReadBy.With(reader.Name)
			}
		}
		return reason.Reason{}
	})
	claims = d.keep(claims, func(c *claim.Claim) reason.Reason {
		isVouchedFor := func(other *claim.Claim) bool {
			isOnlyNumbers := other.IsDoubted(reason.PlainKey) || other.Inherits
			return other != c && !isOnlyNumbers && version.FirstNumber(other.Tag) == version.FirstNumber(c.Tag)
		}
		if c.IsHeader && slices.ContainsFunc(claims, isVouchedFor) {
			return reason.PinnedInCopy
		}
		return reason.Reason{}
	})
	owners := map[int]*claim.Claim{} // by the offset of their version
	return d.keep(claims, func(c *claim.Claim) reason.Reason {
		version := c.Version()
		if version.File != c.Origin || c.Kind == "" {
			return reason.Reason{}
		}
		if owner := owners[version.Offset]; owner != nil && !maySharePlace(owner, c) {
			return reason.ReadBy.With(owner.By.Name)
		}
		if c.By.Basis > claim.ByName {
			owners[version.Offset] = c
		}
		return reason.Reason{}
	})
}

// maySharePlace is true where a variable is the version of several upstreams, or of several whole references.
func maySharePlace(owner, c *claim.Claim) bool {
	isReference := c.Joined && !c.IsDerived
	return c.Version().Variable != "" && (owner.Upstream != c.Upstream || isReference)
}

// withoutTemplateRepeats overrules a chart's template that only puts together an image which its values pin.
func (d *decision) withoutTemplateRepeats(claims []*claim.Claim) []*claim.Claim {
	hasValues, stated := map[string]bool{}, map[source.Place]bool{}
	for _, c := range claims {
		if path.Base(c.File.Path) == "values.yaml" {
			hasValues[path.Dir(c.File.Path)], stated[c.Version().Place()] = true, true
		}
	}
	return d.keep(claims, func(c *claim.Claim) reason.Reason {
		folder, _, isTemplate := strings.Cut("/"+c.File.Path, "/templates/")
		if !isTemplate || !hasValues[path.Clean("."+folder)] || len(c.NameText) == 0 {
			return reason.Reason{}
		}
		last, version := c.NameText[len(c.NameText)-1], c.Version()
		namesImageItself := last.File == c.File && strings.Trim(last.Text, "/-") != ""
		hasOwnVersion := !c.Unresolved.IsSet() && version.File != nil && !stated[version.Place()]
		if namesImageItself || hasOwnVersion {
			return reason.Reason{}
		}
		return reason.PinnedInValues
	})
}

// byVersion groups the claims by the place where their version is written.
func byVersion(claims []*claim.Claim) map[source.Place][]*claim.Claim {
	byPlace := make(map[source.Place][]*claim.Claim, len(claims))
	for _, c := range claims {
		if place := c.Version().Place(); place.Path != "" {
			byPlace[place] = append(byPlace[place], c)
		}
	}
	return byPlace
}

// withoutNamespaces overrules X_repo beside X_tag where a use shows that the first is only the start of a name.
func (d *decision) withoutNamespaces(claims []*claim.Claim) []*claim.Claim {
	names := map[source.Place][]string{}
	for _, c := range claims {
		place, name := c.Version().Place(), c.NameText.String()
		if place.Path != "" && c.Kind == manifests.Image && !slices.Contains(names[place], name) {
			names[place] = append(names[place], name)
		}
	}
	return d.keep(claims, func(c *claim.Claim) reason.Reason {
		if c.Joined || len(c.NameText) == 0 {
			return reason.Reason{}
		}
		for _, name := range names[c.Version().Place()] {
			if strings.HasPrefix(name, c.NameText.String()+"/") {
				return reason.StartOfName.With(name)
			}
		}
		return reason.Reason{}
	})
}

// certainty orders the claims that different files make on one version.
type certainty int

const (
	nameless certainty = iota
	unresolved
	doubted
	named
	guessed
	derived
	stated
)

func certaintyOf(c *claim.Claim) certainty {
	// These two doubts are of the version itself, whichever claim has it.
	isDoubtOfVersion := c.Skip.Is(reason.InTable) || c.Skip.Is(reason.OwnVersion)
	switch {
	case !c.IsDerived && !c.Unresolved.IsSet():
		return stated
	case c.Kind == "":
		return nameless
	case c.Unresolved.IsSet():
		return unresolved
	case c.Skip.IsSet() && !isDoubtOfVersion:
		return doubted
	case c.ByName != "":
		return named
	case c.IsGuess:
		return guessed
	}
	return derived
}

// withoutRepeats keeps one derived claim for a version and an upstream.
func (d *decision) withoutRepeats(claims []*claim.Claim) []*claim.Claim {
	rivals := byVersion(claims)
	return d.keep(claims, func(c *claim.Claim) reason.Reason {
		if !c.IsDerived {
			return reason.Reason{}
		}
		isEarlier := true
		for _, rival := range rivals[c.Version().Place()] {
			if rival == c {
				isEarlier = false
			} else if outranks(rival, c, isEarlier) {
				return reason.SurerClaim.With(rival.Upstream, rival.By.Name)
			}
		}
		return reason.Reason{}
	})
}

func outranks(rival, c *claim.Claim, isEarlier bool) bool {
	theirs, ours := certaintyOf(rival), certaintyOf(c)
	// A version that is an image's tag and also a release is the image's, since that is what must exist.
	if c.Kind == manifests.Release && rival.Kind != manifests.Release && theirs >= guessed {
		return true
	}
	if rival.Upstream == c.Upstream && rival.Tag == c.Tag {
		return theirs > ours || theirs == ours && isEarlier
	}
	// One variable may well be the version of two upstreams, if more than a name says so.
	return theirs > ours && ours < guessed
}
