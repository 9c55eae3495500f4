package manifests

// Address is an upstream that a tree names somewhere, with or without a version.
type Address struct {
	Kind Kind
	// Upstream is named as in Pin.
	Upstream string
}

// Listing is what an upstream answered when it was asked for its tags. One that is private or not
// there has answered, with none.
type Listing struct {
	Tags       []string
	IsAnswered bool
}
