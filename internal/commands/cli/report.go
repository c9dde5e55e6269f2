package cli

// report is a command's result as code review tools take it.
type report struct {
	rules    []reportRule
	findings []reportFinding
	// remarks and errors are about the run, not about a rule.
	remarks, errors []note
}

type reportRule struct{ name, summary string }

type reportFinding struct {
	note
	rule, address string
	// uncertain is true for what may be no fault.
	uncertain bool
	// allowed is true for what the user has accepted.
	allowed bool
	way     []note
}

// note is a text about a place. The file may be empty, and the line may be 0.
type note struct {
	file string
	line int
	text string
}
