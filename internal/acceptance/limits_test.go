package acceptance_test

import (
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

// These tests show limits that the guides state.

func TestResultIsUnknownToImportAndRefreshUntilApplied(t *testing.T) {
	t.Parallel()
	const slots, host = "keyed_slots.hosts", "terraform_data.host"
	w := tftest.New(t, `resource "terraform_data" "other" {}`)
	w.Apply()
	w.Write("hosts.tf", `
resource "keyed_slots" "hosts" { keys = ["dns"] }
resource "terraform_data" "host" { for_each = keyed_slots.hosts.result }`)
	w.Fails("plan -refresh-only", "Invalid for_each argument")
	imported := w.Exec(w.Dir.CLI.Path, "import", "-no-color", host+`["dns"]`, "id-of-dns")
	tftest.ExpectPhrases(t, imported.Stderr, "Invalid for_each argument")

	w.Plan("-target", slots).Expect(actions{slots: create}).Apply()
	w.Run("plan", "-refresh-only")
	w.Run("import", host+`["dns"]`, "id-of-dns")
	w.ExpectEmptyPlan()
}

func TestBehindSaysWhatIsAssigned(t *testing.T) {
	t.Parallel()
	w := inFirstWave(t)
	w.Set("promoted", "null")
	w.Apply("-target", rollout)
	w.ExpectOutput("behind", "[]")
	w.Plan().Expect(each(update, server, "web", "batch"))
}

func TestPinFollowsATemplateThatIsReplacedOnEveryEdit(t *testing.T) {
	t.Parallel()
	w := tftest.New(t, `
resource "terraform_data" "template" { triggers_replace = { image = "ami-1", description = "first" } }
resource "keyed_pins" "p" {
  items = { web = { version = terraform_data.template.id, id = terraform_data.template.id, content = "ami-1" } }
}
resource "terraform_data" "group" { input = keyed_pins.p.versions["web"] }`)
	w.Apply()
	w.Edit(`"first"`, `"second"`)
	w.Plan().Expect(actions{template: replace, pins: update, group: update})
}
