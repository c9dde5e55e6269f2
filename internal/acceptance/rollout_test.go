package acceptance_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

const (
	rollout = "keyed_rollout.image"
	lookup  = "terraform_data.lookup"
	server  = "terraform_data.server"
)

// waves takes its latest from a resource, so a new image is unknown until apply.
const waves = `
variable "keys" { default = ["canary", "web", "batch"] }
variable "image" { default = "ami-1" }
variable "release" { default = "r1" }
variable "promoted" { default = null }
variable "renames" { default = null }
variable "initial" { default = null }
resource "terraform_data" "lookup" { input = var.image }
resource "keyed_rollout" "image" {
  keys     = var.keys
  latest   = terraform_data.lookup.output
  release  = var.release
  promoted = var.promoted
  renames  = var.renames
  initial  = var.initial
}
locals { images = keyed_rollout.image.result }
resource "terraform_data" "server" {
  for_each = toset(var.keys)
  input    = local.images[each.key]
}
output "images" { value = local.images }
output "behind" { value = keyed_rollout.image.behind }`

func rolls(keys ...string) actions {
	return each(update, server, keys...).And(actions{rollout: update})
}

// inFirstWave returns a fleet on ami-1 whose canary runs ami-2, as release r2.
func inFirstWave(t *testing.T) *tftest.Workspace {
	t.Helper()
	w := tftest.New(t, waves)
	w.Apply()
	w.Set("image", `"ami-2"`)
	w.Set("release", `"r2"`)
	w.Set("promoted", `["canary"]`)
	w.Plan().Expect(rolls("canary").And(actions{lookup: update})).
		ExpectAfter(rollout, "result", `{"batch":"ami-1","canary":"?","web":"ami-1"}`).Settle()
	return w
}

func TestRollout(t *testing.T) {
	t.Parallel()
	w := inFirstWave(t)
	w.Dir.Env = append(w.Dir.Env, "TF_LOG_PROVIDER=debug", "TF_LOG_PATH=provider.log")

	t.Log("a newer image alone, unknown and then known, beside a stock server")
	w.Write("stock.tf", `resource "terraform_data" "stock" { input = terraform_data.lookup.output }`)
	w.Apply()
	w.Set("image", `"ami-3"`)
	w.Step(actions{lookup: update, "terraform_data.stock": update})
	w.Write("stock.tf", "")
	w.Apply()

	t.Log("the next wave gets the canary's image, while latest is unknown")
	w.Set("image", `"ami-4"`)
	w.Set("promoted", `["canary", "web"]`)
	w.Step(rolls("web").And(actions{lookup: update}))
	w.ExpectOutput("images", `{"batch":"ami-1","canary":"ami-2","web":"ami-2"}`)
	log := w.Read("provider.log")
	if tftest.ExpectPhrases(t, log, "Decided a release", "key=batch", "release=r1"); strings.Contains(log, "ami-") {
		t.Errorf("a value is in the log:\n%s", log)
	}

	t.Log("a new key, and a renamed one")
	w.Set("keys", `["canary", "front", "batch", "db"]`)
	w.Set("promoted", `["canary", "front"]`)
	w.Set("renames", `{ web = "front" }`)
	w.Write("moved.tf", tftest.Moved(server+`["web"]`, server+`["front"]`))
	w.Step(rolls().And(each(create, server, "db")))
	w.ExpectOutput("behind", `["batch","db"]`)

	t.Log("a third release, then each edit reverted")
	w.Set("release", `"r3"`)
	w.Set("promoted", "null")
	w.Step(rolls("canary", "front", "batch", "db"))
	w.Set("release", `"r2"`)
	w.Set("promoted", `["canary", "front"]`)
	plan := w.Plan().Expect(rolls("canary", "front", "batch", "db"))
	tftest.ExpectPhrases(t, plan.Warnings, `"batch" and "db"`, "not promoted")
	plan.Apply()
	w.ExpectOutput("images", `{"batch":"ami-1","canary":"ami-2","db":"ami-1","front":"ami-2"}`)
	w.Set("promoted", `["canary"]`)
	w.Plan().Expect(rolls("front")).Apply()
	w.Set("release", `"r1"`)
	w.Set("promoted", "null")
	w.Step(rolls("canary"))
	w.ExpectOutput("images", `{"batch":"ami-1","canary":"ami-1","db":"ami-1","front":"ami-1"}`)
}

// An empty plan does not read a stored history, but a rollback does.
func TestStoredRolloutRollsBack(t *testing.T) {
	t.Parallel()
	w := stored(t, "testdata/v1/guard-and-rollout")
	w.Edit(`promoted = ["canary", "web"]`, "promoted = []")
	w.Plan().Expect(actions{rollout: update}).ExpectAfter(rollout, "result", `{"batch":"ami-0","canary":"ami-2","db":"ami-1","web":"ami-1"}`)
}

func TestAdoptedRollout(t *testing.T) {
	t.Parallel()
	w := tftest.New(t, waves)
	w.Set("keys", `["canary", "web"]`)
	w.Set("promoted", `[]`)

	t.Log("initial leaves a key out, and names it one apply late")
	w.Set("initial", `{ canary = "ami-0" }`)
	plan := w.Plan()
	tftest.ExpectPhrases(t, plan.Warnings, `gives the release "r1" to "web"`, "add it to initial before you apply")
	plan.Apply()
	w.Set("initial", `{ canary = "ami-0", web = "ami-0" }`)
	tftest.ExpectPhrases(t, w.Plan().Expect(rolls()).Warnings, `The entry in initial for "web" has no effect`, "apply with -target")

	t.Log("the warning's remedy destroys nothing")
	w.Set("keys", `["canary"]`)
	w.Set("initial", `{ canary = "ami-0" }`)
	w.Plan("-target", rollout).Expect(rolls()).Apply()
	w.Set("keys", `["canary", "web"]`)
	w.Set("initial", `{ canary = "ami-0", web = "ami-0" }`)
	w.Step(rolls("web"))

	t.Log("a new key stays off the canary's release")
	w.Set("image", `"ami-2"`)
	w.Set("release", `"r2"`)
	w.Set("promoted", `["canary"]`)
	w.Apply()
	w.Set("keys", `["canary", "web", "db"]`)
	w.Step(rolls().And(each(create, server, "db")))
	w.ExpectOutput("images", `{"canary":"ami-2","db":"ami-0","web":"ami-0"}`)
}

func TestRolloutWithLateArguments(t *testing.T) {
	t.Parallel()
	w := tftest.New(t, `
resource "terraform_data" "late" {
  input = { release = "r1", promoted = ["a"], initial = { b = "old" } }
}
resource "keyed_rollout" "image" {
  keys     = ["a", "b"]
  latest   = "new"
  release  = terraform_data.late.output.release
  promoted = terraform_data.late.output.promoted
  initial  = terraform_data.late.output.initial
}
output "images" { value = keyed_rollout.image.result }`)
	w.Plan().ExpectAfter(rollout, "result", `{"a":"?","b":"?"}`).Settle()

	t.Log("a key is adopted later, with a value that is unknown until apply")
	w.Edit(`["a", "b"]`, `["a", "b", "c"]`)
	w.Edit("terraform_data.late.output.initial", "{ c = terraform_data.running.output }")
	w.Write("running.tf", `resource "terraform_data" "running" { input = "older" }`)
	w.Plan().ExpectAfter(rollout, "result", `{"a":"new","b":"old","c":"?"}`).Settle()
	w.ExpectOutput("images", `{"a":"new","b":"old","c":"older"}`)

	w.Edit(`release = "r1"`, `release = "r2"`)
	expectRefusal(t, w, "apply -auto-approve", "release is not known until apply", "promoted is not known until apply")
}

func TestRolloutRefusesBadInput(t *testing.T) {
	t.Parallel()
	config := func(arguments string) string {
		return "resource \"keyed_rollout\" \"x\" {\n" + strings.ReplaceAll(arguments, "; ", "\n") + "\n}"
	}
	const sound = `keys = ["web"]; latest = "ami-1"; release = "r1"`
	w := tftest.New(t, config(sound))
	w.Apply()
	for arguments, phrases := range map[string][]string{
		`keys = ["web", "web", null]; latest = ""; release = " "; promoted = ["web", "web"]; initial = { web = null }`: {
			`Duplicate key "web"`, "keys[2] is null", "latest is blank", "release is blank", "promoted[0] and promoted[1]", `initial["web"] is null`,
		},
		`keys = ["web"]; latest = null; release = "r2"`:          {"latest"},
		sound + `; promoted = ["wbe"]; initial = { db = "x" }`:   {`promoted names "wbe", which is not one of the keys (did you mean "web"?)`, `initial names "db"`},
		sound + `; initial = { web = "x" }`:                      {"set promoted = []"},
		`keys = [timestamp()]; latest = "ami-1"; release = "r1"`: {"keys is not known until apply"},
	} {
		w.Config(config(arguments))
		expectRefusal(t, w, "apply -auto-approve", phrases...)
	}
}

func TestRolloutImportAndDamage(t *testing.T) {
	t.Parallel()
	w := inFirstWave(t)
	w.Write("id.tf", `output "id" { value = jsonencode(keyed_rollout.image) }`)
	w.Set("image", `"ami-3"`)
	w.Apply()
	id := w.Run("output", "-raw", "id")
	w.Write("id.tf", "")

	for pattern, replacement := range map[string]string{`"current": ?"r2"`: `"current": null`, `"r2": ?"r1"`: `"r2": "r0"`} {
		expectRefusal(t, withStateEdited(t, w, pattern, replacement), "plan", "damaged", "import")
	}

	w.Run("state", "rm", rollout)
	w.Fails("import -no-color "+rollout+` {"result":{"web":"ami-1"}}`, `"history"`)
	w.Fork(t).Run("import", rollout, `{"result": {"web": "a"}, "releases": {"r": "a"}, "behind": [], "history": {"order": ["r"], "current": "r", "fallbacks": {"0": {}}}}`)
	w.Run("import", rollout, id)
	w.Step(rolls())

	t.Log("the import kept the history")
	w.Set("promoted", `["web"]`)
	w.Step(rolls("canary", "web"))
	w.ExpectOutput("images", `{"batch":"ami-1","canary":"ami-1","web":"ami-2"}`)
}
