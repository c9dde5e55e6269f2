package workflow

import (
	"fmt"
	"runtime/debug"
)

// CatchFault is deferred, and turns a panic into an error. Go would otherwise exit with 2, which
// for these commands means that they did their work, and would restore no file.
func CatchFault(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("this program has a fault. Please report it, with what follows: %v\n%s", cause, debug.Stack())
	}
}
