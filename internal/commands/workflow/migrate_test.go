package workflow_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/decide"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/trial"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan/plantest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
)

const countedDisks = `
variable "names" {}

resource "x" "disk" {
  count = length(var.names)
  name  = var.names[count.index]
}
`

// probed is the plan that shows a module's var.names, which has two items.
func probed(module, names string) plantest.Plan {
	return plantest.Of(plantest.Create(module+"terraform_data.keyed_migrate_probe", `{"input": {"length(var.names)": 2, "var.names": `+names+`}}`))
}

// fivePlans are those of a migration that succeeds. The module is a prefix of addresses.
func fivePlans(t *testing.T, module string) []reply {
	t.Helper()
	return []reply{
		shows(t, plantest.Of(plantest.Keep(module+"x.disk[0]", diskA), plantest.Keep(module+"x.disk[1]", diskB))),
		shows(t, probed(module, `["a", "b"]`)),
		shows(t, plantest.Of(plantest.Keep(module+`x.disk["a"]`, diskA), plantest.Keep(module+`x.disk["b"]`, diskB))),
		shows(t, plantest.Of(plantest.Delete(module+`x.disk["a"]`, diskA), plantest.Keep(module+`x.disk["b"]`, diskB))),
		shows(t, plantest.Of(plantest.Keep(module+`x.disk["a"]`, diskA), plantest.Delete(module+`x.disk["b"]`, diskB))),
	}
}

// migratable returns a root module whose migration succeeds.
func migratable(t *testing.T) *fake {
	t.Helper()
	f := newFake(fivePlans(t, "")...)
	f.set("main.tf", countedDisks)
	return f
}

func (f *fake) set(name, content string) {
	f.MapFS[name] = &fstest.MapFile{Data: []byte(content)}
}

// moveOutside puts the disks in a module that lies outside the root module's folder.
func (f *fake) moveOutside(t *testing.T) {
	t.Helper()
	f.set("main.tf", `module "m" { source = "./linked" }`)
	f.set("linked/main.tf", countedDisks)
	f.plans = fivePlans(t, "module.m.")
}

func (f *fake) migrate(t *testing.T, options decide.Options) (workflow.MigrateResult, error) {
	t.Helper()
	return workflow.Migrate(t.Context(), f.root(), workflow.MigrateOptions{Options: options, ProviderSource: "example/keyed"})
}

func (f *fake) expectMigrated(t *testing.T, r workflow.MigrateResult, err error) {
	t.Helper()
	expectError(t, err, "")
	expect(t, "differences", r.States[0].Proof.Differences, nil)
	expect(t, "restored", r.Restored, false)
	expect(t, "moved blocks", strings.Count(f.contents()["moved.tf"], "moved {"), 2)
	expect(t, "the lock file", f.contents()[lockFile], "keyed")
	for _, file := range r.Files {
		expect(t, file.Path, f.contents()[file.Path], string(file.After))
	}
}

func TestMigrate(t *testing.T) {
	f := migratable(t)
	r, err := f.migrate(t, decide.Options{})
	f.expectMigrated(t, r, err)
	expect(t, "attention", r.NeedsAttention(), false)
	expect(t, "program", r.Program, "tf")
	expect(t, "calls", f.calls, []string{
		"find", "version", "workspaces", "plan", "plan with blocks", "write moved.tf", "write main.tf", "write versions.tf", "init", "plan",
		"plan with edit", "plan with edit",
	})
	expect(t, "progress", f.said, []string{
		"Planning the configuration as it is (plan 1 of 5).", "Reading the lists (plan 2 of 5).",
		"Installing the keyed provider.", "Planning the rewritten configuration (plan 3 of 5).",
		"Trying the next edit, without an early item of each list (plan 4 of 5).", "Trying it without the last item (plan 5 of 5).",
	})
	expect(t, "the trial's variables", f.variables, []string{"names = [\"b\"]\n", "names = [\"a\"]\n"})
	expect(t, "the trial", r.States[0].Trial, trial.Result{Lists: []trial.List{{Name: "var.names"}}})
	expect(t, "the probe is in the root module", strings.Contains(string(f.blocks["."]), "keyed_migrate_probe"), true)
	expect(t, "the probe's flags", f.flags, []string{"-refresh=false", "-target=terraform_data.keyed_migrate_probe"})
}

func TestMigrateGoesOnDespite(t *testing.T) {
	for name, setUp := range map[string]func(*fake){
		"a failure elsewhere in the probes' plan": func(f *fake) { f.plans[1].err = failure("Invalid index") },
		"an init that fails for dev_overrides":    func(f *fake) { f.fails["init"] = failure("Failed to query") },
		"a prerelease of the oldest OpenTofu":     func(f *fake) { f.release = release(run.OpenTofu, "1.9.0-rc1") },
	} {
		t.Run(name, func(t *testing.T) {
			f := migratable(t)
			setUp(f)
			r, err := f.migrate(t, decide.Options{})
			f.expectMigrated(t, r, err)
		})
	}
}

func TestMigrateSharedCode(t *testing.T) {
	f := migratable(t)
	f.moveOutside(t)
	f.workspaces = []string{"staging"}
	r, err := f.migrate(t, decide.Options{Shared: true})
	f.expectMigrated(t, r, err)
	expect(t, "shared with", r.SharedWith, []string{`the workspace "staging"`, "any other root module that uses linked/main.tf, which is outside this folder"})
}

// ring is a block that no values of its list would let migrate rewrite.
const ring = `
resource "x" "link" {
  count = length(var.nodes)
  next  = element(var.nodes, count.index + 1)
}
`

func TestMigrateLeavesOneBlockAndRewritesAnother(t *testing.T) {
	f := migratable(t)
	f.set("ring.tf", ring)
	r, err := f.migrate(t, decide.Options{})
	f.expectMigrated(t, r, err)
	expect(t, "blocks left", len(r.Left), 1)
	expect(t, "attention", r.NeedsAttention(), true)
}

func TestMigrateNeedsNoCLIWithNothingToRewrite(t *testing.T) {
	for source, attention := range map[string]bool{`resource "x" "one" {}`: false, ring: true} {
		f := newFake()
		f.set("main.tf", source)
		f.set("more.tf.json", "{}")
		r, err := f.migrate(t, decide.Options{})
		expectError(t, err, "")
		expect(t, "calls", f.calls, nil)
		expect(t, "remarks", f.said, []string{"more.tf.json is a JSON, override or .tofu file, which is beyond this command. Check its blocks by hand."})
		expect(t, "attention", r.NeedsAttention(), attention)
	}
}

func (f *fake) expectNothingWritten(t *testing.T, r workflow.MigrateResult) {
	t.Helper()
	if r.Restored || slices.ContainsFunc(f.calls, func(call string) bool { return call == "init" || strings.HasPrefix(call, "write") }) {
		t.Errorf("restored is %t, after %q", r.Restored, f.calls)
	}
}

func TestMigrateAsksBeforeItWrites(t *testing.T) {
	f := migratable(t)
	f.set("main.tf", strings.Replace(countedDisks, "\n}", "\n  zone  = element(var.zones, count.index)\n}", 1))
	f.plans[1] = shows(t, probed("", `["a", "b"], "var.zones": ["east", "west"]`))
	r, err := f.migrate(t, decide.Options{})
	expectError(t, err, "")
	expect(t, "questions", len(r.Questions), 1)
	expect(t, "attention", r.NeedsAttention(), true)
	f.expectNothingWritten(t, r)
}

func TestMigrateRefusesBeforeItWrites(t *testing.T) {
	garbled := reply{printed: []byte("{")}
	for name, c := range map[string]struct {
		setUp func(*fake)
		error string
	}{
		"no source":        {func(f *fake) { clear(f.MapFS) }, "there are no .tf files"},
		"a syntax error":   {func(f *fake) { f.set("broken.tf", "locals {") }, "broken.tf:1: syntax error"},
		"a leftover":       {func(f *fake) { f.set("keyed_rehearsal_1.tf", "") }, "If it is over, delete keyed_rehearsal_1.tf"},
		"no CLI":           {func(f *fake) { f.fails["find"] = errors.New("no CLI") }, "no CLI"},
		"no version":       {func(f *fake) { f.fails["version"] = errors.New("no version") }, "no version"},
		"an old Terraform": {func(f *fake) { f.release = release(run.Terraform, "1.7.5") }, "Terraform 1.7.5 is too old: the rewritten code needs Terraform 1.8 or"},
		"an old OpenTofu":  {func(f *fake) { f.release = release(run.OpenTofu, "1.8.3") }, "OpenTofu 1.8.3 is too old: the rewritten code needs OpenTofu 1.9 or"},
		"no backend":       {func(f *fake) { f.fails["workspaces"] = failure(`run "tofu init"`) }, `not initialised. Run "tf init" first`},
		"other workspaces": {func(f *fake) { f.workspaces = []string{"staging"} }, `shared with the workspace "staging". Pass --shared`},
		"remote execution": {func(f *fake) { f.plans[0] = reply{err: run.ErrRemoteExecution} }, "Switch to local execution"},
		"a failing plan":   {func(f *fake) { f.plans[0].err = failure("Invalid index") }, "must plan as it is"},
		"a garbled plan":   {func(f *fake) { f.plans[0] = garbled }, "can't read the plan"},
		"a partial plan":   {func(f *fake) { f.plans[0] = shows(t, plantest.Plan{Incomplete: true}) }, "the plan is partial"},
		"an interrupt":     {func(f *fake) { f.plans[1] = reply{err: run.ErrInterrupted} }, "interrupted"},
		"hidden probes":    {func(f *fake) { f.plans[1] = failsPartWay(t, plantest.Of()) }, "Invalid index"},
		"garbled probes":   {func(f *fake) { f.plans[1] = garbled }, "can't read the plan"},
		"duplicate keys":   {func(f *fake) { f.plans[1] = shows(t, probed("", `["a", "a"]`)) }, `Duplicate key "a"`},
		"a module outside": {func(f *fake) { f.moveOutside(t) }, "linked/main.tf, which is outside this folder. Pass --shared"},
		"a broken link":    {func(f *fake) { f.fails["locate main.tf"] = errors.New("too many links") }, "too many links"},
	} {
		t.Run(name, func(t *testing.T) {
			f := migratable(t)
			c.setUp(f)
			r, err := f.migrate(t, decide.Options{})
			expectError(t, err, c.error)
			f.expectNothingWritten(t, r)
		})
	}
}

func TestMigrateChecksItsOptionsBeforeItPlans(t *testing.T) {
	f := migratable(t)
	_, err := f.migrate(t, decide.Options{Only: []string{"x.disc"}})
	expectError(t, err, `did you mean "x.disk"`)
	expect(t, "calls", f.calls, nil)
}

func TestMigrateRestoresEveryFile(t *testing.T) {
	replaced := plantest.Of(plantest.Keep(`x.disk["a"]`, diskA), plantest.Replace(`x.disk["b"]`, diskB, diskC))
	for name, c := range map[string]struct {
		setUp             func(*fake)
		error, difference string
	}{
		"a write fails":       {func(f *fake) { f.fails["write versions.tf"] = errors.New("disk full") }, "disk full", ""},
		"init is interrupted": {func(f *fake) { f.fails["init"] = run.ErrInterrupted }, "interrupted", ""},
		"the provider is missing": {
			func(f *fake) {
				f.fails["init"], f.plans[2] = failure("No such provider"), reply{err: failure("run terraform init")}
			},
			"the keyed provider could not be installed. \"tf\" failed:\nNo such provider", "",
		},
		"the proof's plan is interrupted": {func(f *fake) { f.plans[2] = reply{err: run.ErrInterrupted} }, "interrupted", ""},
		"the trial is interrupted":        {func(f *fake) { f.plans[4] = reply{err: run.ErrInterrupted} }, "interrupted", ""},
		"the proof's plan is garbled":     {func(f *fake) { f.plans[2] = reply{printed: []byte("{")} }, "can't read the plan", ""},
		"the proof's plan fails":          {func(f *fake) { f.plans[2].err = failure("Invalid index") }, "", "It does not plan. \"tf\" failed:\nInvalid index"},
		"the proof's plan differs": {
			func(f *fake) { f.plans[2] = shows(t, replaced) }, "", `x.disk["b"] was unchanged, and would be destroyed and then created; it would differ in name`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := migratable(t)
			c.setUp(f)
			before := f.contents()
			r, err := f.migrate(t, decide.Options{})
			expectError(t, err, c.error)
			expect(t, "differences", strings.Join(r.States[0].Proof.Differences, "\n"), c.difference)
			expect(t, "attention", r.NeedsAttention(), c.difference != "")
			expect(t, "had written", slices.Contains(f.calls, "write main.tf"), true)
			expect(t, "restored", r.Restored, true)
			expect(t, "files", f.contents(), before)
		})
	}
}

func TestMigrateRestoresWhatItCan(t *testing.T) {
	f := migratable(t)
	f.plans[2].err, f.fails["restore moved.tf"] = failure("Invalid index"), errors.New("read-only")
	r, err := f.migrate(t, decide.Options{})
	expectError(t, err, "some files could not be restored. Restore them from version control: read-only")
	expect(t, "restored", r.Restored, false)
	expect(t, "differences", len(r.States[0].Proof.Differences), 1)
	delete(f.MapFS, "moved.tf")
	expect(t, "the other files", f.contents(), map[string]string{"main.tf": countedDisks})
}

func TestMigrateRefusesAPendingShift(t *testing.T) {
	f := migratable(t)
	f.plans[0] = shows(t, plantest.Of(plantest.Keep("x.disk[0]", diskA), plantest.Replace("x.disk[1]", diskC, diskB), plantest.Delete("x.disk[2]", diskB)))
	r, err := f.migrate(t, decide.Options{})
	expectError(t, err, "")
	expect(t, "shifting", r.States[0].Shifting, []string{"x.disk"})
	expect(t, "attention", r.NeedsAttention(), true)
	f.expectNothingWritten(t, r)
}

func TestMigrateJudgesTheTrial(t *testing.T) {
	// After the rewrite, line 11 is the disk's name.
	fails := func(detail string) reply {
		return reply{err: failure("\nError: Invalid index\n\n  on main.tf line 11, in resource:\n\n" + detail)}
	}
	const pastTheEnd = "the given index is greater than or\nequal to the length of the collection."
	untried := trial.Result{Lists: []trial.List{{Name: "var.names", Untried: "a plan without one item fails at main.tf:11 (Invalid index)"}}}
	survives := func(fails bool) trial.Result {
		return trial.Result{Lists: []trial.List{{Name: "var.names"}}, Survivors: []trial.Survivor{{Address: "x.disk", Attributes: []string{"name"}, Fails: fails}}}
	}
	changes := func(key, before string) reply {
		return shows(t, plantest.Of(plantest.Replace(`x.disk["`+key+`"]`, before, diskC)))
	}
	for name, c := range map[string]struct {
		setUp func(*fake)
		want  trial.Result
	}{
		"another item changes": {func(f *fake) { f.plans[3] = changes("b", diskB) }, survives(false)},
		"it takes the list whole": {
			func(f *fake) { f.plans[3], f.plans[4] = changes("b", diskB), changes("a", diskA) }, trial.Result{Lists: []trial.List{{Name: "var.names"}}},
		},
		"a number picks past the end": {func(f *fake) { f.plans[3] = fails(pastTheEnd) }, survives(true)},
		"both plans fail":             {func(f *fake) { f.plans[3], f.plans[4] = fails(pastTheEnd), fails(pastTheEnd) }, untried},
		"the item is missed by name":  {func(f *fake) { f.plans[3] = fails("The given key does not identify an element.") }, untried},
	} {
		t.Run(name, func(t *testing.T) {
			f := migratable(t)
			c.setUp(f)
			before := f.contents()
			r, err := f.migrate(t, decide.Options{})
			expectError(t, err, "")
			expect(t, "the trial", r.States[0].Trial, c.want)
			survived := len(c.want.Survivors) > 0
			expect(t, "attention", r.NeedsAttention(), survived)
			expect(t, "the files are as they were", maps.Equal(f.contents(), before), survived)
		})
	}
}

func TestMigrateRestoresEveryFileAfterAFaultOfItsOwn(t *testing.T) {
	for _, step := range []string{"Installing", "plan 4 of 5"} {
		f := migratable(t)
		before, root := f.contents(), f.root()
		root.Say = func(sentence string) {
			if strings.Contains(sentence, step) {
				panic("out of order")
			}
		}
		r, err := workflow.Migrate(t.Context(), root, workflow.MigrateOptions{})
		expectError(t, err, "this program has a fault")
		expect(t, "restored", r.Restored, true)
		expect(t, "the files", f.contents(), before)
	}
}
