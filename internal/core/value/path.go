package value

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// StepKind tells how a [Step] selects.
type StepKind uint8

// Attr and Key select the same value, and differ only in how they are printed.
const (
	Attr  StepKind = iota // .name
	Key                   // ["name"]
	Index                 // [0]
	Each                  // [*]
)

// Step is one level of a [Path].
type Step struct {
	Kind  StepKind
	Name  string
	Index int
}

// Named reports whether s selects from a map or an object.
func (s Step) Named() bool {
	return s.Kind == Attr || s.Kind == Key
}

// Path leads to a value nested in another. An empty path is the value itself.
type Path []Step

// Root is the path of an argument, from which positions in errors start.
func Root(argument string) Path {
	return Path{{Name: argument}}
}

// Then returns a new path that continues p.
func (p Path) Then(steps ...Step) Path {
	return slices.Concat(p, steps)
}

// Attr returns a new path that continues p with an attribute.
func (p Path) Attr(name string) Path {
	return p.Then(Step{Name: name})
}

// Argument names the argument that a path made by [Root] starts from.
func (p Path) Argument() string {
	return p[0].Name
}

// HasEach reports whether p contains [*].
func (p Path) HasEach() bool {
	return slices.Contains(p, Step{Kind: Each})
}

// String spells p so that [ParsePath] reads it back.
func (p Path) String() string {
	var b strings.Builder
	for i, step := range p {
		switch {
		case step.Kind == Each:
			b.WriteString("[*]")
		case step.Kind == Index:
			fmt.Fprintf(&b, "[%d]", step.Index)
		case step.Kind == Key || !hclsyntax.ValidIdentifier(step.Name):
			fmt.Fprintf(&b, "[%q]", step.Name)
		case i == 0:
			b.WriteString(step.Name)
		default:
			b.WriteString("." + step.Name)
		}
	}
	return b.String()
}

// ParsePath reads a path such as tags["k8s.io/role"] or disks[*].size.
//
// HCL's traversal parser takes only identifiers as names, whereas columns from
// a spreadsheet are called "Volume Name" or "2fa".
func ParsePath(text string) (Path, error) {
	if text == "" {
		return nil, errors.New("it is empty")
	}
	var path Path
	for rest := text; rest != ""; {
		var step Step
		var err error
		switch {
		case rest[0] == '[':
			step, rest, err = parseBrackets(rest[1:])
		case len(path) == 0:
			step, rest, err = parseName(rest)
		case rest[0] == '.':
			step, rest, err = parseName(rest[1:])
		default:
			err = fmt.Errorf(`expected "." or "[" before %q`, rest)
		}
		if err != nil {
			return nil, err
		}
		// Terraform normalises names, so a path must too if it is to match them.
		step.Name = cty.NormalizeString(step.Name)
		path = append(path, step)
	}
	return path, nil
}

// MustParsePath is [ParsePath] for a path in the source code.
func MustParsePath(text string) Path {
	path, err := ParsePath(text)
	if err != nil {
		panic(fmt.Sprintf("path %q: %s", text, err))
	}
	return path
}

func parseName(text string) (step Step, rest string, err error) {
	end := strings.IndexAny(text, `.[]{}"`)
	if end < 0 {
		end = len(text)
	}
	switch name := text[:end]; {
	case name == "":
		return Step{}, "", errors.New("a name is missing")
	case name == "*":
		return Step{}, "", errors.New("write [*] to select every element")
	case name != strings.TrimSpace(name):
		return Step{}, "", fmt.Errorf("the name %q starts or ends with a space", name)
	default:
		return Step{Name: name}, text[end:], nil
	}
}

func parseBrackets(text string) (step Step, rest string, err error) {
	if quoted, err := strconv.QuotedPrefix(text); err == nil && text[0] == '"' {
		name, err := strconv.Unquote(quoted)
		if rest, closed := strings.CutPrefix(text[len(quoted):], "]"); closed && err == nil {
			return Step{Kind: Key, Name: name}, rest, nil
		}
	} else if inside, rest, closed := strings.Cut(text, "]"); closed {
		if inside == "*" {
			return Step{Kind: Each}, rest, nil
		}
		if index, err := strconv.ParseUint(inside, 10, 31); err == nil {
			return Step{Kind: Index, Index: int(index)}, rest, nil
		}
	}
	return Step{}, "", errors.New(`brackets must close, and hold a "quoted name", an index or *`)
}
