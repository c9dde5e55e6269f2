// Package plan is the model of a Terraform plan that the analyses read:
// its objects, their values, and what the plan records of where values come from.
// It decides nothing about them.
//
// # Glossary
//
//   - A block is one resource block of the configuration.
//   - An instance is one address of a block, with its object before and after the plan.
//   - A record is any one change, exactly as the plan gives it. Data sources, deposed
//     objects and outputs have records, but are not instances.
//   - A column is a path within the objects of one resource type, such as tags.Name.
//   - A leaf is what one object holds in one column.
//   - The sources of a column are what its expression refers to: variables, locals,
//     count.index and other blocks. A plan doesn't show what a local holds.
//   - A link says that one object, the child, holds a value which identifies
//     another, its parent, and that the plan's references allow the value to have
//     come from there.
//   - A plan is partial if the state has objects that it says nothing about, as
//     after -target or an error.
package plan
