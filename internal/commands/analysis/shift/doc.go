// Package shift finds values that pass from one place to another because they
// follow a position, and works out how to undo that within count.
//
// The plan's values show where each item goes. The source shows which blocks go with
// it, and where the source is not at hand, the plan's references stand in for that.
//
// # Glossary
//
//   - A series is a resource or a module call with count or for_each, in one
//     instance of its parent module.
//   - A list is a series whose keys are positions, and an item is what one of its
//     indexes stands for.
//   - A family is the lists whose instances go together by position.
//   - A group is the instances of one block whose addresses differ only in their
//     key in one series. A resource's series has one group, and a module's has one
//     for each resource within it.
//   - A value passes when one member of a group gives it up and another takes it.
//   - A takeover is one member taking the values that identified another.
//   - A takeover is anchored if its taker is new or its giver is removed, so that
//     it comes of the list growing or shrinking.
//   - A value is left behind if it stays at its index during a takeover. It then
//     comes from the position, from another list, or from an item that never moved.
//   - Two lists are tied if objects of one are linked to objects of the other. They are
//     in step if they also have the same length, and each link joins equal indexes.
//   - A placement gives each old index of a list its new one. Dropped items have none.
//   - A leader is a list whose placement is known. A list that takes its placement from
//     a leader follows it.
//   - A list is in doubt if it has no placement, and may need one.
//
// Each decision is a named rule. The rules of a table are tried in order, and the
// first that applies decides.
package shift
