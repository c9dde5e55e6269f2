package workflow_test

import (
	"errors"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan/plantest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
)

const (
	diskA = `{"name": "a"}`
	diskB = `{"name": "b"}`
	diskC = `{"name": "c"}`
)

var (
	unchanged = plantest.Of(plantest.Keep("x.disk[0]", diskA))
	// shifted drops the first of three disks.
	shifted = plantest.Of(plantest.Update("x.disk[0]", diskA, diskB), plantest.Update("x.disk[1]", diskB, diskC), plantest.Delete("x.disk[2]", diskC))
	// rekeyed switches one disk to for_each.
	rekeyed = plantest.Of(plantest.Delete("x.disk[0]", diskA), plantest.Create(`x.disk["a"]`, diskA))
)

// leavingOut returns a plan that says nothing about one more object in state.
func leavingOut(p plantest.Plan, address string) plantest.Plan {
	p.Unplanned = []string{address}
	return p
}

func TestReadPlan(t *testing.T) {
	saved := reply{printed: []byte("PK\x03\x04")}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(shifted.JSON(t))
	expectError(t, err, "")
	for name, c := range map[string]struct {
		in    input
		error string
	}{
		"JSON":                           {input{content: shows(t, shifted)}, ""},
		"JSON as PowerShell saves it":    {text(string(utf16)), ""},
		"a saved plan":                   {input{saved, shows(t, shifted)}, ""},
		"a saved plan that no CLI shows": {input{saved, reply{err: errors.New("no CLI")}}, "can't read the input: no CLI"},
		"a file that can't be read":      {unreadable, "can't read the input: permission denied"},
		"other JSON":                     {text("{}"), "can't read the input: it is JSON, but not a plan"},
	} {
		t.Run(name, func(t *testing.T) {
			s, err := workflow.ReadPlan(t.Context(), c.in)
			if expectError(t, err, c.error); err == nil {
				expect(t, "instances", len(s.Plan.Instances), 3)
			}
		})
	}
}

func TestMakePlan(t *testing.T) {
	f := newFake(shows(t, shifted), failsPartWay(t, shifted))
	s := f.made(t)
	expectError(t, s.Failure, "")
	expect(t, "errored", s.Plan.Errored, false)
	expect(t, "progress", f.said, []string{"Planning with tf..."})

	s = f.made(t)
	expectError(t, s.Failure, "Invalid index")
	expect(t, "errored after a failure", s.Plan.Errored, true)
}

const passAPlan = "\nWith no PLAN, run this in an initialised root module"

func TestMakePlanFails(t *testing.T) {
	noCLI := newFake()
	noCLI.fails["find"] = errors.New("no CLI")
	for phrase, f := range map[string]*fake{
		"no CLI" + passAPlan:                    noCLI,
		"Bad syntax" + passAPlan:                newFake(reply{err: failure("Bad syntax")}),
		"remote execution" + passAPlan:          newFake(reply{err: run.ErrRemoteExecution}),
		"can't read the plan: it is truncated.": newFake(reply{printed: []byte("{")}),
	} {
		_, err := workflow.MakePlan(t.Context(), f.root())
		expectError(t, err, phrase)
	}

	// An interrupt is no reason to advise another way.
	_, err := workflow.MakePlan(t.Context(), newFake(reply{err: run.ErrInterrupted}).root())
	expectError(t, err, "interrupted")
	expect(t, "the whole error", err.Error(), "interrupted")
}
