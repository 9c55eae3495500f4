package reason

// Why a line stays, though it once moved with the pin.
var (
	MovedButStays = define("it moved with the pin in %s, but is %s")
	LowerBound    = define("a lower bound")
	OtherSoftware = define("the version of other software")
	NamedForLine  = define("a name with a release line in it")
	SharedWithPin = define("as close to the pin in %s, which stays")
)

// Why the further versions in a URL are edited, or all are left.
var (
	RestOfURL      = define("the same version, in a URL that changes")
	PartOfURLStays = define("another version in this URL stays")
)
