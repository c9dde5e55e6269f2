// Package churn compares what happens to a launch template with what happens to
// the groups that launch from it.
//
// # Glossary
//
//   - A group is any object that holds a template's id beside a version: an Auto
//     Scaling group, an EKS node group, a fleet.
//   - Launch data is all of a template that decides what an instance is like. The
//     preset for aws_launch_template lists what is not.
//   - Churn is a new version with the same launch data, which rolls a group for nothing.
//   - A missed update is the reverse: new launch data that never reaches the group.
//   - A pin is the version that a keyed_pins holds for one key.
package churn
