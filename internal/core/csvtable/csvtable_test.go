package csvtable_test

import (
	"encoding/csv"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/csvtable"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

func expectTable(t *testing.T, text string, want ...[]string) {
	t.Helper()
	table, err := csvtable.Decode(text, csvtable.Options{})
	if got := append([][]string{table.Columns}, table.Rows...); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
	}
}

var sameAsClean = map[string]string{
	"clean":                      "name,size\nweb,007\ndb,\n",
	"no final line end":          "name,size\nweb,007\ndb,",
	"byte-order mark":            "\ufeffname,size\nweb,007\ndb,\n",
	"mark before a quote":        "\ufeff\"name\",size\nweb,007\ndb,\n",
	"semicolons":                 "name;size\nweb;007\ndb;\n",
	"tabs":                       "name\tsize\nweb\t007\ndb\t\n",
	"pipes":                      "name|size\nweb|007\ndb|\n",
	"sep line":                   "\ufeffsep=;\r\nname;size\r\nweb;007\r\ndb;\r\n",
	"padded sep line":            "\"sep=:\",,\nname:size\nweb:007\ndb:\n",
	"CRLF":                       "name,size\r\nweb,007\r\ndb,\r\n",
	"CR":                         "name,size\rweb,007\rdb,\r",
	"doubled CR":                 "name,size\r\r\nweb,007\r\r\ndb,\r\r\n",
	"padding":                    " name , size\n web\u00a0,  007 \ndb , \n",
	"padding around quotes":      "name, \"size\"\n\"web\" , \"007\" \ndb, \"\"\n",
	"tabs as padding":            "name,\tsize\nweb,\t007\ndb,\t\n",
	"blank rows":                 "\n,\nname,size\n\nweb,007\n  \n,,\ndb,\n,\n\n",
	"trailing separators":        "name,size,\nweb,007,\ndb,,\n",
	"trailing on rows only":      "name,size\nweb,007,\ndb,,\n",
	"trailing on header only":    "name,size,\nweb,007\ndb,\n",
	"empty first column":         ",name,size\n,web,007\n,db,\n",
	"title":                      "Inventory\nname,size\nweb,007\ndb,\n",
	"padded title":               "Inventory;\nname;size\nweb;007\ndb;\n",
	"two titles":                 "Inventory\nExported on 1 May\n\nname,size\nweb,007\ndb,\n",
	"title with a comma":         "Inventory, May\nname;size\nweb;007\ndb;\n",
	"comments":                   "# From the CMDB\n# Edit it there, not here\nname,size\nweb,007\ndb,\n",
	"Markdown":                   "| name | size |\n|:-----|-----:|\n| web  | 007  |\n| db   |      |\n",
	"Markdown with a heading":    "Hosts\n\n|name|size|\n|-|-|\n|web|007|\n|db||\n",
	"Markdown without borders":   "name | size\n--- | ---\nweb | 007\ndb |\n",
	"title over an empty column": "Inventory,,\n,,\n,name,size\n,web,007\n,db,\n",
}

func TestSameRowsAsTheCleanFile(t *testing.T) {
	for name, text := range sameAsClean {
		t.Run(name, func(t *testing.T) {
			expectTable(t, text, []string{"name", "size"}, []string{"web", "007"}, []string{"db", ""})
		})
	}
}

func TestCellsAreKept(t *testing.T) {
	for text, want := range map[string]string{
		"a,b\nx,\" y \"\n":             " y ",
		"a,b\nx,\"y\n\n z\"\n":         "y\n\n z",
		"a,b\nx,\"y\r\nz\"\n":          "y\r\nz",
		"a,b\r\nx,\"y\nz\"\r\n":        "y\nz",
		"a,b\r\nx,\"y\r\nz\"\r\n":      "y\nz",
		"a,b\rx,\"y\rz\"\r":            "y\nz",
		"a,b\nx,\"\"\"y\"\", z\"\n":    `"y", z`,
		"a,b\nx,27\" screen\n":         `27" screen`,
		"a;b\r\nx;say \"hi\"\r\n":      `say "hi"`,
		"a;b\nx;1,5\n":                 "1,5",
		"a;b\nx;\"1,\n2,\n3,\"\n":      "1,\n2,\n3,",
		"a,b\nx,y;z|w\n":               "y;z|w",
		"a,b\nx,Zürich  Süd\n":         "Zürich  Süd",
		"a\tb\n\t\t\nx\t y \n":         "y",
		"# From the CMDB\na,b\nx,y\n":  "y",
		"Notes on it\n\na,b\nx,text\n": "text",
	} {
		expectTable(t, text, []string{"a", "b"}, []string{"x", want})
	}
}

func TestOtherShapes(t *testing.T) {
	expectTable(t, "name,size\n", []string{"name", "size"})
	expectTable(t, "name\nweb\na;b\ndb\n", []string{"name"}, []string{"web"}, []string{"a;b"}, []string{"db"})
	expectTable(t, "a\tb\tc\n\t\tz\n", []string{"a", "b", "c"}, []string{"", "", "z"})
	expectTable(t, "name,\"80\"\nweb,open\n", []string{"name", "80"}, []string{"web", "open"})
	expectTable(t, "Exported:,1 May,\n,,\nname,size,zone\nweb,1,a\n", []string{"name", "size", "zone"}, []string{"web", "1", "a"})
	expectTable(t, "Server list,,\nname,env,team\nweb,prod,ops\n", []string{"name", "env", "team"}, []string{"web", "prod", "ops"})
	expectTable(t, "item;n\n27\" screen;1\n24\" screen;2\n", []string{"item", "n"}, []string{`27" screen`, "1"}, []string{`24" screen`, "2"})
	expectTable(t, "#,name\n1,web\n", []string{"#", "name"}, []string{"1", "web"})
	expectTable(t, "#name,flavour\nweb,small\n", []string{"#name", "flavour"}, []string{"web", "small"})
	expectTable(t, "# of cores,name\n4,web\n", []string{"# of cores", "name"}, []string{"4", "web"})
	expectTable(t, "a|b\n-|-\n", []string{"a", "b"}, []string{"-", "-"})

	table, err := csvtable.Decode("name\n", csvtable.Options{})
	if got := table.Value(); err != nil || !got.RawEquals(cty.ListValEmpty(cty.Object(map[string]cty.Type{"name": cty.String}))) {
		t.Errorf("a lone header gave %#v, %v", got, err)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		" \n,,\n":                                            "the text is empty",
		"n\x00a\x00":                                         "UTF-16",
		"name,size, name\na,1,b\n":                           `line 1: columns 1 and 3 have the duplicate name "name"`,
		"name,,size\na,hunter2,1\n":                          "line 1: column 2 has no name, but line 2 has a value in it",
		"name,\nweb,hunter2\ndb,test\n":                      "line 1: the header is ambiguous. Either this is a title above the header on line 2, or column 2 has no name",
		"# Exported in May\nhost\nweb\n":                     "line 1: the header is ambiguous, because this may be a comment",
		"name,\" \"\na,b\n":                                  "line 1: the name of column 2 is blank",
		"name,size\nweb,1\nhunter2\n":                        "line 3 has 1 cell, but the header on line 1 has 2",
		"name,size\n\"a\nb\",1\nc,2,hunter2\n":               "line 4 has 3 cells",
		"sep=;\nname;size\nweb\n":                            "line 3 has 1 cell, but the header on line 2 has 2",
		"name,note\nSmith, J,\nweb,x\n":                      "line 2 has 3 cells",
		"name\nweb,1\ndb,2\n":                                "column 2 has no name",
		"Full name\nSmith, John\nDoe, Jane\n":                "line 1: the header is ambiguous",
		"Inventory\n\nname,size\nweb,1\ndb\n":                "line 5 has 1 cell, but the header on line 3 has 2",
		"\na,b;c\n1,2;3\n":                                   `line 2: the separator is ambiguous, because "," and ";" each give a table`,
		"Full name\nSmith, John, Jr\nDoe, Jane, Sr\n":        "line 1: the header is ambiguous",
		"Host Name;Zone\nweb,eu,a\ndb,us,b\n":                "line 1: the header is ambiguous",
		"Inventory\n\nname\nweb\n":                           "line 1: the header is ambiguous",
		"Inventory, May\n\nname,size\nweb,1\n":               "line 1: the header is ambiguous",
		"command\ncd app; make\nsleep 1; ls\nsleep 2; pwd\n": "pass { header_line = 1 } if the table has only one",
		"Host Name,,\nweb-1,t3.small,eu-west-1a\nweb-2,t3.large,eu-west-1b\n": "For a title, pass the option { header_line = 2 }",
		"Host Name,,\nweb,small,eu\ndb,large,us\n":                            "line 1: the header is ambiguous",
		",name\nweb,small\ndb,m5\n":                                           "column 1 has no name",
		"name,\nweb,auto\ndb,5\n":                                             "column 2 has no name",
		"name,\n\nweb,small\ndb,large\n":                                      "column 2 has no name",
		"Inventory\n\nflavour,\nweb,small\ndb,large\n":                        "column 2 has no name",
		"# hosts, do not edit\nname,size\nweb,1\n":                            "line 1: the header is ambiguous, because this may be a comment",
		"Inventory, May\nname,size\nweb,1\n":                                  "this may be a title above the header on line 2",
		"name,2024,2025\nweb,1,2\n":                                           "{ header_line = 1 }",
		"Ports\n\nhost,80,443\nweb,open,shut\n":                               "{ header_line = 3 }",
		"web,1\ndb,2\n":                                                       "line 1: this looks like data",
		"name,size\nweb,1\n\ufeffname,size\n":                                 "line 3 repeats the header",
		"name,size\nweb,\"hunter2\ndb,2\n":                                    "line 2: a quoted cell is never closed",
		"name,size\nweb,\"a\" hunter2\n":                                      "line 2: a quoted cell is never closed, or has text after",
		"n\n" + strings.Repeat("x\n", 200_001):                                "more than 200,000 rows",
	} {
		_, err := csvtable.Decode(text, csvtable.Options{})
		testkit.ExpectError(t, err, want)
		if err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("the error reveals a cell: %v", err)
		}
	}
}

func TestTitleAboveATableWithNoRows(t *testing.T) {
	for _, above := range []string{
		"Hosts\n\n", "Hosts\n", "Hosts,\n,\n", "Hosts, May\n\n", "Hosts; May\n", "Host name\n\n", "# From the CMDB\n", "Hosts\r\nExported in May\r\n\r\n",
	} {
		for _, header := range []string{"name,size", "name;size\n", "name\tsize\n\n", "name | size\n", `"name";"size"`, "name,size\n,\n,\n"} {
			text, line := above+header, strings.Count(above, "\n")+1
			_, err := csvtable.Decode(text, csvtable.Options{})
			testkit.ExpectError(t, err, fmt.Sprintf("{ header_line = %d }", line))
			table, err := csvtable.Decode(text, csvtable.Options{HeaderLine: line})
			if err != nil || len(table.Rows) > 0 || !slices.Equal(table.Columns, []string{"name", "size"}) {
				t.Errorf("%q with header_line = %d: got %q, %v", text, line, table, err)
			}
		}
	}
	for _, text := range []string{"Hosts\n\nflavour;cpus\n", "Hosts\nflavour,cpus\n", "Hosts\n\nname\n"} {
		_, err := csvtable.Decode(text, csvtable.Options{})
		testkit.ExpectError(t, err, "For a title, pass the option { header_line")
	}

	t.Log("a last row that only has something of a header stays a row")
	expectTable(t, "name\n\na;b\n", []string{"name"}, []string{"a;b"})
	expectTable(t, "command\ncd app; make\n", []string{"command"}, []string{"cd app; make"})
	expectTable(t, "name,size\n\nweb,my site\n", []string{"name", "size"}, []string{"web", "my site"})
	expectTable(t, "a,b\nc,d\nname,email\n", []string{"a", "b"}, []string{"c", "d"}, []string{"name", "email"})
	expectTable(t, "Hosts\n\n|name|size|\n|-|-|\n", []string{"name", "size"})
}

func TestOptions(t *testing.T) {
	for _, c := range [][3]string{
		{"name,2024,2025\nweb,1,2\n", `{header_line=1}`, `[["name" "2024" "2025"] ["web" "1" "2"]]`},
		{"command\ncd app; make\nsleep 1; ls\n", `{header_line=1}`, `[["command"] ["cd app; make"] ["sleep 1; ls"]]`},
		{"command\ncd app; make\nsleep 1; ls\n", `{separator=","}`, `[["command"] ["cd app; make"] ["sleep 1; ls"]]`},
		{"\"Hosts, a, b\r\n\r\nx;y\r\n1;2\r\n", `tomap({header_line=3, separator=";"})`, `[["x" "y"] ["1" "2"]]`},
		{"sep=:\nHosts\nx:y\n1:2\n", `{header_line=3, separator=null}`, `[["x" "y"] ["1" "2"]]`},
		{"a,b;c\n1,2;3\n", `{separator=";"}`, `[["a,b" "c"] ["1,2" "3"]]`},
		{"a b\nx \"y z\"\n", `{separator=" "}`, `[["a" "b"] ["x" "y z"]]`},

		{"Hosts\nx,\n1,2\n", `{header_line=2}`, "line 2: column 2 has no name, but line 3 has a value"},
		{"Hosts\n\nx,y\n", `{header_line=2}`, "header_line is 2, but the text has no column names on that line"},
		{"x,y\n", `{header_line=1000000000000}`, "no column names on that line"},
		{"", `{header_line=0}`, "header_line is not a line number"},
		{"", `{header_line=1.5}`, "header_line is not a line number"},
		{"", `{separator="tab"}`, "separator is not a separator"},
		{"", `{separator="\""}`, "separator is not a separator"},
		{"", `{seperator=";"}`, `(did you mean "separator"?)`},
		{"", `";"`, "options is a string"},
	} {
		var table csvtable.Table
		options, err := csvtable.ParseOptions(testkit.Value(t, c[1]))
		if err == nil {
			table, err = csvtable.Decode(c[0], options)
		}
		if !strings.HasPrefix(c[2], "[") {
			testkit.ExpectError(t, err, c[2])
		} else if got := fmt.Sprintf("%q", append([][]string{table.Columns}, table.Rows...)); err != nil || got != c[2] {
			t.Errorf("%q with %s: got %s, %v; want %s", c[0], c[1], got, err, c[2])
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, text := range sameAsClean {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		if table, err := csvtable.Decode(text, csvtable.Options{}); err == nil {
			if slices.ContainsFunc(table.Rows, func(row []string) bool { return len(row) != len(table.Columns) }) {
				t.Errorf("%q gave ragged rows: %q", text, table)
			}
			if rows := table.Value(); len(rows.Type().ElementType().AttributeTypes()) != len(table.Columns) {
				t.Errorf("%q lost a column: %q", text, table)
			}
		}

		// Whatever a spreadsheet writes in a cell comes back.
		if strings.ContainsAny(text, "\x00\r") {
			return
		}
		for _, separator := range ",;\t" {
			var written strings.Builder
			writer := csv.NewWriter(&written)
			writer.Comma = separator
			rows := [][]string{{"name", "note"}, {"web", "<" + text + ">"}, {"db", "<" + text + ">"}}
			if err := writer.WriteAll(rows); err != nil {
				t.Fatal(err)
			}
			expectTable(t, written.String(), rows...)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	testkit.Growth(b, func(n int) func() error {
		var text strings.Builder
		text.WriteString("Inventory\nname;size;note\n")
		for i := range n {
			fmt.Fprintf(&text, "item-%d; %d ;\"a;b\"\r\n", i, i)
		}
		return func() error {
			table, err := csvtable.Decode(text.String(), csvtable.Options{})
			table.Value()
			return err
		}
	})
}
