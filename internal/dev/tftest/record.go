package tftest

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

// RecordedPlans is the folder of plans that the tests which need no CLI read.
var RecordedPlans = filepath.Join(toolchain.Root(), "internal", "commands", "cli", "testdata", "plans")

var notAWord = regexp.MustCompile(`[^A-Za-z0-9]+`)

// record saves the plan under its test's name if KEYED_RECORD is set, unless that
// test has a recorded plan already.
func (p *Plan) record() {
	p.w.t.Helper()
	name := notAWord.ReplaceAllString(strings.TrimPrefix(p.w.t.Name(), "Test"), "-")
	file := filepath.Join(RecordedPlans, strings.Trim(name, "-")+".json")
	if _, err := os.Stat(file); err != nil && os.Getenv("KEYED_RECORD") != "" {
		Check(p.w.t, os.WriteFile(file, []byte(p.JSON()), 0o600))
	}
}
