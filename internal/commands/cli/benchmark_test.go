package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/cli"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

// The plans are a real CLI's for one item, repeated with that item's name, key
// and ids replaced. The CLI itself would need many minutes for 10,000 instances.
const benchmarkConfig = `
variable "names" {}
resource "terraform_data" "volume" {
  count = length(var.names)
  input = { name = var.names[count.index], size = 50, tags = { Name = var.names[count.index], Team = "storage" } }
}
resource "terraform_data" "attachment" {
  count            = length(var.names)
  triggers_replace = terraform_data.volume[count.index].id
}`

// repeat returns a plan in which every list of resources is repeated n times,
// each time with the replacements for that copy.
func repeat(b *testing.B, plan string, n int, replacements func(i int) []string) []byte {
	b.Helper()
	var decoded tfjson.Plan
	tftest.Check(b, json.Unmarshal([]byte(plan), &decoded))
	decoded.ResourceChanges = copies(b, decoded.ResourceChanges, n, replacements)
	for _, m := range []*tfjson.StateModule{decoded.PlannedValues.RootModule, decoded.PriorState.Values.RootModule} {
		m.Resources = copies(b, m.Resources, n, replacements)
	}
	encoded, err := json.Marshal(decoded)
	tftest.Check(b, err)
	return encoded
}

func copies[T any](b *testing.B, list []T, n int, replacements func(i int) []string) (all []T) {
	b.Helper()
	encoded, err := json.Marshal(list)
	tftest.Check(b, err)
	for i := range n {
		var again []T
		tftest.Check(b, json.Unmarshal([]byte(strings.NewReplacer(replacements(i)...).Replace(string(encoded))), &again))
		all = append(all, again...)
	}
	return all
}

// BenchmarkCommands compares each command, from its input to its output, with
// only decoding the same plan.
func BenchmarkCommands(b *testing.B) {
	w := tftest.New(b, benchmarkConfig+`
output "id" { value = one(terraform_data.volume[*].id) }`)
	w.Set("names", `["ITEM"]`)
	w.Apply()
	id := strings.Trim(w.Output("id"), `"`)
	w.Config(benchmarkConfig)
	w.Set("names", `["NEXT"]`)
	shift := w.Plan().JSON()
	w.Config(strings.NewReplacer("count = length(var.names)", `for_each = toset(["ITEM"])`, "count            = length(var.names)", `for_each = toset(["ITEM"])`,
		"var.names[count.index]", "each.key", "count.index", "each.key").Replace(benchmarkConfig))
	migration := w.Plan().JSON()

	for _, instances := range []int{1_000, 10_000} {
		items := instances / 2
		replacements := func(i int) []string {
			return []string{
				"ITEM", fmt.Sprint("disk-", i), "NEXT", fmt.Sprint("disk-", (i+1)%items), id, fmt.Sprint("vol-", i),
				"[0]", fmt.Sprintf("[%d]", i), `"index":0`, fmt.Sprint(`"index":`, i),
			}
		}
		for _, c := range []struct {
			name, command, plan, says string
		}{
			{"moved", "moved", migration, fmt.Sprintf("%d moved blocks", instances)},
			{"check-rekey", "check", migration, fmt.Sprintf("%d findings", instances)},
			{"check-shift", "check", shift, fmt.Sprintf("%d findings", items)},
			{"realign", "realign", shift, fmt.Sprintf("%d moves", instances)},
		} {
			b.Run(fmt.Sprint(c.name, "/", instances), func(b *testing.B) {
				plan := repeat(b, c.plan, items, replacements)
				decode := func() error { return json.Unmarshal(plan, &tfjson.Plan{}) }
				testkit.Compare(b, decode, func() error {
					var output bytes.Buffer
					cli.Run(b.Context(), "", []string{c.command, "-"}, bytes.NewReader(plan), &output, &output)
					if !bytes.Contains(output.Bytes(), []byte(c.says)) {
						return fmt.Errorf("want %q in the output, which ends %s", c.says, output.Bytes()[max(0, output.Len()-200):])
					}
					return nil
				})
			})
		}
	}
}

// compareWithPlan reports the cost of some work as a multiple of that of one plan.
func compareWithPlan(b *testing.B, w *tftest.Workspace, work func()) {
	b.Helper()
	testkit.Compare(b, func() error {
		w.Run("plan", "-no-color")
		return nil
	}, func() error {
		work()
		return nil
	})
}

// BenchmarkRealign compares realign, on 1,000 instances that all shift, with one plan
// of the same edit. The script is the same with a rehearsal, so it is measured once.
func BenchmarkRealign(b *testing.B) {
	applied := tftest.New(b, strings.Replace(benchmarkConfig, `variable "names" {}`, `variable "names" { type = list(string) }`, 1))
	names := make([]string, 501)
	for i := range names {
		names[i] = fmt.Sprintf(`"disk-%d"`, i)
	}
	applied.Set("names", "["+strings.Join(names, ",")+"]")
	applied.Apply("-parallelism=100")
	applied.Set("names", "["+strings.Join(names[1:], ",")+"]")
	applied.Plan()

	b.Run("saved plan and script", func(b *testing.B) {
		compareWithPlan(b, applied, func() {
			w := applied.Fork(b)
			result := w.Command(0, "realign", tftest.PlanFile)
			tftest.ExpectPhrases(b, result.Stderr, "1002 moves")
			w.Write("realign.sh", result.Stdout)
			w.Shell("sh realign.sh")
		})
	})
	b.Run("rehearsed", func(b *testing.B) {
		compareWithPlan(b, applied, func() {
			tftest.ExpectPhrases(b, applied.Command(0, "realign").Stderr, "Planning again", "1002 moves")
		})
	})
}

// BenchmarkMigrate compares a whole migration of 1,000 instances, its five plans included, with one plan.
func BenchmarkMigrate(b *testing.B) {
	applied := tftest.New(b, strings.NewReplacer(
		`variable "names" {}`, `variable "names" { type = list(string) }`, "size = 50", "size = 50, number = count.index").Replace(benchmarkConfig))
	names := make([]string, 500)
	for i := range names {
		names[i] = fmt.Sprintf(`"disk-%d"`, i)
	}
	applied.Set("names", "["+strings.Join(names, ",")+"]")
	applied.Apply("-parallelism=100")

	compareWithPlan(b, applied, func() {
		tftest.ExpectPhrases(b, applied.Fork(b).Migrate(0), "1000 moves", "A trial edit dropped an item from var.names")
	})
}
