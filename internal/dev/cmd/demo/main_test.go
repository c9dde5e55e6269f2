package main

import (
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

func TestDemo(t *testing.T) {
	tftest.Needs(t, toolchain.WriteOnly)
	var out strings.Builder
	tftest.Check(t, demo(t.Context(), &out, t.TempDir()))
	tftest.ExpectPhrases(t, out.String(),
		"Plan: 1 to add, 0 to change, 2 to destroy. | Plan: 0 to add, 0 to change, 1 to destroy.",
		"# terraform_data.disk[2] will be destroyed", `| "data" has the id`,
		"Plan: 0 to add, 1 to change, 1 to destroy. | The plan fails, and nothing is destroyed.",
		"Plan: 0 to add, 2 to change, 0 to destroy. | Plan: 0 to add, 1 to change, 0 to destroy.",
		"Plan: 0 to add, 3 to change, 0 to destroy. | Plan: 0 to add, 2 to change, 0 to destroy.",
		`| # terraform_data.group["canary"] will be updated`)
}
