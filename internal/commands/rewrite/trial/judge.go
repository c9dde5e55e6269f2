package trial

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// Outcome is how one of the two plans ended.
type Outcome struct {
	// Plan may be partial, or nil, if there are Errors.
	Plan *plan.Plan
	// Errors is what the CLI printed, if it failed.
	Errors string
}

// Result is what a trial shows.
type Result struct {
	Lists []List
	// Survivors lists the positions that have survived, and that nothing has reported yet.
	Survivors []Survivor
}

// Survivor is a block in which a position has survived.
type Survivor struct {
	Address string
	// Attributes lists those that change for another item, or the one in which the plan Fails.
	// There are none if it is the block's keys that change.
	Attributes []string
	Fails      bool
}

// Judge compares the two plans with the one that proved the rewrite.
func (t *Trial) Judge(early, last Outcome) Result {
	result := Result{Lists: slices.Clone(t.Lists)}
	if early.Errors != "" && last.Errors == "" {
		result.Survivors = t.failedPicks(early.Errors)
	}
	if early.Plan != nil && last.Plan != nil {
		for _, changed := range t.changedItems(early.Plan, last.Plan) {
			if !slices.ContainsFunc(result.Survivors, func(s Survivor) bool { return s.Address == changed.Address }) {
				result.Survivors = append(result.Survivors, changed)
			}
		}
	}
	if failures := readFailures(early.Errors + last.Errors); early.Errors+last.Errors != "" && len(result.Survivors) == 0 {
		reason := "a plan without one item fails"
		if len(failures) > 0 {
			reason += " at " + source.Position(failures[0].at) + " (" + failures[0].summary + ")"
		}
		for i, list := range result.Lists {
			if list.Untried == "" {
				result.Lists[i].Untried = reason
			}
		}
	}
	return result
}

// changes is what an edit does to the instances of one block that stay.
type changes struct {
	// staying counts them, and changed counts for each attribute those in which it changes.
	staying int
	changed map[string]int
	// gainsKeys is true if the block gets an instance that it didn't have.
	gainsKeys bool
}

var placeInList = regexp.MustCompile(`\[\d+\]`)

// changesIn compares the repeated instances of an edited plan with those of the proved one.
// A single resource is no item: all that it can take from a list is the whole, or a fixed pick.
func changesIn(proved map[string]*plan.Instance, edited *plan.Plan) map[string]*changes {
	all := map[string]*changes{}
	for _, x := range edited.Instances {
		today := proved[x.Path().String()]
		if !x.Repeated() || x.Block.IsKeyed() || (today != nil && len(today.Block.Instances) == 1) {
			continue
		}
		if all[x.Block.Name] == nil {
			all[x.Block.Name] = &changes{changed: map[string]int{}}
		}
		c := all[x.Block.Name]
		switch {
		case x.Removed():
		case today == nil:
			c.gainsKeys = true
		default:
			c.staying++
			if x.Action != plan.NoOp {
				// Which places of a list change depends on which item it loses.
				attributes := x.DiffersFrom(today)
				for at, attribute := range attributes {
					attributes[at] = placeInList.ReplaceAllString(attribute, "")
				}
				for _, attribute := range slices.Compact(slices.Sorted(slices.Values(attributes))) {
					c.changed[attribute]++
				}
			}
		}
	}
	return all
}

func (t *Trial) changedItems(early, last *plan.Plan) (survivors []Survivor) {
	proved := t.proved.ByPath()
	withoutEarly, withoutLast := changesIn(proved, early), changesIn(proved, last)
	// An allocator that both plans disturb changes its users in both.
	alsoLast, e := disturbed(proved, last), excuses{t, disturbed(proved, early)}
	maps.DeleteFunc(e.disturbed, func(name string, _ bool) bool { return alsoLast[name] && strings.Contains(name, "keyed_placement.") })
	for _, b := range early.Blocks {
		c, other := withoutEarly[b.Name], withoutLast[b.Name]
		if c == nil || other == nil {
			continue
		}
		var attributes []string
		for _, attribute := range slices.Sorted(maps.Keys(c.changed)) {
			// What changes for the items before the dropped one, too, takes the list whole.
			takesWhole := other.changed[attribute] > 0 || (c.staying > 1 && c.changed[attribute] == c.staying)
			if !takesWhole && !e.cover(b.Name, attribute) {
				attributes = append(attributes, attribute)
			}
		}
		if len(attributes) > 0 || (c.gainsKeys && !other.gainsKeys && !e.cover(b.Name, "for_each")) {
			survivors = append(survivors, Survivor{Address: b.Name, Attributes: attributes})
		}
	}
	return survivors
}

// failure is one of the errors that a CLI printed. Its detail may quote values, and is never shown.
type failure struct {
	summary, detail string
	at              hcl.Range
}

var (
	errorHeading = regexp.MustCompile(`(?m)^Error: `)
	errorPlace   = regexp.MustCompile(`(?m)^  on (.+) line (\d+)`)
	// pastTheEnd matches the errors of a number that is too large for a list. Other errors
	// come from a reference to the dropped item by its name, which would fail under count too.
	pastTheEnd = regexp.MustCompile(`index (is|must not be) greater than (or equal to )?the length`)
)

func readFailures(printed string) (failures []failure) {
	for _, text := range errorHeading.Split(printed, -1)[1:] {
		if place := errorPlace.FindStringSubmatch(text); place != nil {
			summary, detail, _ := strings.Cut(text, "\n")
			line, _ := strconv.Atoi(place[2])
			at := hcl.Range{Filename: strings.ReplaceAll(place[1], `\`, "/"), Start: hcl.Pos{Line: line}}
			failures = append(failures, failure{strings.TrimSpace(summary), source.OneLine(detail), at})
		}
	}
	return failures
}

// failedPicks returns the places where a number that outlived its position picks past a list's end.
func (t *Trial) failedPicks(printed string) (survivors []Survivor) {
	for _, f := range readFailures(printed) {
		if !pastTheEnd.MatchString(f.detail) {
			continue
		}
		address, argument := t.blockAt(f.at)
		survivor := Survivor{Address: address, Attributes: []string{argument}, Fails: true}
		isCovered := excuses{Trial: t}.cover(address, argument)
		if address == "" {
			// A local or an output may serve any block, and so one that is reported.
			survivor, isCovered = Survivor{Address: source.Position(f.at), Fails: true}, len(t.unsettled) > 0
		}
		if !isCovered && !slices.ContainsFunc(survivors, func(s Survivor) bool { return s.Address == survivor.Address }) {
			survivors = append(survivors, survivor)
		}
	}
	return survivors
}

// blockAt returns the block and the argument that hold a line, if any do.
func (t *Trial) blockAt(at hcl.Range) (address, argument string) {
	// The CLI names a file as the root module sees it.
	name := path.Join(t.rewritten.Root().Dir, at.Filename)
	holds := func(r hcl.Range) bool {
		return r.Filename == name && r.Start.Line <= at.Start.Line && at.Start.Line <= r.End.Line
	}
	for _, s := range t.rewritten.Scopes {
		for _, b := range s.Blocks {
			if !holds(b.Range()) {
				continue
			}
			source.EachArgument(b.Block, func(a *hclsyntax.Attribute, _ []*hclsyntax.Block) {
				if holds(a.SrcRange) {
					argument = a.Name
				}
			})
			return s.AddressOf(b), argument
		}
	}
	return "", ""
}
