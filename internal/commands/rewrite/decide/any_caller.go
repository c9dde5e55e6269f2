package decide

// With [Options.Slots], a rewrite must fit callers that were never seen. The values that were
// seen may still show how a list is meant, but the plan may not lean on them. This file has
// the rules that differ.

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// MostSlots is the highest [Options.Slots].
const MostSlots = longestRange

func (f *folder) isForAnyCaller() bool { return f.selection.Slots > 0 }

// nameFormulas stands in for [findLimits]. A count such as max(length(L), length(M)) may be more
// or less than either length, so its blocks join no list's group, and only take their keys from one.
func nameFormulas(f *folder) {
	for _, b := range f.remaining() {
		if b.Measures && b.Count.Kind == facts.Choice {
			f.leave(b, b.CountExpr().Range(), "a condition chooses its count, so for some callers no list has one item for each of its instances")
		}
		if b.Count.Kind != facts.Formula {
			continue
		}
		lengths := slices.DeleteFunc(b.Count.Lengths(f.Module.Module), func(length facts.Count) bool {
			return f.IsOther(length.List) || f.InAny(func(i *facts.Instance) bool { return f.Number(i, length.Size) != f.Number(i, b.Count.Size) })
		})
		if len(lengths) > 0 {
			b.Count.List = lengths[0].List
		}
	}
}

// limitForAnyCaller keeps a group's count in charge, unless it is the key list's own length.
func limitForAnyCaller(f *folder, g *Group) {
	length := facts.Count{Identity: facts.LengthIdentity(f.Module.Module, g.List)}
	if g.Limit = nil; g.Count.Identity != length.Identity {
		g.Limit = &Limit{Size: g.Count.Size}
		if len(g.Users) > len(g.Members) {
			f.leaveGroup(g, "a factor of its count need not be the length of %s", f.Describe(g.List))
		}
	}
}

// ExtraKey is the format of the keys of a group's instances beyond the end of its key list.
const ExtraKey = "extra %d"

// padKeys gives a key to each of those instances.
func padKeys(f *folder, g *Group) {
	for _, i := range f.Instances {
		for extra := range max(0, f.size(i, g)-len(g.Keys[i])) {
			g.Keys[i] = append(g.Keys[i], fmt.Sprintf(ExtraKey, extra))
		}
	}
}

var idWord = regexp.MustCompile(`(?i)(^|_)(id|arn|self_link)s?$`)

// holdsIDs reports whether callers are likely to fill a list from resources that they create
// in the same plan. Count takes such a list, and for_each doesn't.
func holdsIDs(f *folder, g *Group) bool {
	return f.isForAnyCaller() && f.TakesInputs && (idWord.MatchString(g.Key) || (g.Key == "." && idWord.MatchString(facts.ListName(g.List))))
}

// isItsOwnKey reports whether each item of a group's key list is sure to be its own key.
func isItsOwnKey(f *folder, g *Group) bool {
	return g.Key == "." && g.Limit == nil && declaredItemType(f.Values, g.List) == cty.String
}

// fitsAnyTargets reports whether a placement gives what a binding's lookups gave, whatever its list holds.
func fitsAnyTargets(b *Binding) bool {
	return b.Modulus == nil && !slices.ContainsFunc(b.Lookups, func(l *Lookup) bool { return l.Padding != nil || (!l.Wraps && l.Optional) })
}

// usePosition lets a lookup stay as it is written, and pick by where the instance's key stands.
func usePosition(f *folder, g *Group, l *Lookup) {
	if l.In.Group != g {
		f.leave(l.In, l.Node.Range(), "it pairs %s with a factor of its count, and their lengths may differ", f.listName(l.Lookup))
	}
	f.decided.Uses[l.Index] = Use{Kind: Position, In: l.In, Group: g, Lookup: l}
}

// checkSlots reports the groups that already have more instances than there are slots.
func checkSlots(f *folder) {
	for _, g := range f.decided.Groups {
		most := 0
		for _, keys := range g.Keys {
			most = max(most, len(keys))
		}
		if f.isForAnyCaller() && g.Form != Numbered && len(g.Members) > 0 && most > f.selection.Slots {
			b := g.Members[0]
			f.problems.Addf("", "%s: %s is keyed by %s, which has %s today, but --slots is %d. Pass the most that any caller could have",
				source.Position(b.CountExpr().Range()), b.Address(), keySource(f, g), problem.Count(most, "item"), f.selection.Slots)
		}
	}
}

// isPadded reports whether every lookup of a binding gives a filler once its list ends.
func isPadded(b *Binding) bool {
	return !slices.ContainsFunc(b.Lookups, func(l *Lookup) bool { return l.Padding == nil })
}
