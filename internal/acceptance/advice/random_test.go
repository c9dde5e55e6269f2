package advice_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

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

func write(w *tftest.Workspace, files map[string]string) {
	for name, content := range files {
		w.Write(name, content)
	}
	if strings.Contains(files["main.tf"], "module ") {
		w.Run("get")
	}
}

func (s scenario) run(t *testing.T) (outcome string) {
	w := newWorkspace(t, "")
	// Each run of the CLI is too short to gain from collecting garbage or from a second core.
	w.Dir.Env = append(w.Dir.Env, "GOGC=off", "GOMEMLIMIT=1GiB", "GOMAXPROCS=1")
	write(w, s.before.files())
	w.Apply()
	write(w, s.after.files())
	plan := w.Plan()
	defer func() {
		if t.Failed() {
			t.Log(s)
		}
	}()
	if s.command == "" {
		return s.runOrdinary(t, w, plan)
	}

	first := objectsIn(t, plan)
	w.Write("plan.json", plan.JSON())
	args := []string{s.command, "plan.json"}
	if s.rehearsed {
		args = args[:1]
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
		second = objectsIn(t, w.Plan())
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
func (s scenario) runOrdinary(t *testing.T, w *tftest.Workspace, plan *tftest.Plan) (outcome string) {
	plan.ExpectFindings()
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
	actions tfjson.Actions
}

func (o object) kept() bool { return o.actions.NoOp() || o.actions.Update() }

// objectsIn returns a plan's old objects, by something that each alone has.
func objectsIn(t *testing.T, p *tftest.Plan) map[string]object {
	t.Helper()
	var plan tfjson.Plan
	tftest.Check(t, json.Unmarshal([]byte(p.JSON()), &plan))
	objects := map[string]object{}
	for _, change := range plan.ResourceChanges {
		if before, ok := change.Change.Before.(map[string]any); ok {
			objects[fmt.Sprint(before["id"], before["endpoint"])] = object{change.Address, change.Change.Actions}
		}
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
			t.Errorf("%s was kept, and is now to be %v", before.address, after.actions)
		case place == before.address && before.actions.NoOp() && !after.actions.NoOp():
			t.Errorf("%s was right as it was, and is now to be %v", before.address, after.actions)
		case promised && survives && (after.address != place || !after.kept()):
			t.Errorf("after exit code 0, the object of %s is at %s and to be %v", place, after.address, after.actions)
		case promised && !survives && after.kept():
			t.Errorf("after exit code 0, a dropped item's object serves %s", after.address)
		}
	}
}
