package lint

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

var functionInForEach = Rule{"function_in_for_each", "A provider function is written directly in a resource's for_each.", func(s *subject) (v *verdict) {
	forEach := source.Argument(s.Source.Body, "for_each")
	if forEach == nil || s.Source.Type == "module" || s.Installed {
		return nil
	}
	source.Walk(forEach, func(node hclsyntax.Node, _ []hclsyntax.Node) bool {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && v == nil && strings.HasPrefix(call.Name, "provider::") {
			v = &verdict{message: fmt.Sprintf("Its for_each calls %s, which then runs once for every instance. Move the call to a local.", call.Name)}
		}
		return v == nil
	})
	return v
}}
