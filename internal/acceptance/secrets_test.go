package acceptance_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

const secret = "planted-s3cret"

func expectNoSecret(t *testing.T, text string) {
	t.Helper()
	if strings.Contains(text, secret) {
		t.Fatalf("the secret is in:\n%s", text)
	}
}

func withSecret(t *testing.T, config string) *tftest.Workspace {
	t.Helper()
	w := tftest.New(t, config)
	w.Write("secret.tf", `variable "secret" { sensitive = true }`)
	w.Set("secret", `"`+secret+`"`)
	return w
}

func TestSecretsStayOutOfPlansLogsAndState(t *testing.T) {
	t.Parallel()
	forEachItemsArgument(t, func(t *testing.T, argument string) {
		w := withSecret(t, `
resource "keyed_pins" "p" {
  `+argument+` = { web = { version = 1, content = { password = var.secret } } }
}
output "pins" { value = keyed_pins.p.pins }`)
		w.Dir.Env = append(w.Dir.Env, "TF_LOG_PROVIDER=debug", "TF_LOG_PATH=provider.log")
		plan := w.Plan().Expect(actions{pins: create})
		expectNoSecret(t, plan.Text())
		plan.Settle()

		log := w.Read("provider.log")
		tftest.ExpectPhrases(t, log, "Decided a pin", "key=web", `reason="no previous pin"`, `reason="content unchanged"`)
		expectNoSecret(t, log)
		if stored := strings.Contains(w.Read("terraform.tfstate"), secret); stored != (argument == "items") {
			t.Errorf("with %s, the secret is in state: %t", argument, stored)
		}

		w.Set("secret", `"`+secret+`-2"`)
		plan = w.Plan().Expect(actions{pins: update})
		expectNoSecret(t, plan.Text())
		plan.Settle()
	})
}

func TestDataSourcesCopyNoSecret(t *testing.T) {
	t.Parallel()
	w := withSecret(t, `
data "keyed_map" "m" {
  items      = [{ name = "a", size = 1, password = var.secret }]
  key        = "name"
  attributes = ["size"]
}
data "keyed_fingerprints" "f" { items = { a = var.secret } }
data "keyed_pins" "p" { items = { a = { version = 1, content = var.secret } } }
output "computed" {
  value = [data.keyed_map.m.result, data.keyed_fingerprints.f.result, data.keyed_pins.p.pins]
}`)
	text := w.Plan().Text()
	tftest.ExpectPhrases(t, text, "size = 1")
	expectNoSecret(t, text)
}

func TestSecretsStayOutOfErrors(t *testing.T) {
	t.Parallel()
	w := withSecret(t, `
data "keyed_map" "duplicate" {
  items = [{ name = "a", password = var.secret }, { name = "a", password = var.secret }]
  key   = "name"
}
data "keyed_map" "misspelt" {
  items = [{ name = var.secret }, var.secret]
  key   = "nmae"
}
resource "keyed_pins" "p" {
  items = { a = var.secret, b = { version = [var.secret], content = 1 } }
}`)
	// Validation sees variables as unknown, so errors come in two rounds.
	expectNoSecret(t, w.Fails("validate", `Duplicate key "a"`, `no attribute "nmae"`, `items["b"].version is a list`))
	w.Config(`
data "keyed_map" "m" {
  items = [var.secret]
  key   = "name"
}
data "keyed_pins" "damaged" {
  items    = { a = { version = 1, content = var.secret } }
  previous = { a = { version = 1, fingerprint = var.secret } }
}
resource "keyed_pins" "p" { items = { a = var.secret } }`)
	phrases := []string{"items[0] is a string", "not 64 lowercase hex digits", `items["a"] is a string`}
	if tftest.CLI(t).Has(toolchain.Functions) {
		w.Write("functions.tf", `locals { x = provider::keyed::key_by([var.secret], "{a}") }`)
		phrases = append(phrases, `no attribute "a"`)
	}
	expectNoSecret(t, w.Fails("plan", phrases...))
}
