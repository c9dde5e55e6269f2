package main

import (
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

func TestInitFindsTheInstalledProvider(t *testing.T) {
	w := tftest.Example(t, "data-sources/keyed_map")
	home := t.TempDir()
	tftest.Check(t, install(t.Context(), home+"/.terraform.d/plugins", "0.1.0"))

	// With no CLI configuration, as a new user has.
	w.Dir.Env = append(w.Dir.Env, "HOME="+home, "TF_CLI_CONFIG_FILE=")
	tftest.ExpectPhrases(t, w.Run("init", "-no-color"), "keyed v0.1.0")
	w.Step(tftest.Each(tftest.Create, "terraform_data.group", "web", "db"))
}
