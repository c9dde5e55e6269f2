// Package shift finds values that pass from one place to another because they
// follow a position, and works out how to undo that within count.
//
// # Glossary
//
//   - A series is a resource or a module call with count or for_each, in one
//     instance of its parent module.
//   - A list is a series with count, and an item is what one of its indexes stands for.
//   - A family is the instances of one block whose addresses differ only in their
//     key in one series. A resource's series has one family, and a module's has one
//     for each resource within it.
//   - A value passes when one member of a family gives it up and another takes it.
//   - A takeover is one member taking the values that identified another.
//   - A takeover is anchored if its taker is new or its giver is removed, so that
//     it comes of the list growing or shrinking.
//   - A value is left behind if it stays at its index during a takeover. It then
//     comes from the position, from another list, or from an item that never moved.
//   - Two lists are in step if they have the same length, before and after, and
//     each object of one is linked to the object at the same index of the other.
//   - A placement gives each old index of a list its new one. Dropped items have none.
//
// Each decision is a named rule. The rules of a table are tried in order, and the
// first that applies decides.
package shift
