// Package problem gathers what is wrong with a user's input into one error.
//
// A problem says where, what and what to do. It may quote keys and attribute
// names but no other value, because Terraform prints a provider's errors
// verbatim, whatever was marked sensitive.
package problem

import (
	"errors"
	"fmt"
	"strings"
)

// Shown is how many problems an error lists before it counts the rest.
const Shown = 10

// List collects problems. The zero value is empty and ready for use.
type List struct {
	argument string
	shown    []string
	hidden   int
}

// Errorf returns an error of one problem with the named argument.
func Errorf(argument, format string, args ...any) error {
	var l List
	l.Addf(argument, format, args...)
	return l.Err()
}

// Addf records a problem with the named argument. Problems that are only
// counted are never formatted, so a costly message belongs in a [Lazy].
func (l *List) Addf(argument, format string, args ...any) {
	if len(l.shown) == 0 {
		l.argument = argument
	}
	if len(l.shown) == Shown {
		l.hidden++
		return
	}
	l.shown = append(l.shown, fmt.Sprintf(format, args...))
}

// Add records the problems of err, which may be nil.
func (l *List) Add(err error) {
	if err == nil {
		return
	}
	other, ok := errors.AsType[*Error](err)
	if !ok {
		l.Addf("", "%s", err)
		return
	}
	for _, text := range other.list.shown {
		l.Addf(other.list.argument, "%s", text)
	}
	l.hidden += other.list.hidden
}

// Err returns the problems as an [*Error], or nil if there are none.
func (l *List) Err() error {
	if len(l.shown) == 0 {
		return nil
	}
	return &Error{list: *l}
}

// Error is one or more problems. Its text has no final full stop.
type Error struct {
	list List
}

// Argument names the argument that the first problem is with, if any.
func (e *Error) Argument() string {
	return e.list.argument
}

func (e *Error) Error() string {
	l := e.list
	if len(l.shown) == 1 {
		return l.shown[0]
	}
	text := fmt.Sprintf("%d problems:\n- %s", len(l.shown)+l.hidden, strings.Join(l.shown, ".\n- "))
	if l.hidden > 0 {
		text += fmt.Sprintf(".\n- and %d more", l.hidden)
	}
	return text
}

// Lazy is text that is worked out only if it is printed.
type Lazy func() string

func (f Lazy) String() string { return f() }
