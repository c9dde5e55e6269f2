package address

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Quote returns text as an HCL string in which nothing is interpolated.
func Quote(text string) string {
	return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes())
}

// Format spells an address as a configuration writes it.
func Format(steps hcl.Traversal) string {
	return string(hclwrite.TokensForTraversal(steps).Bytes())
}

// MovedBlock spells a moved block, with a line break at its end.
func MovedBlock(from, to hcl.Traversal) string {
	return fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}\n", Format(from), Format(to))
}
