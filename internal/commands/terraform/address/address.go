// Package address reads and writes the addresses of Terraform's objects.
package address

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// KeyKind tells how an object is repeated.
type KeyKind uint8

// The kinds of key.
const (
	Single  KeyKind = iota // neither count nor for_each
	Counted                // count
	Named                  // for_each
)

// Key selects one instance of a module or a resource.
type Key struct {
	Kind  KeyKind
	Index int
	Name  string
}

// Name returns the key of an instance under for_each.
func Name(name string) Key {
	return Key{Kind: Named, Name: name}
}

// Index returns the key of a counted instance.
func Index(i int) Key {
	return Key{Kind: Counted, Index: i}
}

// String returns the key as it is written in an address, such as [0] or ["web"]. A
// name is escaped for HCL.
func (k Key) String() string {
	switch k.Kind {
	case Counted:
		return "[" + strconv.Itoa(k.Index) + "]"
	case Named:
		return "[" + Quote(k.Name) + "]"
	default:
		return ""
	}
}

// Step is a name, such as module.net or aws_subnet.app, and the key after it.
type Step struct {
	Name string
	Key  Key
}

// Address is a step for each module call, followed by at most one step for an
// object in that module, such as a resource.
type Address []Step

// Parse reads an address such as module.net["a"].aws_subnet.app[0].
func Parse(text string) (Address, error) {
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	if a := FromTraversal(traversal); a != nil && !diags.HasErrors() {
		return a, nil
	}
	return nil, fmt.Errorf("%q is not an address", text)
}

// FromTraversal reads an address that HCL has parsed. It returns nil if the
// traversal is not one.
func FromTraversal(traversal hcl.Traversal) Address {
	var a Address
	var names []string
	flush := func(key Key) {
		a = append(a, Step{strings.Join(names, "."), key})
		names = nil
	}
	for _, traverser := range traversal {
		switch t := traverser.(type) {
		case hcl.TraverseRoot:
			names = append(names, t.Name)
		case hcl.TraverseAttr:
			if len(names) == 2 && names[0] == "module" {
				flush(Key{})
			}
			names = append(names, t.Name)
		case hcl.TraverseIndex:
			key, ok := keyOf(t.Key)
			if !ok || len(names) == 0 {
				return nil
			}
			flush(key)
		}
	}
	if len(names) > 0 {
		flush(Key{})
	}
	return a
}

func keyOf(v cty.Value) (Key, bool) {
	switch {
	case v.Type() == cty.String:
		return Name(v.AsString()), true
	case v.Type() == cty.Number:
		i, accuracy := v.AsBigFloat().Int64()
		return Index(int(i)), accuracy == big.Exact
	default:
		return Key{}, false
	}
}

func (a Address) String() string {
	parts := make([]string, len(a))
	for i, step := range a {
		parts[i] = step.Name + step.Key.String()
	}
	return strings.Join(parts, ".")
}

// Block returns the address without its keys, which names the block in the
// configuration.
func (a Address) Block() string {
	names := make([]string, len(a))
	for i, step := range a {
		names[i] = step.Name
	}
	return strings.Join(names, ".")
}

// Keys returns the keys of the steps that have one.
func (a Address) Keys() (keys []Key) {
	for _, step := range a {
		if step.Key.Kind != Single {
			keys = append(keys, step.Key)
		}
	}
	return keys
}

// Last returns the step that names the object itself. The address must not be empty.
func (a Address) Last() Step {
	return a[len(a)-1]
}

// Module returns the address of the module instance that the last step is in.
func (a Address) Module() Address {
	return a[:len(a)-1]
}

// Child returns the address of a step within the module instance a.
func (a Address) Child(step Step) Address {
	return append(slices.Clip(a), step)
}

// WithKey returns a copy in which the last step has another key.
func (a Address) WithKey(key Key) Address {
	return a.Module().Child(Step{a.Last().Name, key})
}

// Traversal returns the address as HCL would parse it.
func (a Address) Traversal() (t hcl.Traversal) {
	for _, step := range a {
		for name := range strings.SplitSeq(step.Name, ".") {
			if len(t) == 0 {
				t = append(t, hcl.TraverseRoot{Name: name})
			} else {
				t = append(t, hcl.TraverseAttr{Name: name})
			}
		}
		switch step.Key.Kind {
		case Counted:
			t = append(t, hcl.TraverseIndex{Key: cty.NumberIntVal(int64(step.Key.Index))})
		case Named:
			t = append(t, hcl.TraverseIndex{Key: cty.StringVal(step.Key.Name)})
		}
	}
	return t
}

// Contains reports whether another address is a, or lies within it. A step of a that has
// no key stands for all its instances.
func (a Address) Contains(other Address) bool {
	return len(a) <= len(other) && slices.EqualFunc(a, other[:len(a)], func(mine, theirs Step) bool {
		return mine.Name == theirs.Name && (mine.Key.Kind == Single || mine.Key == theirs.Key)
	})
}
