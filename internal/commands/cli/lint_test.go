package cli_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/cli"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

const lintedFile = `
variable "zones_%[1]d" { type = list(string) }
locals { zone_count_%[1]d = var.enabled ? length(var.zones_%[1]d) : 0 }

resource "aws_subnet" "private_%[1]d" {
  count             = local.zone_count_%[1]d
  availability_zone = element(var.zones_%[1]d, count.index)
  cidr_block        = cidrsubnet(var.range, 8, count.index)
  tags              = merge(var.tags, { Name = "private-${count.index}" })
}

resource "aws_route_table_association" "private_%[1]d" {
  count     = length(aws_subnet.private_%[1]d)
  subnet_id = aws_subnet.private_%[1]d[count.index].id
}

resource "aws_eip" "nat_%[1]d" {
  for_each = { for i, zone in var.zones_%[1]d : i => zone }
}
`

// BenchmarkLint compares lint on 1,000 files, in which every block is a finding, with
// only reading and parsing them.
func BenchmarkLint(b *testing.B) {
	dir := b.TempDir()
	paths := make([]string, 1000)
	for i := range paths {
		paths[i] = filepath.Join(dir, fmt.Sprintf("network_%d.tf", i))
		tftest.Check(b, os.WriteFile(paths[i], fmt.Appendf(nil, lintedFile, i), 0o600))
	}
	testkit.Compare(b, func() error {
		for _, path := range paths {
			content, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			if _, diags := hclsyntax.ParseConfig(content, path, hcl.InitialPos); diags.HasErrors() {
				return diags
			}
		}
		return nil
	}, func() error {
		if exit := cli.Run(b.Context(), "", []string{"lint", dir}, nil, io.Discard, io.Discard); exit != 2 {
			return fmt.Errorf("lint exited with %d", exit)
		}
		return nil
	})
}
