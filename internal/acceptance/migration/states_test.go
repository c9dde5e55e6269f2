package migration_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

const machines = `variable "names" { type = list(string) }
variable "sizes" { type = list(string) }
variable "zones" { type = list(string) }

resource "terraform_data" "machine" {
  count            = length(var.names)
  triggers_replace = [var.names[count.index], var.sizes[count.index], element(var.zones, count.index), 10 + count.index]
}
`

const callsMachines = `variable "names" {}
variable "sizes" {}
variable "zones" {}

module "fleet" {
  source = "../../modules/fleet"
  names  = var.names
  sizes  = var.sizes
  zones  = var.zones
}
`

const machine, slots, zones = "module.fleet.terraform_data.machine", "module.fleet.keyed_slots.name", "module.fleet.keyed_placement.name_zones"

// fleet is the lists of one state.
type fleet struct{ names, sizes, zones string }

// fleets differ in length and order. One has a rotation with repeats, and one a spare size.
var fleets = map[string]fleet{
	"dev":  {"web db", "s s", "x"},
	"prod": {"db web cache mail", "l s s m", "x x y"},
	"test": {"cache web db", "s m s l", "y x"},
}

func (f fleet) variables() string {
	list := func(words string) string { return `["` + strings.Join(strings.Fields(words), `", "`) + `"]` }
	return fmt.Sprintf("names = %s\nsizes = %s\nzones = %s\n", list(f.names), list(f.sizes), list(f.zones))
}

// withoutFirst returns the lists without their first machine, and that machine's name.
func (f fleet) withoutFirst() (rest fleet, name string) {
	name, f.names, _ = strings.Cut(f.names, " ")
	_, f.sizes, _ = strings.Cut(f.sizes, " ")
	return f, name
}

// estate returns a repository with an applied root in envs for each of the names.
func estate(t *testing.T, names ...string) *tftest.Workspace {
	t.Helper()
	tftest.Needs(t, toolchain.Functions)
	t.Parallel()
	w := tftest.Empty(t)
	w.UseMirror()
	w.Write("modules/fleet/main.tf", machines)
	for _, name := range names {
		root := w.In("envs/" + name)
		root.Write("main.tf", callsMachines)
		root.Write("terraform.tfvars", fleets[name].variables())
		root.Run("init")
		root.Apply()
	}
	return w
}

func TestSeveralRoots(t *testing.T) {
	w := estate(t, "dev", "prod", "test")
	prod := w.In("envs/prod")
	rest, _ := fleets["prod"].withoutFirst()
	prod.Write("next.tfvars", rest.variables())
	prod.Plan(nextEdit).Expect(tftest.Actions{
		machine + "[0]": tftest.Replace, machine + "[1]": tftest.Replace, machine + "[2]": tftest.Replace, machine + "[3]": tftest.Delete,
	})

	report := prod.Command(0, "migrate", "--cli", w.Dir.CLI.Path, "../dev", ".", filepath.Join(w.Dir.Path, "envs/test"))
	tftest.ExpectPhrases(t, report.Stderr, "../dev: Planning the configuration as it is (plan 1 of 5).", "../test: Trying it without the last item (plan 5 of 5).")
	const table = `
STATE    MOVES  VERDICT
../dev   2      proved, and the next edit tried on 1 of 1 list
.        4      proved, and the next edit tried on 1 of 1 list
../test  3      proved, and the next edit tried on 1 of 1 list
`
	if !strings.HasSuffix(report.Stdout, table) {
		t.Errorf("the report doesn't end in the table:\n%s", report.Stdout)
	}
	for name, lists := range fleets {
		root := w.In("envs/" + name)
		root.Plan().Expect(tftest.Actions{slots: tftest.Create, zones: tftest.Create}).Apply()
		rest, first := lists.withoutFirst()
		root.Write("terraform.tfvars", rest.variables())
		root.Step(tftest.Each(tftest.Delete, machine, first).And(tftest.Actions{slots: tftest.Update, zones: tftest.Update}))
	}

	// The module's new variable lets a caller retire a zone.
	prod.Write("terraform.tfvars", fleet{"web cache mail", "s s m", "x"}.variables())
	prod.Fails("plan", `"cache" would have to move from y`)
	prod.Edit("var.zones\n", "var.zones\n  name_zones_movable = [\"cache\"]\n")
	prod.Step(tftest.Each(tftest.Replace, machine, "cache").And(tftest.Actions{zones: tftest.Update}))
}

func TestOneFailureRestoresEveryRoot(t *testing.T) {
	w := estate(t, "dev", "prod")
	w.Write("envs/dev/.terraform.lock.hcl", "# As it was.\n")
	const cache = ".terraform"
	before := w.Snapshot(cache)
	inLastProof := `[ "$1" = plan ] && [ "${PWD##*/}" = prod ] && grep -qs keyed .terraform.lock.hcl`

	report := w.Migrate(2, "envs/dev", "envs/prod", "--cli", wrapper(t, "if "+inLastProof+`; then set -- "$@" '-var=zones=["z"]'; fi`))
	tftest.ExpectPhrases(t, report, "does not give the same plan", "envs/dev 2 proved, but not kept", "envs/prod 4 its plan differs", "Every file is as it was")
	w.ExpectSnapshot(before, cache)

	report = w.Migrate(1, "envs/dev", "envs/prod", "--cli", wrapper(t, "if "+inLastProof+"; then kill -INT $PPID; exec sleep 10; fi"))
	tftest.ExpectPhrases(t, report, "interrupted", "Every file is as it was")
	w.ExpectSnapshot(before, cache)
	w.In("envs/prod").ExpectEmptyPlan()
}

func TestBadRootsAreRefused(t *testing.T) {
	w := estate(t, "dev", "prod")
	w.Write("envs/new/main.tf", callsMachines)
	w.Write("envs/new/terraform.tfvars", fleets["dev"].variables())
	w.Write("envs/dev/extra.tfvars", "")
	w.Write("envs/dev/broken.tfvars", "names = [")
	tftest.Check(t, os.Symlink("dev", filepath.Join(w.Dir.Path, "envs/link")))
	before := w.Snapshot()
	for args, phrase := range map[string]string{
		"envs/dev envs/new":                            `envs/new: this folder is not initialised`,
		"envs/dev envs/prod -- -var-file=extra.tfvars": "envs/prod: the configuration must plan as it is",
		"envs/dev -- -var-file=broken.tfvars":          "envs/dev: the configuration must plan as it is",
		"envs/dev envs/prod ./envs/dev/":               "envs/dev and envs/dev are the same folder",
		"envs/dev envs/link":                           "envs/dev and envs/link are the same folder",
		"envs/dev envs/gone":                           "envs/gone: no such file or directory",
		"envs/dev envs/prod --slots 3":                 "has 4 items today, but --slots is 3",
		"envs/dev --slots 0":                           "must be from 1 to 1024",
	} {
		tftest.ExpectPhrases(t, w.Migrate(1, strings.Fields(args)...), phrase)
		w.ExpectSnapshot(before)
	}
}

// TestAStateThatWasLeftBehind follows the advice for a root that shares code with a migrated one.
func TestAStateThatWasLeftBehind(t *testing.T) {
	w := estate(t, "dev", "test")
	w.Migrate(0, "envs/dev", "--parallel", "var.sizes", "--rotate", "var.zones")
	tftest.ExpectPhrases(t, w.Migrate(0, "envs/dev"), "There is nothing to rewrite")

	behind := w.In("envs/test")
	behind.Write("terraform.tfvars", fleet{"cache web db", "s m s", "y x"}.variables())
	const advice = "this state still holds old addresses"
	tftest.ExpectPhrases(t, behind.Migrate(2), advice, machine+"[0]")
	behind.Run("init")
	tftest.ExpectPhrases(t, behind.Migrate(2), advice, machine+"[2]", "moved >> moved.tf")

	behind.Write("moved.tf", w.Read("envs/dev/moved.tf"))
	tftest.ExpectPhrases(t, behind.Migrate(2), advice, machine+`["web"]`)

	behind.Write("moved.tf", "")
	behind.Write("moved.tf", behind.Command(0, "moved").Stdout)
	behind.Migrate(0)
	behind.Step(tftest.Actions{slots: tftest.Create, zones: tftest.Create})
}

func TestRootsThatLinkToOneFile(t *testing.T) {
	w := estate(t)
	w.Write("common/users.tf", users)
	for name, list := range map[string]string{"a": `["x", "y"]`, "b": `["y", "z", "x"]`} {
		w.In(name).Set("names", list)
		tftest.Check(t, os.Symlink("../common/users.tf", filepath.Join(w.Dir.Path, name, "users.tf")))
		w.In(name).Apply()
	}
	tftest.ExpectPhrases(t, w.In("a").Migrate(1), "users.tf, which is outside this folder")
	w.Migrate(0, "a", "b")
	w.In("a").Plan().ExpectOnlyNewAllocators()
	w.In("b").Plan().ExpectOnlyNewAllocators()
}

func TestWorkspaces(t *testing.T) {
	w := estate(t)
	w.Config(strings.Replace(callsMachines, "../../", "./", 1))
	w.Run("init")
	for name, lists := range fleets {
		w.Write(name+".tfvars", lists.variables())
		w.Run("workspace", "new", name)
		w.Apply("-var-file=" + name + ".tfvars")
	}
	// This one holds nothing, and has no variable file.
	w.Run("workspace", "select", "default")
	args := []string{"--workspaces", "--", "-var-file={workspace}.tfvars"}

	before := w.Snapshot()
	tftest.ExpectPhrases(t, w.Migrate(2, args...), "The lists differ between workspace dev and workspace prod", "Add --slots N")
	w.ExpectSnapshot(before)

	tftest.ExpectPhrases(t, w.Migrate(0, append([]string{"--slots", "4"}, args...)...), "workspace dev 2 proved", "workspace prod 4 proved", "workspace test 3 proved")
	if selected := strings.TrimSpace(w.Run("workspace", "show")); selected != "default" {
		t.Errorf("%s is selected", selected)
	}
	for name, lists := range fleets {
		variables := "-var-file=" + name + ".tfvars"
		w.Run("workspace", "select", name)
		w.Plan(variables).Expect(tftest.Actions{slots: tftest.Create, zones: tftest.Create}).Apply()
		rest, _ := lists.withoutFirst()
		w.Write(name+".tfvars", rest.variables())
		w.Plan(variables).Expect(tftest.Each(tftest.Delete, machine, "0").And(tftest.Actions{slots: tftest.Update, zones: tftest.Update}))
	}
}

func TestWorkspacesWithTheSameLists(t *testing.T) {
	w := estate(t)
	w.Config(users)
	w.Apply()
	w.Run("workspace", "new", "staging")
	w.Apply()
	tftest.ExpectPhrases(t, w.Migrate(1, "."), `the workspace "default"`, "--workspaces")
	w.Migrate(0, "--workspaces")
	if moves := strings.Count(w.Read("moved.tf"), "moved {"); moves != 3 {
		t.Errorf("moved.tf has %d blocks", moves)
	}
	w.Plan().ExpectOnlyNewAllocators()
	w.Run("workspace", "select", "default")
	w.Plan().ExpectOnlyNewAllocators()
}
