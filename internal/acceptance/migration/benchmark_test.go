package migration_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

// Each object is large, so that a plan is about 2 MB and would show if it were kept.
const largeObjects = `variable "names" { type = list(string) }

resource "terraform_data" "user" {
  count = length(var.names)
  input = [var.names[count.index], count.index, format("%020000d", 0)]
}
`

var liveHeap = regexp.MustCompile(`\d+->\d+->(\d+) MB`)

// BenchmarkManyRoots compares one run on 20 roots that share a module with a run on each, in the
// CPU time of the command and all that it starts. It also gives the command's peak of live memory.
func BenchmarkManyRoots(b *testing.B) {
	applied := tftest.Empty(b)
	applied.Dir.Env = append(applied.Dir.Env, "GOGC=100")
	applied.Write("users/main.tf", largeObjects)
	var roots []string
	for i := range 20 {
		roots = append(roots, fmt.Sprint("root-", i))
		root := applied.In(roots[i])
		root.Config("module \"team\" {\n  source = \"../users\"\n  names  = split(\" \", \"" + roots[i] + " a b c d e f g h i\")\n}\n")
		root.Run("get")
		root.Apply()
	}
	migrate := func(roots ...string) (cpu time.Duration, megabytes int) {
		w := applied.Fork(b)
		w.Dir.Env = append(w.Dir.Env, "GODEBUG=gctrace=1")
		result := w.Command(0, append([]string{"migrate", "--cli", w.Dir.CLI.Path}, roots...)...)
		if tried := strings.Count(result.Stdout, "tried on 1 of 1"); tried != len(roots) {
			b.Fatalf("%d roots were tried:\n%s", tried, result.Stdout)
		}
		for _, match := range liveHeap.FindAllStringSubmatch(result.Stderr, -1) {
			live, _ := strconv.Atoi(match[1])
			megabytes = max(megabytes, live)
		}
		return result.State.UserTime() + result.State.SystemTime(), megabytes
	}
	for b.Loop() {
		var apart time.Duration
		for _, root := range roots {
			cpu, _ := migrate(root)
			apart += cpu
		}
		_, ofFour := migrate(roots[:4]...)
		together, ofAll := migrate(roots...)
		b.ReportMetric(float64(together)/float64(apart), "x-single-runs")
		b.ReportMetric(float64(ofFour), "MB-at-4-roots")
		b.ReportMetric(float64(ofAll), "MB-at-20-roots")
	}
}
