package facts

import (
	"fmt"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// Requirements is where a module says which providers it needs.
type Requirements struct {
	// Terraform is the place among the .tf files, and OpenTofu that among the .tofu files.
	Terraform, OpenTofu Requirement
	// TofuFiles holds the .tofu files by their paths.
	TofuFiles map[string]*source.File
	// Obstacle says why the module can't be given the provider, if it can't.
	Obstacle string
}

// Requirement is a terraform block and its required_providers. Any part may be missing.
type Requirement struct {
	File             *source.File
	Block, Providers *hclsyntax.Block
	// Declared is true if it calls a provider keyed, and Source is that provider's address.
	Declared bool
	Source   string
}

// ReadRequirements finds a module's requirements.
func ReadRequirements(m *source.Module) Requirements {
	var tofu []*source.File
	r := Requirements{Terraform: RequirementIn(m.Files...), TofuFiles: map[string]*source.File{}}
	for _, file := range m.Unsupported {
		switch text := string(file.Content); {
		case strings.Contains(path.Base(file.Path), "override."):
		case path.Ext(file.Path) == ".tofu":
			if parsed, diags := hclsyntax.ParseConfig(file.Content, file.Path, hcl.InitialPos); !diags.HasErrors() {
				body, _ := parsed.Body.(*hclsyntax.Body)
				tofu = append(tofu, &source.File{Path: file.Path, Content: file.Content, Body: body})
				r.TofuFiles[file.Path] = tofu[len(tofu)-1]
			}
		case !strings.Contains(text, "required_providers"):
		case strings.Contains(text, "keyed"):
			r.Terraform.Declared = true
		default:
			r.Obstacle = fmt.Sprintf("%s lists its module's providers, and can't be rewritten. Add keyed there first", file.Path)
		}
	}
	r.OpenTofu = RequirementIn(tofu...)
	for _, found := range []Requirement{r.Terraform, r.OpenTofu} {
		if found.Providers != nil && found.Declared && path.Base(found.Source) != "keyed" {
			r.Obstacle = "its module already gives the name keyed to another provider"
		}
	}
	return r
}

// RequirementIn returns the best place for a requirement among some files.
func RequirementIn(files ...*source.File) (found Requirement) {
	for _, file := range files {
		for _, block := range file.Body.Blocks {
			if block.Type != "terraform" {
				continue
			}
			for _, inner := range block.Body.Blocks {
				if keyed := source.Argument(inner.Body, "keyed"); inner.Type == "required_providers" {
					return Requirement{file, block, inner, keyed != nil, providerSource(keyed)}
				}
			}
			if found.Block == nil && !OnOneLine(block) {
				found = Requirement{File: file, Block: block}
			}
		}
	}
	return found
}

func providerSource(entry hclsyntax.Expression) (address string) {
	if object, ok := entry.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			if key, _ := source.StringLiteral(item.KeyExpr); key == "source" {
				address, _ = source.StringLiteral(item.ValueExpr)
			}
		}
	}
	return address
}

// OnOneLine reports whether a block has the short form, which takes at most one argument.
func OnOneLine(block *hclsyntax.Block) bool {
	for _, argument := range block.Body.Attributes {
		if argument.SrcRange.Start.Line == block.OpenBraceRange.Start.Line {
			return true
		}
	}
	return block.OpenBraceRange.Start.Line == block.CloseBraceRange.Start.Line
}
