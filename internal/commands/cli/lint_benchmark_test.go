package cli_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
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

// writeFiles writes n files, in which every block is a finding, and returns their folder.
func writeFiles(b *testing.B, n int) string {
	dir := b.TempDir()
	for i := range n {
		tftest.Check(b, os.WriteFile(filepath.Join(dir, fmt.Sprintf("network_%d.tf", i)), fmt.Appendf(nil, lintedFile, i), 0o600))
	}
	return dir
}

// writeChain writes n locals that carry a position to a resource, and returns their
// folder. The link defines each from the one before, whose number is its argument.
func writeChain(b *testing.B, n int, link string) string {
	config := []byte("locals {\n  l0 = index(var.names, \"web\")\n")
	for i := range n {
		config = fmt.Appendf(fmt.Appendf(config, "  l%d = ", i+1), link+"\n", i)
	}
	dir := b.TempDir()
	tftest.Check(b, os.WriteFile(filepath.Join(dir, "main.tf"), fmt.Appendf(config, "}\nresource \"x\" \"y\" { a = local.l%d }\n", n), 0o600))
	return dir
}

func linting(b *testing.B, dir string) func() error {
	return func() error {
		if exit := cli.Run(b.Context(), "", []string{"lint", dir}, nil, io.Discard, io.Discard); exit != 2 {
			return fmt.Errorf("lint exited with %d", exit)
		}
		return nil
	}
}

// BenchmarkLint compares lint on 1,000 files with only reading and parsing them.
func BenchmarkLint(b *testing.B) {
	dir := writeFiles(b, 1000)
	paths, err := filepath.Glob(filepath.Join(dir, "*.tf"))
	tftest.Check(b, err)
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
	}, linting(b, dir))
}

// BenchmarkLintGrowth compares 10,000 of something with 1,000, so linear growth gives 10.
// The collector is off, for the reason that [testkit.Growth] gives.
func BenchmarkLintGrowth(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	for name, write := range map[string]func(n int) string{
		"files":          func(n int) string { return writeFiles(b, n) },
		"chain":          func(n int) string { return writeChain(b, n, "local.l%d + 1") },
		"doubling_chain": func(n int) string { return writeChain(b, n, "{ a = local.l%[1]d, b = [local.l%[1]d] }") },
	} {
		b.Run(name, func(b *testing.B) { testkit.Compare(b, linting(b, write(1000)), linting(b, write(10_000))) })
	}
}
