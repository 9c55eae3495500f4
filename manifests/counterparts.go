package manifests

// Limit is a place in the tree that allows a pin only some versions, and that no bump edits.
type Limit struct {
	File string
	Line int
	// Text is what the place says, such as python3.12.
	Text string
	// Range has the versions that it allows, such as ">=3.18, <=3.20".
	Range string
}

// Pair is two pins that must keep to one release line, or to one version if they have one now.
type Pair struct {
	A, B Pin
	// Parts is how many leading numbers name that line.
	Parts int
}

// Library is a dependency in a language's own manifest.
type Library struct {
	Name string
	// Version is the locked or the exact one. Without one, Range has those that the manifest allows.
	Version, Range string
	// IsLocked is set where a lock or a hash states it too.
	IsLocked bool
	File     string
	Line     int
}

// Field is the value of one field of a Kubernetes object.
type Field struct {
	Value string
	File  string
	Line  int
}

// API is a kind of Kubernetes object in one version of its group, such as policy/v1beta1.
type API struct{ Version, Kind string }

// Object is a Kubernetes object of the tree.
type Object struct {
	API
	Name string
	File string
	Line int
}
