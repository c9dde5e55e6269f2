package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/csvtable"
)

var decodeCSVFunction = functionDefinition{
	summary: "Read CSV as spreadsheets save it",
	description: "Returns a list of objects of strings, like `csvdecode`, but also reads other separators, a byte-order mark, spaces around cells, " +
		"blank rows and a title above the header. Where the text could be read in two ways, it fails, and names the line and the option that settles it. " +
		`The guide "Reading spreadsheets" has more.`,
	parameters: []function.Parameter{stringParameter("text", "The CSV, such as `file()` returns.")},
	options: dynamicParameter("options", "An optional object with two optional attributes. `header_line` is the line that names the columns, counted from 1, "+
		"and `separator` is the character between cells."),
	returns: function.DynamicReturn{},
	run: func(_ context.Context, args []cty.Value) (cty.Value, error) {
		if !args[1].IsWhollyKnown() {
			return cty.DynamicVal, nil
		}
		options, err := csvtable.ParseOptions(args[1])
		if err != nil {
			return cty.NilVal, err
		}
		table, err := csvtable.Decode(args[0].AsString(), options)
		if err != nil {
			return cty.NilVal, err
		}
		return table.Value(), nil
	},
}
