// Package run runs Terraform, OpenTofu or Terragrunt for the commands, and reads and
// writes the user's files. No other package of the commands starts a program.
//
// It never applies, takes no lock, and writes nothing to the real state. What a
// plan needs in the user's folder it removes again, also when its context is cancelled.
//
// # Glossary
//
//   - The CLI is the program that the user runs: terraform, tofu or terragrunt.
//   - The engine is the terraform or tofu that does the work. Only Terragrunt
//     differs from its engine.
//   - A rehearsal is a plan made with a remedy in place, to see what the remedy does.
package run
