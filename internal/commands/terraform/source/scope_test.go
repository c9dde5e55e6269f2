package source_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

func TestModulesThatEachCallTheNextTwiceReachTheLimit(t *testing.T) {
	files := fstest.MapFS{"m40/main.tf": {}}
	for i := range 40 {
		files[fmt.Sprintf("m%d/main.tf", i)] = &fstest.MapFile{
			Data: fmt.Appendf(nil, "module \"a\" { source = \"../m%[1]d\" }\nmodule \"b\" { source = \"../m%[1]d\" }\n", i+1),
		}
	}
	reader := source.NewReader(files)
	if _, err := reader.Read("m0"); err != nil || len(reader.Errors) != 1 || !strings.Contains(reader.Errors[0].Detail, "more than 20000 calls") {
		t.Errorf("got %v and %v", err, reader.Errors)
	}
}

func TestLoadReadsOrNamesASourceThatIsAVariable(t *testing.T) {
	config, err := source.NewReader(fstest.MapFS{
		"main.tf": {Data: []byte(`
variable "known" { default = "./a" }
variable "open" {}
module "known" { source = var.known }
module "open" { source = var.open }
module "remote" { source = "acme/network/aws" }
`)},
		"a/main.tf": {},
	}).Load(".")
	if err != nil {
		t.Fatal(err)
	}
	if len(config.Modules) != 2 || config.Modules[1].Address != "module.known" {
		t.Errorf("got the modules %v", config.Modules)
	}
	if len(config.Unread) != 2 || !strings.HasPrefix(config.Unread[0].String(), "main.tf:5: module.open was not read") {
		t.Errorf("got as unread %v", config.Unread)
	}
}
