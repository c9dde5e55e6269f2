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

// Problem is one thing that is wrong.
type Problem struct {
	// Summary is a heading of a few words, such as "Duplicate key". It is empty
	// if there is nothing more to say than that the argument is invalid.
	Summary string
	// Argument names the argument that caused the problem, if one did.
	Argument string
	// Detail is the whole message, with no final full stop.
	Detail string
}

// List collects problems. The zero value is empty and ready for use.
type List struct {
	shown  []Problem
	hidden int
}

// Newf returns an error of one problem, as [List.Reportf] records it.
func Newf(summary, argument, format string, args ...any) error {
	var l List
	l.Reportf(summary, argument, format, args...)
	return l.Err()
}

// Errorf is [Newf] without a summary.
func Errorf(argument, format string, args ...any) error {
	return Newf("", argument, format, args...)
}

// Reportf records a problem with the named argument. Problems that are only
// counted are never formatted, so a costly message belongs in a [Lazy].
func (l *List) Reportf(summary, argument, format string, args ...any) {
	if len(l.shown) == Shown {
		l.hidden++
		return
	}
	l.shown = append(l.shown, Problem{summary, argument, fmt.Sprintf(format, args...)})
}

// Addf is [List.Reportf] without a summary. Use it for problems that only functions
// report, since Terraform gives their errors a heading of its own.
func (l *List) Addf(argument, format string, args ...any) {
	l.Reportf("", argument, format, args...)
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
	for _, p := range other.list.shown {
		l.Reportf(p.Summary, p.Argument, "%s", p.Detail)
	}
	l.hidden += other.list.hidden
}

// Problems returns the problems that are shown, and the number of the others.
func (l *List) Problems() (shown []Problem, hidden int) {
	return l.shown, l.hidden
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

// ArgumentOf names the argument that caused the first problem of err, if one did.
func ArgumentOf(err error) string {
	if problems, ok := errors.AsType[*Error](err); ok {
		return problems.list.shown[0].Argument
	}
	return ""
}

// SummaryOf returns the summary of the first problem of err, if it has one.
func SummaryOf(err error) string {
	if problems, ok := errors.AsType[*Error](err); ok {
		return problems.list.shown[0].Summary
	}
	return ""
}

func (e *Error) Error() string {
	l := e.list
	if len(l.shown) == 1 {
		return l.shown[0].Detail
	}
	var lines []string
	for _, p := range l.shown {
		lines = append(lines, p.Detail)
	}
	if l.hidden > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", l.hidden))
	}
	return fmt.Sprintf("%d problems:\n- %s", len(l.shown)+l.hidden, strings.Join(lines, ".\n- "))
}

// Lazy is text that is worked out only if it is printed.
type Lazy func() string

func (f Lazy) String() string { return f() }
