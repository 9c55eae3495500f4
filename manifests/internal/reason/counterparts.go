package reason

// Why a line that is no pin must match one.
var (
	SameLineInBuild = define("the release line of %s, in the same build")
	SameLineInMount = define("the release line of %s, in a path of its container")
	SameToolchain   = define("the same version of %s")
)
