package csvtable

import (
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

const optionsArgument = "options"

// Options say how to read text that is ambiguous. With the zero value, the header
// and the separator are worked out from the text.
type Options struct {
	// HeaderLine is the line that names the columns, counted from 1.
	HeaderLine int
	Separator  rune
}

// ParseOptions reads the options object of decode_csv, which is wholly known and may be null.
func ParseOptions(v cty.Value) (o Options, err error) {
	if v.IsNull() {
		return o, nil
	}
	var problems problem.List
	problems.Add(value.CheckObject(v, value.Root(optionsArgument), "header_line", "separator"))

	// Terraform turns the number into a string if the options are a map.
	if line := value.Attribute(v, "header_line"); !line.IsNull() {
		text, _ := value.Text(line)
		if o.HeaderLine, err = strconv.Atoi(text); err != nil || o.HeaderLine < 1 {
			problems.Addf(optionsArgument, "options.header_line is not a line number. Give a whole number, counting the first line as 1")
		}
	}
	if separator := value.Attribute(v, "separator"); !separator.IsNull() {
		text, _ := value.Text(separator)
		if characters := []rune(text); len(characters) == 1 && !strings.ContainsAny(text, "\"\r\n\x00\ufffd") {
			o.Separator = characters[0]
		} else {
			problems.Addf(optionsArgument, `options.separator is not a separator. Give one character that is neither a quote nor a line end, such as ";" or "\t"`)
		}
	}
	return o, problems.Err()
}
