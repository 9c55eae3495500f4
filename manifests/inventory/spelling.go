package inventory

import (
	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/values"
)

// Spellings returns one for each definition that gives a pin its version.
func (inv *Inventory) Spellings(pin manifests.Pin) (spellings []manifests.Spelling) {
	for _, written := range inv.written[keyOf(pin)] {
		spellings = append(spellings, manifests.Spelling{Name: piecesOf(written.NameText), Tag: piecesOf(written.TagText), Digest: piecesOf(written.DigestText)})
	}
	return spellings
}

func piecesOf(text values.Text) []manifests.Piece {
	pieces := make([]manifests.Piece, len(text))
	for i, part := range text {
		if pieces[i].Text = part.Text; part.File != nil {
			pieces[i].File, pieces[i].Line = part.File.Path, part.File.LineAt(part.Offset).Number
		}
	}
	return pieces
}

// Files lists those that the scan could look at.
func (inv *Inventory) Files() []string { return inv.tree.Paths }
