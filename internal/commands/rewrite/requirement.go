package rewrite

import (
	"fmt"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// requirements is where a module says which providers it needs. Any part may be missing.
type requirements struct {
	file                 *source.File
	terraform, providers *hclsyntax.Block
}

func (m *module) requirements() (found requirements) {
	for _, file := range m.Files {
		for _, block := range file.Body.Blocks {
			if block.Type != "terraform" {
				continue
			}
			for _, inner := range block.Body.Blocks {
				if inner.Type == "required_providers" {
					return requirements{file, block, inner}
				}
			}
			if found.terraform == nil && !onOneLine(block) {
				found = requirements{file, block, nil}
			}
		}
	}
	return found
}

// keyedSource returns the source of the provider that the module calls keyed, if there is one.
func (m *module) keyedSource() (providerSource string, declared bool) {
	providers := m.requirements().providers
	if providers == nil || providers.Body.Attributes["keyed"] == nil {
		return "", false
	}
	pairs, _ := hcl.ExprMap(source.Argument(providers.Body, "keyed"))
	for _, pair := range pairs {
		if value, ok := pair.Value.(hclsyntax.Expression); ok && hcl.ExprAsKeyword(pair.Key) == "source" {
			providerSource, _ = source.StringLiteral(value)
		}
	}
	return providerSource, true
}

// providerSource returns the address by which the configuration knows the provider.
func (mg *Migration) providerSource() string {
	for _, m := range mg.modules {
		if providerSource, _ := m.keyedSource(); path.Base(providerSource) == "keyed" {
			return providerSource
		}
	}
	return mg.options.ProviderSource
}

// requirementObstacle says why the module can't be given the provider, if it can't.
func (m *module) requirementObstacle() string {
	providerSource, declared := m.keyedSource()
	file := m.UnsupportedFileWith("required_providers")
	switch {
	case declared && path.Base(providerSource) != "keyed":
		return "its module already gives the name keyed to another provider"
	case m.requirements().providers == nil && file != "" && !strings.Contains(path.Base(file), "override.") && m.UnsupportedFileWith("keyed") == "":
		return fmt.Sprintf("%s lists its module's providers, and can't be rewritten. Add keyed there first", file)
	}
	return ""
}

// requireProvider adds the provider to the module's requirements. No module inherits them.
func (m *module) requireProvider(edits fileEdits, providerSource string) {
	if _, declared := m.keyedSource(); declared || m.UnsupportedFileWith("required_providers.keyed") != "" {
		return
	}
	// As a block of several lines, the entry is not aligned with its neighbours.
	entry := fmt.Sprintf("    keyed = {\n      source = %s\n    }\n", address.Quote(providerSource))
	providers := "  required_providers {\n" + entry + "  }\n"
	switch r := m.requirements(); {
	case r.terraform == nil:
		edits.appendTo(m.Module, "versions.tf", "terraform {\n"+providers+"}\n")
	case r.providers == nil:
		edits.add(r.file, source.Insert(r.file.LineStart(r.terraform.CloseBraceRange.Start), "\n"+providers))
	case onOneLine(r.providers):
		inside := hcl.Range{Filename: r.file.Path, Start: r.providers.OpenBraceRange.End, End: r.providers.CloseBraceRange.Start}
		existing := strings.TrimSpace(m.Text(inside))
		if existing != "" {
			existing = "    " + existing + "\n"
		}
		edits.add(r.file, source.Replace(inside, "\n"+existing+entry+"  "))
	default:
		edits.add(r.file, source.Insert(r.file.LineStart(r.providers.CloseBraceRange.Start), entry))
	}
}

// onOneLine reports whether a block has the short form, which takes at most one argument.
func onOneLine(block *hclsyntax.Block) bool {
	for _, argument := range block.Body.Attributes {
		if argument.SrcRange.Start.Line == block.OpenBraceRange.Start.Line {
			return true
		}
	}
	return block.OpenBraceRange.Start.Line == block.CloseBraceRange.Start.Line
}
