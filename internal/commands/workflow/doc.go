// Package workflow holds the steps of each command, in order, one command to a file.
//
// A workflow reads no flags and prints nothing. It reaches Terraform and the files
// only through interfaces, and returns a plain result for package cli to print.
package workflow
