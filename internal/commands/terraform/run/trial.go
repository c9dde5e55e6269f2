package run

import (
	"context"
	"os"
	"slices"
)

// TemporaryMark is in the name of every file that is put into a module for one plan.
const TemporaryMark = "keyed_rehearsal_"

// lastOverride is the pattern of a temporary override file's name. Override files apply in the
// order of their names, so such a one comes last.
const lastOverride = "zzz_" + TemporaryMark + "*_override.tf"

// trialLatch makes any other plan stop and ask, for as long as the files of a trial are there.
// If the command were killed, an apply could otherwise destroy the items that the trial drops.
const trialLatch = `variable "keyed_migrate_trial" {
  description = "Don't go on: migrate was stopped during a trial edit. Delete the files with ` + TemporaryMark + ` in their names, here and in the local modules."
}
`

// PlanWithEdit is [CLI.Plan], without a refresh, with an override file in any of the local
// modules, given as folder → content, and with one more variable file.
func (c CLI) PlanWithEdit(ctx context.Context, overrides map[string][]byte, variables []byte) ([]byte, error) {
	engine, err := c.engine(ctx)
	if err != nil {
		return nil, err
	}
	variables = append(slices.Clip(variables), "keyed_migrate_trial = true\n"...)
	return withFile(os.TempDir(), "keyed-*.tfvars", variables, func(file string) ([]byte, error) {
		// Only the plan gets the file, since a command such as show would refuse the flag.
		c.lastPlanArgs = []string{"-refresh=false", "-var-file=" + file}
		return withFile(engine.Dir, TemporaryMark+"*.tf", []byte(trialLatch), func(string) ([]byte, error) {
			return withFiles(engine.within(overrides), lastOverride, func() ([]byte, error) { return c.Plan(ctx) })
		})
	})
}
