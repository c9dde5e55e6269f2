package csvtable_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/csvtable"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

var (
	columnNames = []string{"name", "Host Name", "size", "zone", "command", "flavour", "Cost Centre", "cpus", "ipv4", "Rechner", "#", "2024"}
	// columnValues holds one pool for each kind of column.
	columnValues = [][]string{
		{"web", "db", "cache", "bastion"},
		{"web-1", "web-2", "db-1", "bastion"},
		{"small", "m5", "t3.large", "c6g.xlarge", ""},
		{"1", "007", "20", "4096", ""},
		{"10.0.0.1", "10.0.1.0/24", "2026-01-31"},
		{"cd app", "sleep 1", "sleep 2", "make all", `27" screen`},
	}
	titles = []string{"Inventory", "Server list", "Exported on 1 May", "# do not edit", "# hosts, do not edit", "Hosts by region"}
)

// file is a table, and the way in which it was written down.
type file struct {
	table     csvtable.Table
	separator string
	titles    []string
	// padded titles have separators up to the table's width, as spreadsheets write them.
	padded, gapAboveHeader, gapBelowHeader bool
	// header is the column names, of which some may have been lost.
	header []string
}

func drawFile(t *rapid.T) file {
	f := file{
		separator: rapid.SampledFrom([]string{",", ";", "\t", "|", "; "}).Draw(t, "separator"),
		titles:    rapid.SliceOfN(rapid.SampledFrom(titles), 0, 2).Draw(t, "titles"),
		padded:    rapid.Bool().Draw(t, "padded"),
	}
	f.gapAboveHeader = len(f.titles) > 0 && rapid.Bool().Draw(t, "gap above")
	f.gapBelowHeader = rapid.IntRange(0, 4).Draw(t, "gap below") == 4
	f.table.Columns = rapid.SliceOfNDistinct(rapid.SampledFrom(columnNames), 2, 4, rapid.ID).Draw(t, "columns")
	f.table.Rows = make([][]string, rapid.IntRange(1, 5).Draw(t, "rows"))
	for column := range f.table.Columns {
		pools := columnValues
		if column == 0 {
			pools = pools[:2] // so that no row is blank
		}
		pool := rapid.SampledFrom(pools).Draw(t, "kind")
		for i := range f.table.Rows {
			f.table.Rows[i] = append(f.table.Rows[i], rapid.SampledFrom(pool).Draw(t, "cell"))
		}
	}

	f.header = slices.Clone(f.table.Columns)
	switch kept := rapid.IntRange(0, len(f.header)-1).Draw(t, "column"); rapid.SampledFrom([]string{"none", "none", "one", "all but one", "cut short"}).Draw(t, "damage") {
	case "one":
		f.header[kept] = ""
	case "all but one":
		clear(f.header[:kept])
		clear(f.header[kept+1:])
	case "cut short":
		f.header = f.header[:max(1, kept)]
	}
	return f
}

// write returns the text, and the line of the header.
func (f file) write() (text string, headerLine int) {
	var lines []string
	for _, title := range f.titles {
		if f.padded {
			title += strings.Repeat(f.separator, len(f.table.Columns)-1)
		}
		lines = append(lines, title)
	}
	if f.gapAboveHeader {
		lines = append(lines, "")
	}
	lines = append(lines, strings.Join(f.header, f.separator))
	if headerLine = len(lines); f.gapBelowHeader {
		lines = append(lines, "")
	}
	for _, row := range f.table.Rows {
		lines = append(lines, strings.Join(row, f.separator))
	}
	return strings.Join(lines, "\n") + "\n", headerLine
}

func (f file) damaged() bool {
	return !slices.Equal(f.header, f.table.Columns)
}

// isAnotherTable reports whether the text is also how a sound table is written,
// so that nothing can tell the two apart. The guide lists these forms.
func (f file) isAnotherTable() bool {
	lost := func(column int) bool { return column >= len(f.header) || f.header[column] == "" }
	names, onlyEmptyColumnsLost := 0, true
	for column := range f.table.Columns {
		if !lost(column) {
			names++
		} else if slices.ContainsFunc(f.table.Rows, func(row []string) bool { return row[column] != "" }) {
			onlyEmptyColumnsLost = false
		}
	}
	// A lone name above a blank line is just how a title is written.
	return f.damaged() && (onlyEmptyColumnsLost || (names == 1 && f.gapBelowHeader) ||
		// A lone name above a lone row is a table of one column.
		(len(f.header) == 1 && len(f.table.Rows) == 1))
}

func TestTheTrueTableOrAnError(t *testing.T) {
	read, sound := 0, 0
	testkit.Property(t, func(t *rapid.T) {
		f := drawFile(t)
		if f.isAnotherTable() {
			return
		}
		text, headerLine := f.write()
		table, err := csvtable.Decode(text, csvtable.Options{})
		if err == nil && !reflect.DeepEqual(table, f.table) {
			t.Fatalf("read as %q:\n%s", table, text)
		}
		if f.damaged() {
			return
		}
		if sound++; err == nil {
			read++
		} else if !strings.Contains(err.Error(), "header_line") {
			t.Fatalf("the error names no option: %v\n%s", err, text)
		}
		if table, err = csvtable.Decode(text, csvtable.Options{HeaderLine: headerLine}); err != nil || !reflect.DeepEqual(table, f.table) {
			t.Fatalf("with header_line = %d, got %q, %v:\n%s", headerLine, table, err, text)
		}
	})
	// Refusing everything would pass the property too.
	if read < sound*2/3 {
		t.Errorf("only %d of %d sound files were read without options", read, sound)
	}
}
