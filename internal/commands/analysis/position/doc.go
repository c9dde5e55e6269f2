// Package position works out where a position in a list flows, from the source alone.
//
// It evaluates each expression once for each scope. In place of a value it keeps what
// the source shows of one: whether it is a list or a map, whose order it has, and which
// positions went into each of its parts. What it doesn't recognise it never takes to
// be harmless: a position that goes into such a thing ends as [Unknown].
//
// # Glossary
//
//   - A position is a number that says where an item stands in a list.
//   - A position starts where the source first gets hold of it, as at count.index.
//   - It flows through locals, operators, templates, functions, collections, data
//     sources, and the inputs and outputs of modules.
//   - It ends at a resource, which is as far as it is followed, or at a module that
//     could not be read.
//   - A pick is the use of a position to take an item from a list.
//   - A list is fixed if no edit moves its items: the instances of a count that is a
//     plain number, a range of such a number, and the result of a keyed_order. A
//     position in a fixed list is its item's identity.
//   - A flow shifts if removing or inserting one item can change what another item's
//     resource gets.
//   - A family is the blocks whose instances go together by position.
package position
