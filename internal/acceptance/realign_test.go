package acceptance_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

func countedZones(t *testing.T) *tftest.Workspace {
	t.Helper()
	w := tftest.New(t, repeated(zones, false))
	w.Set("items", items("a", "b", "c"))
	w.Apply()
	return w
}

func TestRealign(t *testing.T) {
	t.Parallel()
	applied := countedZones(t)
	for name, c := range map[string]struct {
		items string
		want  actions
	}{
		"removal":            {items("a", "c"), inEveryZoneResource(destroy, "[3]")},
		"insertion":          {items("a", "b", "d", "c"), inEveryZoneResource(create, "[2]")},
		"reordering":         {items("c", "a", "b"), nil},
		"removal and append": {items("b", "c", "d"), inEveryZoneResource(destroy, "[3]").And(inEveryZoneResource(create, "[2]"))},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := applied.Fork(t)
			w.Set("items", c.items)
			script := w.Plan().Realign().Stdout
			w.Plan().ExpectFindings().Expect(c.want)
			tftest.ExpectPhrases(t, w.Exec("sh", "-c", script).Stderr, "The state is not the one that was planned")
		})
	}
}

func TestRealignModulesAndSeveralDependants(t *testing.T) {
	t.Parallel()
	w := tftest.New(t, `
variable "names" {}
module "env" {
  source   = "./env"
  for_each = toset(["it's $(touch pwned) \"$${x}\" `+"`touch pwned`"+`\n"])
  names    = var.names
}`)
	w.Write("env/main.tf", `
variable "names" {}
module "host" {
  source = "./host"
  count  = length(var.names)
  name   = var.names[count.index]
  number = count.index
}
resource "terraform_data" "disk" {
  count            = 2 * length(var.names)
  triggers_replace = jsonencode({ resource = "host/${module.host[floor(count.index / 2)].id}/*" })
}`)
	w.Write("env/host/main.tf", `
variable "name" {}
variable "number" {}
resource "terraform_data" "machine" { input = { name = var.name, address = "10.0.0.${var.number}" } }
output "id" { value = terraform_data.machine.id }`)
	w.Run("get")
	w.Set("names", `["a", "b", "c"]`)
	w.Apply()
	w.Set("names", `["a", "c"]`)
	tftest.ExpectPhrases(t, w.Plan().Realign().Stderr, "come from the index", "module.env.module.host.terraform_data.machine: input.address")

	const env = `module.env["it's $(touch pwned) \"$${x}\" ` + "`touch pwned`" + `\n"].`
	w.Step(actions{
		env + "module.host[1].terraform_data.machine": update, env + "module.host[3].terraform_data.machine": destroy,
		env + "terraform_data.disk[6]": destroy, env + "terraform_data.disk[7]": destroy,
	})
	if _, err := os.Stat(filepath.Join(w.Dir.Path, "pwned")); err == nil {
		t.Error("the script ran a key as a command")
	}
}

func TestRealignStopsAndSaysHowToRestore(t *testing.T) {
	t.Parallel()
	w := countedZones(t)
	w.Set("items", items("a", "c"))
	plan := w.Plan()
	script := plan.Command(0, "realign").Stdout

	// A CLI that fails on one of the later moves.
	w.Write("flaky", "#!/bin/sh\ncase \"$*\" in *'mv terraform_data.route[2]'*) exit 1;; esac\nexec '"+w.Dir.CLI.Path+"' \"$@\"\n")
	w.Shell("chmod +x flaky")
	result := w.Exec("sh", "-c", "TF=./flaky\n"+script)
	restore := regexp.MustCompile(`To restore the state, run: (.*)`).FindStringSubmatch(result.Stderr)
	if result.State.Success() || restore == nil {
		t.Fatalf("the script printed:\n%s", result.Output())
	}
	w.Shell(restore[1])
	w.Plan().Expect(plan.Actions)
}

func TestRealignRefusesToGuess(t *testing.T) {
	t.Parallel()
	w := tftest.New(t, `
variable "sizes" {}
resource "terraform_data" "disk" {
  count = length(var.sizes)
  input = var.sizes[count.index]
}`)
	w.Set("sizes", `[10, 20, 30, 30, 40]`)
	w.Apply()
	w.Set("sizes", `[10, 30, 30, 40]`)
	result := w.Plan().Command(2, "realign")
	if tftest.ExpectPhrases(t, result.Stderr, "ambiguous", "terraform_data.disk"); result.Stdout != "" {
		t.Errorf("there is a script:\n%s", result.Stdout)
	}
}
