// Package rewrite rewrites blocks that are counted over a list so that they use
// for_each and keys, with every value as it was. It is pure: from files and the
// values of lists to files.
//
// A migration has two steps. [New] reads the source, and [Migration.Probes] then
// gives temporary blocks whose plan shows the values of the lists in every instance
// of every module. [Migration.Rewrite] takes those values and returns the new files.
// Package proof then checks them against a plan.
//
// # Glossary
//
//   - A candidate is a block that depends on a position, and that the user selected.
//   - A candidate is left when it can't be rewritten. Its references to blocks that
//     are rewritten still change, so that they keep their values.
//   - A group is the candidates of one module that get the same keys.
//   - The key list is the list whose items give a group its keys.
//   - A limit is a count that takes only the first keys, for one block or a whole group.
//   - A lookup is list[count.index], or another way to write it.
//   - A binding is how a group reads any other list without a position.
package rewrite
