//go:build integration

package aws_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

const countedUsers = `variable "names" { type = list(string) }

resource "terraform_data" "user" {
  count            = length(var.names)
  triggers_replace = "${var.names[count.index]}:${1000 + count.index}"
}

output "names" { value = var.names }
`

// teams gives each state a list of its own. All start with the item that is dropped later.
var teams = map[string]string{"a": `["gone", "ada"]`, "b": `["gone", "grace", "ada"]`, "c": `["gone", "edsger", "ada", "grace"]`}

func TestMigrateRootsOnSeveralBackends(t *testing.T) {
	t.Parallel()
	w := tftest.Empty(t)
	w.UseMirror()
	backend, writes := stateBucket(t, w)
	w.Write("users/main.tf", countedUsers)
	w.Write("b/backend.tf", "terraform {\nbackend \"s3\" {"+backend+"}\n}\n")
	for name, team := range teams {
		w.In(name).Config("module \"team\" {\n  source = \"../users\"\n  names  = " + team + "\n}\n")
		w.In(name).Run("init")
		w.In(name).Apply()
	}
	written := writes.Load()
	if w.Migrate(0, "a", "b", "c"); writes.Load() != written {
		t.Error("it wrote to the bucket")
	}
	const slots = "module.team.keyed_slots.name"
	for name := range teams {
		root := w.In(name)
		root.Plan().Expect(tftest.Actions{slots: tftest.Create}).Apply()
		root.Edit(`"gone", `, "")
		root.Step(tftest.Each(tftest.Delete, "module.team.terraform_data.user", "gone").And(tftest.Actions{slots: tftest.Update}))
	}
}

func TestMigrateTerragruntUnits(t *testing.T) {
	t.Parallel()
	terragrunt, err := toolchain.Program(t.Context(), "terragrunt")
	tftest.Check(t, err)
	w := tftest.Empty(t)
	w.UseMirror()
	w.Dir.Env = append(w.Dir.Env, "TG_TF_PATH="+w.Dir.CLI.Path, "TG_NON_INTERACTIVE=true", "TG_NO_COLOR=true", "TG_TF_FORWARD_STDOUT=true")
	w.Write("modules/users/main.tf", countedUsers)
	// A unit's own moved.tf would hide this one.
	w.Write("modules/users/moved.tf", tftest.Moved("terraform_data.member", "terraform_data.user"))
	w.Write("live/root.hcl", `remote_state {
  backend  = "local"
  config   = { path = "${get_terragrunt_dir()}/terraform.tfstate" }
  generate = { path = "backend.tf", if_exists = "overwrite" }
}`)
	write := func(name, names string) {
		text := "include { path = find_in_parent_folders(\"root.hcl\") }\nterraform { source = \"../../modules//users\" }\n"
		if name == "c" {
			text += "dependency \"a\" { config_path = \"../a\" }\n"
			names = strings.Replace(names, `"ada"`, "reverse(dependency.a.outputs.names)[0]", 1)
		}
		w.Write("live/"+name+"/terragrunt.hcl", text+"inputs = { names = "+names+" }\n")
	}
	run := func(name string, args ...string) string {
		result := w.In("live/"+name).Exec(terragrunt, append(args, "-no-color")...)
		if !result.State.Success() {
			t.Fatalf("terragrunt %v failed in %s:\n%s", args, name, result.Output())
		}
		return result.Stdout
	}
	units := []string{"a", "b", "c"}
	for _, name := range units {
		write(name, teams[name])
		run(name, "apply", "-auto-approve")
	}

	const cache = ".terragrunt-cache"
	before := w.Snapshot(cache)
	tftest.ExpectPhrases(t, w.In("live/a").Migrate(1), "pass --cli terragrunt")
	tftest.ExpectPhrases(t, w.In("live/a").Migrate(1, "--cli", terragrunt), "modules/users/main.tf, which is outside this folder", "name every root")
	w.ExpectSnapshot(before, cache)

	tftest.ExpectPhrases(t, w.In("live").Migrate(0, "--cli", terragrunt, "a", "b", "c"), "a/moved_unit.tf", "c 4 proved, and the next edit tried on 1 of 1 list")
	if strings.Contains(fmt.Sprint(w.Snapshot()), "keyed_rehearsal") {
		t.Error("a temporary file is left")
	}
	for _, name := range units {
		tftest.ExpectPhrases(t, run(name, "apply", "-auto-approve"), `user[0] has moved to terraform_data.user["gone"]`, "keyed_slots.name will be created", "1 to add, 0 to change, 0 to destroy")
		write(name, strings.Replace(teams[name], `"gone", `, "", 1))
		tftest.ExpectPhrases(t, run(name, "plan"), `user["gone"] will be destroyed`, "keyed_slots.name will be updated", "0 to add, 1 to change, 1 to destroy")
	}
}
