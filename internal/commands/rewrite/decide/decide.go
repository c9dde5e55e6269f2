package decide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// Decide returns the decisions that fit all the given states. It is an error if a key
// list has duplicates.
func Decide(src *facts.Source, states []facts.State, selection Selection) (*Decisions, error) {
	d, err := decideOn(src, states, selection)
	if err != nil || len(d.Left) == 0 || selection.Shared {
		return d, err
	}
	// A list that no state chooses need not hold a block back. If it would shift, it is reported.
	narrowed, forks := src.Narrowed(states)
	if narrowed == nil {
		return d, nil
	}
	better, err := decideOn(narrowed, states, selection)
	if err != nil || (len(better.Questions) == 0 && len(better.Rewritten) <= len(d.Rewritten)) {
		return d, nil //nolint:nilerr // The first decisions stand, and they have no fault.
	}
	if len(better.Questions) == 0 {
		better.remarkOnForks(forks)
	}
	return better, nil
}

func decideOn(src *facts.Source, states []facts.State, selection Selection) (*Decisions, error) {
	var folders []*folder
	for _, m := range src.Modules {
		folders = append(folders, newFolder(m.In(states...), selection))
	}
	// Leaving one block can rule out others, in any module, or make a list needless.
	for left := -1; left != countLeft(folders); {
		left = countLeft(folders)
		for _, f := range folders {
			f.attempt()
		}
		if left == countLeft(folders) {
			keepAgreement(folders, src.Places)
		}
	}

	d := &Decisions{}
	var problems problem.List
	for _, f := range folders {
		problems.Add(f.problems.Err())
		d.Questions = append(d.Questions, f.questions...)
	}
	if err := problems.Err(); err != nil || len(d.Questions) > 0 {
		return d, err
	}
	for _, f := range folders {
		d.add(f)
	}
	d.remarkOn(src.Places, folders, selection)
	return d, nil
}

// folder is one module while it is being decided.
type folder struct {
	facts.Values
	selection Selection
	// candidates includes those that are left.
	candidates []*Member
	left       map[*Member]Verdict
	outcome
}

// outcome is what follows from the set of candidates that are not left.
type outcome struct {
	decided   *Module
	questions []Question
	problems  problem.List
}

func newFolder(values facts.Values, selection Selection) *folder {
	f := &folder{Values: values, selection: selection, left: map[*Member]Verdict{}}
	for _, b := range f.Counted {
		if !selection.isCandidate(b) {
			continue
		}
		member := &Member{Block: b, Count: b.Count, Instances: map[*facts.Instance]int{}}
		for _, l := range b.Lookups {
			member.lookups = append(member.lookups, *l)
		}
		for _, i := range f.Instances {
			member.Instances[i] = f.Count(i, b)
		}
		f.candidates = append(f.candidates, member)
		checkCandidate(f, member)
	}
	if f.isForAnyCaller() {
		nameFormulas(f)
	} else {
		straightenLookups(f)
		findLimits(f)
		widenSlices(f)
	}
	return f
}

func checkCandidate(f *folder, b *Member) {
	if obstacle := firstObstacle(b.Block); obstacle != nil {
		f.leave(b, obstacle.At, "%s", obstacle.Reason)
	}
	switch count := b.CountExpr(); {
	case len(f.Instances) == 0:
		f.leave(b, count.Range(), "its module has no instance in this state, so the list can't be seen")
	case b.Count.List != nil && f.Sensitive(b.Count.List):
		f.leave(b, count.Range(), sensitiveList, f.Describe(b.Count.List))
	case f.Sensitive(count):
		f.leave(b, count.Range(), "its count depends on a sensitive value, which for_each refuses")
	}
}

// firstObstacle returns what rules out every rewrite of a block, if anything does.
func firstObstacle(b *facts.Block) *facts.Obstacle {
	if at := slices.IndexFunc(b.Obstacles, func(o facts.Obstacle) bool { return b.Measures || !o.OnlyToKeys }); at >= 0 {
		return &b.Obstacles[at]
	}
	return nil
}

// attempt decides about the candidates that are not left. It stops early once it leaves another.
func (f *folder) attempt() {
	left := len(f.left)
	f.outcome = outcome{decided: &Module{Module: f.Module, Members: map[*source.Block]*Member{}, Uses: map[hclsyntax.Expression]Use{}, Slots: f.selection.Slots}}
	formGroups(f)
	for _, step := range []func(*folder, *Group){chooseKeys, crossKeys, checkKeyedMembers, bindLookups, bindNumbers} {
		for _, g := range f.decided.Groups {
			step(f, g)
		}
		if left != len(f.left) {
			return
		}
	}
	checkTriggers(f)
	checkSlots(f)
}

func countLeft(folders []*folder) (n int) {
	for _, f := range folders {
		n += len(f.left)
	}
	return n
}

// leave records that a candidate keeps its count. The first reason stands.
func (f *folder) leave(b *Member, at hcl.Range, format string, args ...any) {
	if _, already := f.left[b]; !already && b != nil {
		f.left[b] = Verdict{b.Address(), at, fmt.Sprintf(format, args...)}
	}
}

func (f *folder) leaveGroup(g *Group, format string, args ...any) {
	for _, b := range g.Users {
		f.leave(b, b.CountExpr().Range(), format, args...)
	}
}

func (f *folder) remaining() []*Member {
	return slices.DeleteFunc(slices.Clone(f.candidates), func(b *Member) bool {
		_, left := f.left[b]
		return left
	})
}

// ask records a question, once. Blocks that are switched off are left instead, so that
// they don't hold up the rest.
func (f *folder) ask(blocks []*Member, at hcl.Range, text string, answers ...Answer) {
	if slices.ContainsFunc(blocks, func(b *Member) bool { return b.Matters && f.HasInstances(b.Block) }) {
		isAsked := func(q Question) bool { return slices.Equal(q.Answers, answers) && (len(answers) > 0 || q.Text == text) }
		if !slices.ContainsFunc(f.questions, isAsked) {
			f.questions = append(f.questions, Question{blocks[0].Address(), at, text, answers})
		}
		return
	}
	var flags []string
	for _, answer := range answers[:min(2, len(answers))] {
		flags = append(flags, answer.Flag+" "+answer.Value)
	}
	for _, b := range blocks {
		if len(flags) == 0 {
			f.leave(b, at, "it has no instances here, and no list has items that can be keys")
		}
		f.leave(b, at, "it has no instances here, and needs a flag such as %s", strings.Join(flags, " or "))
	}
}
