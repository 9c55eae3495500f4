package manifests

// Spelling is where a pin's name, tag and digest are written. Each may be put together from
// several places, such as a template and the variable that fills it.
type Spelling struct{ Name, Tag, Digest []Piece }

// Piece is a run of text that is written in one place. File is empty for text that is only implied.
type Piece struct {
	Text, File string
	Line       int
}
