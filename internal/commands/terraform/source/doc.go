// Package source reads modules as text and syntax, says what a reference in them
// stands for, and edits their text. It evaluates nothing but constant paths.
//
// # Glossary
//
//   - A module is one folder of configuration files.
//   - A local module is called by a relative path. Any other is installed by init.
//   - A scope is a module as one chain of calls reaches it, so a module that is called
//     twice has two scopes.
//   - What is unread is valid source that this package passes over, such as a JSON file.
package source
