package migration_test

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

var (
	update    = flag.Bool("update", false, "rewrite next/actions in the golden configurations")
	everyForm = flag.Bool("every-form", false, "run every golden configuration, whatever the CLI")
)

const goldens = "../../commands/rewrite/testdata/"

// golden is one of the configurations of package rewrite, with what the command must make of it.
type golden struct {
	*txtar.Archive
	path string
}

func readGolden(t *testing.T, path string) golden {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	tftest.Check(t, err)
	return golden{archive, path}
}

func (g golden) file(name string) string {
	if at := slices.IndexFunc(g.Files, func(f txtar.File) bool { return f.Name == name }); at >= 0 {
		return string(g.Files[at].Data)
	}
	return ""
}

func (g golden) reports(kind string) bool {
	return strings.Contains("\n"+g.file("want/report"), "\n"+kind+": ")
}

func (g golden) flags() (flags []string) {
	for line := range strings.Lines(string(g.Comment)) {
		if strings.HasPrefix(line, "--") {
			flags = append(flags, strings.Fields(line)...)
		}
	}
	return flags
}

// applied returns a workspace that has applied the configuration as it is before the migration.
func (g golden) applied(t *testing.T) *tftest.Workspace {
	t.Helper()
	w := tftest.Empty(t)
	for _, file := range g.Files {
		if !strings.HasPrefix(file.Name, "want/") && file.Name != nextActions {
			w.Write(file.Name, string(file.Data))
		}
	}
	if strings.Contains("\n"+g.file("main.tf"), "\nmodule ") {
		w.Run("get")
	}
	if first := regexp.MustCompile(`Apply first: (.+)`).FindSubmatch(g.Comment); first != nil {
		w.Apply("-target=" + string(first[1]))
	}
	w.Apply()
	return w
}

const nextEdit, nextActions = "-var-file=next.tfvars", "next/actions"

// TestForms applies each golden configuration, and has the command rewrite it. If it has a
// next.tfvars, that edit is planned before and after, and next/actions has both plans.
func TestForms(t *testing.T) {
	tftest.Needs(t, toolchain.Functions)
	t.Parallel()
	paths, err := filepath.Glob(goldens + "*.txtar")
	tftest.Check(t, err)
	for at, path := range paths {
		g := readGolden(t, path)
		if !g.isFor(tftest.CLI(t), at) {
			continue
		}
		if g.file("want/report") == "" || g.reports("error") || bytes.Contains(g.Comment, []byte("No CLI can plan this one")) {
			continue
		}
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			if release := regexp.MustCompile(`needs release (\S+)\.`).FindSubmatch(g.Comment); release != nil {
				tftest.Needs(t, string(release[1]))
			}
			t.Parallel()
			w := g.applied(t)
			if g.file("next.tfvars") == "" {
				g.migrate(t, w)
				return
			}
			underCount := w.Plan(nextEdit).Actions
			if g.migrate(t, w) {
				w.Apply()
			}
			g.expectNext(t, "With count:\n"+listed(underCount)+"Afterwards:\n"+listed(w.Plan(nextEdit).Actions))
		})
	}
}

// isFor shares the configurations out, to keep CI short. A recent Terraform runs all of them.
// OpenTofu and the oldest Terraform each run half of those that get rewritten.
func (g golden) isFor(cli toolchain.CLI, number int) bool {
	isRecentTerraform := !cli.OpenTofu && cli.Has(toolchain.WriteOnly)
	isOpenTofus := number%2 == 0 || strings.Contains(filepath.Base(g.path), "tofu")
	return *everyForm || isRecentTerraform || (g.reports("rewritten") && cli.OpenTofu == isOpenTofus)
}

// migrate runs the command, and reports whether it rewrote anything.
func (g golden) migrate(t *testing.T, w *tftest.Workspace) bool {
	t.Helper()
	exit := 0
	if g.reports("left") || g.reports("remark") || g.reports("question") {
		exit = 2
	}
	var printed string
	if !g.reports("rewritten") {
		expectUnchanged(t, w, func() { printed = w.Migrate(exit, g.flags()...) })
	} else {
		printed = w.Migrate(exit, g.flags()...)
		tftest.ExpectPhrases(t, printed, "The new plan equals the old one")
		w.Plan().ExpectOnlyNewAllocators()
	}
	// The values came from a real plan, and must give the same report and the same files.
	for line := range strings.Lines(g.file("want/report")) {
		if kind, text, _ := strings.Cut(source.OneLine(line), ": "); kind == "left" || kind == "remark" || kind == "question" {
			tftest.ExpectPhrases(t, printed, text)
		}
	}
	for _, file := range g.Files {
		name, wanted := strings.CutPrefix(file.Name, "want/")
		if wanted && filepath.Base(name) == "main.tf" && !strings.Contains(string(file.Data), "example/keyed") && w.Read(name) != string(file.Data) {
			t.Errorf("%s differs from the golden file:\n%s", name, w.Read(name))
		}
	}
	if strings.Contains(printed+g.file("want/moved.tf"), "swordfish") {
		t.Errorf("a secret was printed or written:\n%s", printed)
	}
	return g.reports("rewritten")
}

func listed(actions tftest.Actions) (text string) {
	for _, address := range slices.Sorted(maps.Keys(actions)) {
		text += fmt.Sprintf("  %s %s\n", actions[address], address)
	}
	return text
}

func (g golden) expectNext(t *testing.T, got string) {
	t.Helper()
	if *update {
		g.Files = slices.DeleteFunc(g.Files, func(f txtar.File) bool { return f.Name == nextActions })
		at := slices.IndexFunc(g.Files, func(f txtar.File) bool { return f.Name == "want/report" })
		g.Files = slices.Insert(g.Files, at, txtar.File{Name: nextActions, Data: []byte(got)})
		tftest.Check(t, os.WriteFile(g.path, txtar.Format(g.Archive), 0o600))
	} else if diff := cmp.Diff(g.file(nextActions), got); diff != "" {
		t.Errorf("the next edit (-want +got):\n%s", diff)
	}
}

func TestANewLimitFailsWithItsName(t *testing.T) {
	tftest.Needs(t, toolchain.Functions)
	t.Parallel()
	w := readGolden(t, goldens+"new_limit.txtar").applied(t)
	tftest.ExpectPhrases(t, w.Migrate(0), "may no longer exceed the length of var.names")
	w.Plan("-var=n=3").Expect(tftest.Each(tftest.Delete, "terraform_data.user", "alan"))
	w.Fails("plan -var=n=5", "coalesce(var.n, length(var.names)) may not exceed the length of var.names")
}

const users = `variable "names" {
  default = ["ada", "grace", "edsger"]
}

resource "terraform_data" "user" {
  count            = length(var.names)
  triggers_replace = "${var.names[count.index]}:${1000 + count.index}"
}
`

// liveUsers returns a workspace that has applied users, and doesn't yet require the provider.
func liveUsers(t *testing.T) *tftest.Workspace {
	t.Helper()
	w := tftest.Empty(t)
	w.Config(users)
	w.Apply()
	return w
}

func TestTheShiftIsGone(t *testing.T) {
	tftest.Needs(t, toolchain.Functions)
	t.Parallel()
	w := liveUsers(t)
	w.Set("names", `["ada", "edsger"]`)
	w.Plan().Expect(tftest.Actions{"terraform_data.user[1]": tftest.Replace, "terraform_data.user[2]": tftest.Delete})
	for _, edited := range []string{`["ada", "edsger"]`, `["grace", "ada", "edsger"]`, `["ada", "alan", "grace", "edsger"]`} {
		w.Set("names", edited)
		expectUnchanged(t, w, func() { tftest.ExpectPhrases(t, w.Migrate(2), "edited since the last apply", "terraform_data.user") })
	}

	w.Set("names", `["ada", "grace", "edsger"]`)
	tftest.ExpectPhrases(t, w.Migrate(0), "plan 5 of 5", "A trial edit dropped an item from var.names", "terraform_data.user: 3 instances, keyed by var.names", "3 moves and 1 new allocator", "Next, review")
	w.Run("fmt", "-check")
	expectUnchanged(t, w, func() { tftest.ExpectPhrases(t, w.Migrate(0), "There is nothing to rewrite") })
	w.Step(tftest.Actions{"keyed_slots.name": tftest.Create})

	w.Set("names", `["ada", "edsger"]`)
	w.Step(tftest.Actions{`terraform_data.user["grace"]`: tftest.Delete, "keyed_slots.name": tftest.Update})
}

// The passwords take nothing from their names, so only the accounts show that the list has a new order.
func TestAPendingShiftThatOnlyADependantShows(t *testing.T) {
	tftest.Needs(t, toolchain.Functions)
	t.Parallel()
	w := tftest.Empty(t)
	w.Config(`variable "names" { default = ["ada", "grace", "edsger"] }
resource "terraform_data" "password" { count = length(var.names) }
locals { passwords = zipmap(var.names, terraform_data.password[*].id) }
resource "terraform_data" "account" {
  for_each = toset(var.names)
  input    = local.passwords[each.key]
}
`)
	w.Apply()
	for _, edited := range []string{`["ada", "edsger", "grace"]`, `["ada", "edsger"]`} {
		w.Set("names", edited)
		expectUnchanged(t, w, func() {
			tftest.ExpectPhrases(t, w.Migrate(2), "edited since the last apply", "terraform_data.password")
		})
	}
}

// As a pool, the ids would fail the apply that replaces a user.
func TestAnotherModulesInstancesAreNoPool(t *testing.T) {
	tftest.Needs(t, toolchain.Functions)
	t.Parallel()
	w := tftest.Empty(t)
	w.Write("users/main.tf", users+`output "ids" { value = terraform_data.user[*].id }`)
	w.Config(`variable "names" { default = ["ada", "grace"] }
module "users" {
  source = "./users"
  names  = concat(var.names, ["audit"])
}
resource "terraform_data" "login" {
  count            = length(var.names)
  triggers_replace = [var.names[count.index], module.users.ids[count.index]]
}
`)
	w.Run("get")
	w.Apply()
	expectUnchanged(t, w, func() { tftest.ExpectPhrases(t, w.Migrate(2), "module.users.ids has spare items", "no pool") })
}
