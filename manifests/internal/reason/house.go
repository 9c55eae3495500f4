package reason

// Why a line is edited to pass the repository's own checks.
var (
	RaisedAsUsual  = define("the chart's version rises with its content: %s")
	GeneratedBlock = define("generated text that names %s")
	Snapshot       = define("a snapshot of what %s renders")
	GeneratedFrom  = define("it repeats %s of %s")
)
