// Package cycle explains Terraform's and OpenTofu's "Error: Cycle:" messages.
//
// # Glossary
//
//   - A node is one step of Terraform's graph, such as the destruction of an
//     instance, or the closing of a module once all within it is done.
//   - A cycle is nodes that wait for each other. The message gives no edges.
//   - A cause is the name of the rule that explains a cycle.
//   - A removed instance is one that the plan destroys and does not replace.
package cycle
