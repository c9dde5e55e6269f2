package render

import (
	"fmt"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// providerSource returns the address by which the configuration knows the provider, or else the fallback.
func providerSource(config *source.Config, fallback string) string {
	for _, m := range config.Modules {
		r := facts.ReadRequirements(m)
		for _, known := range []string{r.Terraform.Source, r.OpenTofu.Source} {
			if path.Base(known) == "keyed" {
				return known
			}
		}
	}
	return fallback
}

// requireProvider adds the provider to a module's requirements. No module inherits them.
//
// OpenTofu reads x.tofu in place of x.tf, Terraform never reads it, and each allows a module
// only one required_providers. So each of the two gets the entry in a file that it reads.
func requireProvider(m *source.Module, edits Edits, provider string) {
	r := facts.ReadRequirements(m)
	terraformFile, openTofu := path.Join(m.Dir, "versions.tf"), r.OpenTofu
	if r.Terraform.File != nil {
		terraformFile = r.Terraform.File.Path
	}
	twin := r.TofuFiles[strings.TrimSuffix(terraformFile, ".tf")+".tofu"]
	if twin != nil && openTofu.Providers == nil {
		openTofu = facts.RequirementIn(twin)
		openTofu.File = twin
	}
	if twin != nil || openTofu.Providers != nil {
		addRequirement(m, edits, openTofu, provider)
	}
	if twin != nil || openTofu.Providers == nil {
		addRequirement(m, edits, r.Terraform, provider)
	}
}

func addRequirement(m *source.Module, edits Edits, r facts.Requirement, provider string) {
	// As a block of several lines, the entry is not aligned with its neighbours.
	entry := fmt.Sprintf("    keyed = {\n      source = %s\n    }\n", address.Quote(provider))
	providers := "  required_providers {\n" + entry + "  }\n"
	switch {
	case r.Declared:
	case r.File == nil:
		edits.appendTo(m.File("versions.tf"), "terraform {\n"+providers+"}\n")
	case r.Block == nil:
		edits.add(r.File, r.File.Append("terraform {\n"+providers+"}\n"))
	case r.Providers == nil:
		edits.add(r.File, source.Insert(r.File.LineStart(r.Block.CloseBraceRange.Start), "\n"+providers))
	case facts.OnOneLine(r.Providers):
		inside := hcl.Range{Filename: r.File.Path, Start: r.Providers.OpenBraceRange.End, End: r.Providers.CloseBraceRange.Start}
		existing := strings.TrimSpace(string(inside.SliceBytes(r.File.Content)))
		if existing != "" {
			existing = "    " + existing + "\n"
		}
		edits.add(r.File, source.Replace(inside, "\n"+existing+entry+"  "))
	default:
		edits.add(r.File, source.Insert(r.File.LineStart(r.Providers.CloseBraceRange.Start), entry))
	}
}
