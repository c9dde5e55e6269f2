package acceptance_test

import (
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

// TestProviderServesOverTLS starts the provider as users do. Most other tests do without TLS, to save time.
func TestProviderServesOverTLS(t *testing.T) {
	t.Parallel()
	w := tftest.New(t, `resource "keyed_slots" "x" { keys = ["a"] }`)
	w.UseTLS()
	w.Dir.Env = append(w.Dir.Env, "TF_LOG=info", "TF_LOG_PATH=cli.log")
	w.Step(actions{"keyed_slots.x": create})
	tftest.ExpectPhrases(t, w.Read("cli.log"), "configuring server automatic mTLS")
}
