// Package rewrite turns blocks that are counted over a list into keyed ones, with every
// value as it was. It is pure, and has three steps with plain data between them:
//
//  1. Package facts reads what the source shows, and what the plans of each state show.
//  2. Package decide says what becomes of each block, and why.
//  3. Package render writes those decisions as new files, and as each state's moves.
//
// Package trial then tries the next edit on the result.
//
// The tests here take configurations through all three.
//
// # Glossary
//
//   - A candidate is a block that depends on a position, and that the user selected.
//   - A candidate is left when it can't be rewritten. Its references to blocks that
//     are rewritten still change, so that they keep their values.
//   - A group is the candidates of one module that get the same keys. They are its members.
//   - The key list is the list whose items give a group its keys.
//   - A limit is a count that takes only the first keys, for one block or a whole group.
//   - A lookup is list[count.index], or another way to write it.
//   - A binding is how a group reads any other list without a position.
//   - A factor is one of the two groups whose keys a product combines.
//   - A fork is a choice between two lists, of which the states may only ever take one.
//   - A place is where a position ends. A remark reports one that remains.
package rewrite
