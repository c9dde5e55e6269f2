package advice_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

var cases = flag.Uint64("cases", 12, "how many random cases to run")

// TestRandomAdvice makes random edits to random configurations, and follows
// whatever the commands advise. Run it with -v for the share that is repaired.
func TestRandomAdvice(t *testing.T) {
	t.Parallel()
	firstSeed := tftest.Seed(t)
	var lock sync.Mutex
	tally := map[string]int{}
	t.Cleanup(func() {
		for _, outcome := range slices.Sorted(maps.Keys(tally)) {
			t.Logf("%5d %s", tally[outcome], outcome)
		}
		// Refusing everything would pass every case.
		repaired, missed := tally["repairable: repaired"]+tally["repairable: repaired, once rehearsed"], tally["repairable: refused"]
		if repaired+missed >= 5 && repaired < 4*missed {
			t.Errorf("only %d of %d repairable cases were repaired", repaired, repaired+missed)
		}
	})
	for seed := firstSeed; seed < firstSeed+*cases; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			outcome := generate(seed).run(t)
			lock.Lock()
			defer lock.Unlock()
			tally[outcome]++
		})
	}
}

// write also records the module calls as "get" would, which saves a run of the CLI.
func write(w *tftest.Workspace, files map[string]string) {
	for name, content := range files {
		w.Write(name, content)
	}
	records := []string{`{"Key": "", "Source": "", "Dir": "."}`}
	for _, call := range moduleCall.FindAllStringSubmatch(files["main.tf"], -1) {
		records = append(records, fmt.Sprintf(`{"Key": %q, "Source": "./%s", "Dir": %[2]q}`, call[1], call[2]))
	}
	w.Write(".terraform/modules/modules.json", `{"Modules": [`+strings.Join(records, ", ")+`]}`)
}

var moduleCall = regexp.MustCompile(`module "(\w+)" {\nsource = "\./(\w+)"`)

func (s scenario) run(t *testing.T) (outcome string) {
	w := newWorkspace(t, "")
	// Each run of the CLI is too short to gain from a second core.
	w.Dir.Env = append(w.Dir.Env, "GOMAXPROCS=1")
	write(w, s.before.files())
	w.Apply()
	write(w, s.after.files())
	defer func() {
		if t.Failed() {
			t.Log(s)
		}
	}()
	if s.command == "" {
		return s.runOrdinary(t, w)
	}

	first, args := planObjects(t, w), []string{s.command}
	if !s.rehearsed {
		w.Write("plan.json", w.Run("show", "-json", tftest.PlanFile))
		args = append(args, "plan.json")
	}
	result := w.TryCommand(args...)
	// One plan doesn't always show whether a change is made in place. The command then asks for a rehearsal.
	askedToRehearse := strings.Contains(result.Stderr, "To find out, run this command with no PLAN")
	if askedToRehearse {
		result = w.TryCommand(s.command)
	}
	if result.State.ExitCode() == 1 {
		t.Fatalf("%v failed:\n%s", args, result.Output())
	}
	second := first
	if hasRemedy(result) {
		if s.command == "moved" {
			w.Write("moved.tf", result.Stdout)
		} else {
			w.Shell(result.Stdout)
		}
		second = planObjects(t, w)
	}

	promised := result.State.Success()
	switch s.judge(t, first, second, promised); {
	case t.Failed():
		t.Log(args, result.Stderr)
		return "failed"
	case promised && askedToRehearse:
		outcome = "repaired, once rehearsed"
	case promised:
		outcome = "repaired"
	default:
		outcome = "refused"
	}
	switch {
	case !s.tellable():
		return "not to be told from the plan: " + outcome
	case !s.curable():
		return "replaced if moved: " + outcome
	case !strings.HasPrefix(outcome, "repaired"):
		t.Logf("%v %s it:\n%s%s", args, outcome, result.Stderr, s)
	}
	return "repairable: " + outcome
}

// runOrdinary checks that an ordinary edit gets no finding and no remedy.
func (s scenario) runOrdinary(t *testing.T, w *tftest.Workspace) (outcome string) {
	w.Plan().ExpectFindings()
	args := []string{"plan.json"}
	if s.rehearsed {
		args = nil
		w.Command(0, "check")
	}
	realign, moved := w.TryCommand(append([]string{"realign"}, args...)...), w.TryCommand("moved", "plan.json")
	switch {
	case hasRemedy(realign) || hasRemedy(moved) || realign.State.ExitCode() == 1 || moved.State.ExitCode() == 1:
		t.Errorf("an ordinary edit got a remedy or an error:\n%s%s", realign.Output(), moved.Output())
		return "failed"
	case realign.State.Success():
		return "ordinary: clean"
	default:
		return "ordinary: clean, but realign asks for --indexes"
	}
}

// object is an old object as a plan shows it.
type object struct {
	address string
	// action is empty if the plan leaves it as it is.
	action tftest.Action
}

func (o object) kept() bool { return o.action == "" || o.action == update }

// planObjects saves a plan, and returns its old objects, by something that each alone has. It
// reads the state and the plan's events, because showing the plan takes as long as making it.
func planObjects(t *testing.T, w *tftest.Workspace) map[string]object {
	t.Helper()
	planned := map[string]object{}
	for line := range strings.Lines(w.Run("plan", "-json", "-refresh=false", "-out", tftest.PlanFile)) {
		var event struct {
			Type   string
			Change struct {
				Resource struct{ Addr string }
				Previous struct{ Addr string } `json:"previous_resource"`
				Action   tftest.Action
			}
		}
		tftest.Check(t, json.Unmarshal([]byte(line), &event))
		if c := event.Change; event.Type == "planned_change" && c.Action == "move" {
			planned[c.Previous.Addr] = object{address: c.Resource.Addr}
		} else if event.Type == "planned_change" && c.Action != create {
			planned[cmp.Or(c.Previous.Addr, c.Resource.Addr)] = object{c.Resource.Addr, c.Action}
		}
	}
	objects := map[string]object{}
	for _, x := range storedIn(t, w) {
		objects[x.identity] = cmp.Or(planned[x.address], object{address: x.address})
	}
	return objects
}

// judge fails the test if the remedy did harm, or if it was promised to keep every
// surviving item's objects and doesn't.
func (s scenario) judge(t *testing.T, first, second map[string]object, promised bool) {
	t.Helper()
	was, now := s.before.truths(), s.after.truths()
	places := map[truth]string{}
	for address, truth := range now {
		places[truth] = address
	}
	for id, before := range first {
		after := second[id]
		place, survives := places[was[before.address]]
		_, isAPlace := now[after.address]
		switch {
		case after.address != before.address && after.address != place && (survives || isAPlace):
			t.Errorf("%s was moved to %s, but belongs at %q", before.address, after.address, place)
		case survives && before.kept() && !after.kept():
			t.Errorf("%s was kept, and is now to be %v", before.address, after.action)
		case place == before.address && before.action == "" && after.action != "":
			t.Errorf("%s was right as it was, and is now to be %v", before.address, after.action)
		case promised && survives && (after.address != place || !after.kept()):
			t.Errorf("after exit code 0, the object of %s is at %s and to be %v", place, after.address, after.action)
		case promised && !survives && after.kept():
			t.Errorf("after exit code 0, a dropped item's object serves %s", after.address)
		}
	}
}
