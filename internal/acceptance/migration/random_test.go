package migration_test

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

var seeds = flag.Uint64("seeds", 2*perWorkspace, "how many random configurations to migrate")

// perWorkspace configurations share a workspace, because starting the CLI is most of
// the cost. The first is the root module, and the others are its children.
const perWorkspace = 5

// TestRandomConfigurations migrates random combinations of the forms, and then drops, inserts
// and reorders items. In a block that the report doesn't name, only the dropped or inserted
// item's resources may change. One that it names may change no more than it does under count.
func TestRandomConfigurations(t *testing.T) {
	tftest.Needs(t, toolchain.Functions)
	t.Parallel()
	firstSeed := tftest.Seed(t)
	for first := firstSeed; first < firstSeed+*seeds; first += perWorkspace {
		t.Run(fmt.Sprint("from seed ", first), func(t *testing.T) {
			t.Parallel()
			// Every other workspace has only safe forms, and must exit with 0.
			withHazards := (first-firstSeed)/perWorkspace%2 == 1
			w := tftest.Empty(t)
			all := []*generator{generate(first, "", withHazards)}
			for seed := first + 1; seed < first+perWorkspace; seed++ {
				all = append(all, generate(seed, fmt.Sprint("seed_", seed), withHazards))
			}
			for _, g := range all {
				g.writeSource(w)
				g.writeLists(t, w)
			}
			w.Run("get")
			w.Apply()
			counted := w.Fork(t)
			// A block with no instances would be left in place of a question about this list.
			var flags []string
			if slices.ContainsFunc(all, func(g *generator) bool { return strings.Contains(g.source.String(), "var.labels") }) {
				flags = []string{"--parallel", "var.labels"}
			}
			reported := migrateAndAnswer(t, w, flags)
			if len(reported) > 0 && !withHazards {
				t.Fatalf("safe forms were reported: %v", reported)
			}
			w.Plan().ExpectOnlyNewAllocators().Apply()

			// The moved blocks stay in place throughout, as they would for users.
			for step, edit := range []func(*generator) tftest.Actions{(*generator).drop, (*generator).insert, (*generator).reorder} {
				want, underCount := tftest.Actions{}, tftest.Actions{}
				for _, g := range all {
					want = want.And(edit(g))
					g.writeLists(t, w)
					g.writeLists(t, counted)
				}
				plans := []*tftest.Plan{w.Plan()}
				if len(reported) > 0 {
					plans = append(plans, counted.Plan())
					underCount = plans[1].Actions
				}
				plans[0].Expect(allowed(plans[0].Actions, want, underCount, reported))
				for _, plan := range plans {
					if step < 2 {
						plan.Apply()
					}
				}
			}
		})
	}
}

var (
	reportedBlock = regexp.MustCompile(`(?m)^  \S+:\d+: (\S+): .*`)
	instanceKey   = regexp.MustCompile(`\[(\d+|"(\\.|[^"\\])*")\]`)
	// rightAnswer matches the offered flags that say what the generator means by its lists.
	rightAnswer = regexp.MustCompile(`(?m)^  (--key) (\S+=var\.items)|^  (--rotate) (\S*var\.(?:zones|tiers))`)
)

// migrateAndAnswer runs the command until it has no more questions. It returns the addresses
// of the blocks that it reports, which must be none exactly if it exits with 0.
func migrateAndAnswer(t *testing.T, w *tftest.Workspace, flags []string) (reported []string) {
	t.Helper()
	args := append([]string{"migrate", "--cli", w.Dir.CLI.Path}, flags...)
	for {
		result := w.Exec(tftest.Binary(t), args...)
		if answers := rightAnswer.FindAllString(result.Stdout, -1); len(answers) > 0 && len(args) < 100 {
			args = append(args, strings.Fields(strings.Join(answers, " "))...)
			continue
		}
		for _, match := range reportedBlock.FindAllStringSubmatch(result.Stdout, -1) {
			reported = append(reported, match[1])
			t.Log(strings.TrimSpace(match[0]))
		}
		if !strings.Contains(result.Stdout, "The new plan equals") || result.State.ExitCode() != 2*min(1, len(reported)) {
			t.Fatalf("%s:\n%s", result.State, result.Output())
		}
		return reported
	}
}

// allowed returns the actions that a plan must have: those wanted, in the blocks that are not
// reported, and of its own actions those that an allocator or a reported block may have.
func allowed(got, want, underCount tftest.Actions, reported []string) tftest.Actions {
	isReported := func(address string) bool {
		block := instanceKey.ReplaceAllString(address, "") + "."
		return slices.ContainsFunc(reported, func(name string) bool { return strings.HasPrefix(block, name+".") })
	}
	actions := tftest.Actions{}
	for address, action := range want {
		if !isReported(address) {
			actions[address] = action
		}
	}
	for address, action := range got {
		isAllocator := strings.Contains(address, "keyed_") && action == tftest.Update
		if isAllocator || (isReported(address) && (underCount[address] == action || want[address] == action)) {
			actions[address] = action
		}
	}
	return actions
}
