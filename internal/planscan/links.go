package planscan

import (
	"iter"
	"slices"
	"strings"
)

func isID(c *column) bool {
	return len(c.path) == 1 && (c.name() == "id" || c.name() == "arn")
}

// link relates objects through the ids and ARNs that they held before the plan.
func (p *Plan) link() {
	owners := make(map[string]*instance, len(p.instances))
	// Some objects, such as a bucket's policy, take the id of the one they belong
	// to, and repeat it in another attribute. They come second.
	for _, borrowing := range []bool{false, true} {
		for _, x := range p.instances {
			for _, l := range x.before.leaves {
				if !isID(l.column) || !l.isText() || owners[l.value] != nil {
					continue
				}
				repeats := slices.ContainsFunc(x.before.leaves, func(other leaf) bool {
					return other.value == l.value && strings.HasSuffix(other.column.name(), "_id")
				})
				if repeats == borrowing {
					owners[l.value] = x
				}
			}
		}
	}
	for _, x := range p.instances {
		for _, l := range x.before.leaves {
			for text := range mentions(l.value) {
				if parent := owners[text]; parent != nil && parent.block != x.block && !slices.Contains(x.parents, parent) {
					x.parents, parent.children = append(x.parents, parent), append(parent.children, x)
				}
			}
		}
	}
}

// mentions yields what in a value could be an id or an ARN: the value itself, and
// the words and quoted strings of a path or a policy, if long enough to be no accident.
func mentions(value string) iter.Seq[string] {
	const long = 8
	cuts := []func(rune) bool{
		func(r rune) bool { return r == '"' },
		func(r rune) bool { return !isWordRune(r) && r != '-' && r != '_' },
	}
	return func(yield func(string) bool) {
		for whole := range strings.SplitSeq(value, separator) {
			if !yield(whole) {
				return
			}
			for _, cut := range cuts {
				for part := range strings.FieldsFuncSeq(whole, cut) {
					if len(part) >= long && len(part) < len(whole) && !yield(part) {
						return
					}
				}
			}
		}
	}
}

// refersThrough reports whether a leaf holds the id of one of x's parents.
func (x *instance) refersThrough(l leaf) bool {
	return slices.ContainsFunc(x.parents, func(parent *instance) bool {
		return slices.ContainsFunc(parent.before.leaves, func(id leaf) bool { return isID(id.column) && strings.Contains(l.value, id.value) })
	})
}
