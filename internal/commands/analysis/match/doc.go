// Package match pairs the objects that a plan destroys with those that it creates
// in their stead, under another key, in a renamed block, or in another module.
//
// # Glossary
//
//   - A source is an object that the plan destroys, and a target one that it creates.
//   - A pool is sources and targets that may be paired: those of one block, or
//     the sources of vanished blocks and all the targets of their type.
//   - A source is open until it is paired or found to be gone, which means really
//     removed. A target is free until it is paired.
//   - A scope is the module instance within which a source must find its target.
//     Pairing two objects pairs the modules around them, which narrows the scope of
//     the others.
//   - A view is the columns on which objects are compared, and a group is the
//     objects of one scope that look the same through a view.
//   - A counted list that gets another address is carried: each of its objects keeps its
//     index, until package shift says where it belongs.
//   - A suspect is a source that goes with a vanished block which no new one resembles.
//   - A leaver is a source whose own text, such as an email, no new object has, or one that is linked to it.
//   - A label is the key that tells an instance from the others of its block.
//
// Each kind of evidence is a named rule. Objects are found through hashes and
// indexes, never by comparing all pairs, and never by elimination: the last source
// and the last target may be one item removed and another added.
package match
