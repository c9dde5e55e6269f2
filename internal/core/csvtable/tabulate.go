package csvtable

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// tabulate checks rows against their header. It drops the columns that have
// neither a name nor a value, as a trailing separator makes.
func tabulate(header record, rows []record) (Table, error) {
	if len(rows) > value.MaxEntries {
		return Table{}, errTooLong
	}
	var table Table
	var problems problem.List
	var columns []int
	seen := map[string]int{}
	for column, name := range header.cells {
		if name == "" {
			continue
		}
		name = cty.NormalizeString(name)
		if other, taken := seen[name]; taken {
			problems.Addf(argument, "line %d: columns %d and %d have the duplicate name %q. Rename one", header.line, other+1, column+1, name)
		} else if strings.TrimSpace(name) == "" {
			problems.Addf(argument, "line %d: the name of column %d is blank. Name it", header.line, column+1)
		}
		seen[name] = column
		columns, table.Columns = append(columns, column), append(table.Columns, name)
	}

	// Rows may all end in more separators than the header. If only some do, an
	// unquoted separator may have pushed their cells to the right.
	width := columns[len(columns)-1] + 1
	uniform := !slices.ContainsFunc(rows, func(r record) bool { return len(r.cells) != len(rows[0].cells) })
	reported := map[int]bool{}
	for _, row := range rows {
		cells := make([]string, len(columns))
		for i, column := range columns {
			cells[i] = row.cell(column)
		}
		switch n, unnamed := len(row.cells), unnamedColumn(header, row); {
		case n < width || (n > len(header.cells) && (unnamed >= 0 || !uniform)):
			problems.Addf(argument, "line %d has %s, but the header on line %d has %d. Give every row a cell for each column, and quote cells that hold the separator",
				row.line, problem.Count(n, "cell"), header.line, width)
		case unnamed >= 0 && !reported[unnamed]:
			reported[unnamed] = true
			problems.Addf(argument, "line %d: column %d has no name, but line %d has a value in it. Name the column", header.line, unnamed+1, row.line)
		case len(columns) > 1 && slices.Equal(cells, table.Columns):
			problems.Addf(argument, "line %d repeats the header. Delete it", row.line)
		}
		table.Rows = append(table.Rows, cells)
	}
	return table, problems.Err()
}
