package lint_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/lint"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

func TestRules(t *testing.T) {
	const common = `
variable "names" { type = list(string) }
variable "tags" { type = map(string) }
variable "untyped" {}
locals {
  total    = var.on ? length(var.names) : 0
  by_index = { for position, name in var.names : position => name }
  loop     = local.loop
}
resource "x" "optional" { count = var.on ? 1 : 0 }
resource "x" "plain" { count = var.replicas }
# keyed:ignore
# It is in order.
resource "x" "listed" { count = length(var.others) }
`
	for _, test := range []struct{ body, want string }{
		{`count = length(var.names)`, "count_over_list"},
		{`count = "${length(var.names)}"`, "count_over_list"},
		{`count = local.total`, "count_over_list"},
		{`count = min(length(var.names), 3)`, "count_over_list"},
		{`count = var.single ? 1 : length(var.names)`, "count_over_list"},
		{`count = length(x.listed)`, "count_over_list"},
		{`count = var.n; a = var.names[count.index]`, "count_indexes_list"},
		{`count = 3; a = element(var.names, count.index + 1)`, "count_indexes_list"},
		{`count = var.n; a = x.listed[count.index].id`, "count_follows_block"},
		{`for_each = local.by_index`, "for_each_by_index"},
		{`for_each = { for i, item in var.untyped : "${item.name}-${i}" => item }`, "for_each_by_index"},
		{`for_each = toset([for n in range(length(var.names)) : tostring(n)])`, "for_each_by_index"},
		{`for_each = { for key, item in var.untyped : key => item }`, "for_each_by_index"},
		{`for_each = zipmap(range(length(var.names)), var.names)`, "for_each_by_index"},
		{`for_each = var.on ? provider::keyed::key_by(var.names, ".") : {}`, "function_in_for_each"},

		{`count = var.on ? 1 : 0; a = var.names[count.index]`, ""},
		{`count = length(var.names) > 0 ? 1 : 0`, ""},
		{`count = length(var.names) > 0 ? var.n : 0`, ""},
		{`count = min(length(var.names), 1)`, ""},
		{`count = length(x.optional); a = x.optional[count.index].id`, ""},
		{`count = 3; a = "web-${count.index}"`, ""},
		{`count = var.replicas; a = element(x.plain[*].id, count.index)`, ""},
		{`count = local.loop`, ""},
		{`for_each = { for i, name in var.names : name => i }`, ""},
		{`for_each = { for i, name in var.names : var.untyped[i] => name }`, ""},
		{`for_each = { for i, text in var.tags : i => text }`, ""},
		{`for_each = toset([for n in range(3) : "web-${n}"])`, ""},
	} {
		t.Run(test.body, func(t *testing.T) {
			block := "resource \"x\" \"tested\" {\n" + strings.ReplaceAll(test.body, "; ", "\n") + "\n}\n"
			root, err := source.NewReader(fstest.MapFS{"common.tf": {Data: []byte(common)}, "main.tf": {Data: []byte(block)}}).Read(".")
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, finding := range lint.Check(position.Analyze(root)) {
				got = append(got, finding.Rule)
			}
			if diff := cmp.Diff(test.want, strings.Join(got, " ")); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
