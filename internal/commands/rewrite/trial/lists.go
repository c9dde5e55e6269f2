package trial

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/decide"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
)

// holder is a place that the trial edits.
type holder struct {
	*facts.Holder
	// today is its value, if it is a variable of the root module.
	today cty.Value
}

func (h holder) is(other holder) bool {
	return h.Name == other.Name && slices.Equal(h.Path, other.Path)
}

func (h holder) isMadeFrom(other holder) bool {
	return h.Name != other.Name && slices.Contains(h.MadeFrom, other.Name)
}

// bundle is the holders that must lose an item together.
type bundle struct {
	names   []string
	holders []holder
	untried string
}

func (b *bundle) has(h holder) bool { return slices.ContainsFunc(b.holders, h.is) }

// chooseLists returns every keyed list, and the holders of those that can be tried.
func chooseLists(decisions *decide.Decisions, state facts.State) (lists []List, holders []holder) {
	var bundles []*bundle
	for _, m := range decisions.Modules {
		for _, g := range m.Groups {
			if g.Form == decide.Keyed {
				bundles = append(bundles, bundlesOf(m.In(state), g, state)...)
			}
		}
	}
	bundles = joinBundles(bundles)
	for _, b := range bundles {
		if slices.ContainsFunc(bundles, func(other *bundle) bool { return other != b && upsets(b, other) }) {
			b.untried = cmp.Or(b.untried, "one of several parallel lists is made from it")
		}
	}
	edited := slices.DeleteFunc(slices.Clone(bundles), func(b *bundle) bool { return b.untried != "" })
	for _, b := range bundles {
		if b.untried == "" {
			holders = append(holders, b.ownHolders(edited)...)
		}
		for _, name := range b.names {
			// A module's list counts as tried if it is in any call of the module.
			if at := slices.IndexFunc(lists, func(l List) bool { return l.Name == name }); at < 0 {
				lists = append(lists, List{name, b.untried})
			} else if b.untried == "" {
				lists[at].Untried = ""
			}
		}
	}
	return lists, holders
}

// ownHolders returns those of the bundle's holders that the trial edits. One that is made from another
// follows by itself. If the whole bundle does, and not item by item, it may lose none, and counts as untried.
func (b *bundle) ownHolders(edited []*bundle) (own []holder) {
	isSureToShrink := false
	for _, h := range b.holders {
		var sources []holder
		for _, other := range edited {
			sources = append(sources, slices.DeleteFunc(slices.Clone(other.holders), func(first holder) bool { return !h.isMadeFrom(first) })...)
		}
		if len(sources) == 0 {
			own = append(own, h)
		}
		isSureToShrink = isSureToShrink || len(sources) == 0 || slices.ContainsFunc(sources, func(first holder) bool { return first.Order == h.Order })
	}
	if !isSureToShrink {
		b.untried = "it is made from another list, and only that one is edited"
	}
	return own
}

// bundlesOf returns a group's bundle in each call of its module.
func bundlesOf(v facts.Values, g *decide.Group, state facts.State) (bundles []*bundle) {
	lists, untried := []hclsyntax.Expression{g.List}, ""
	for _, b := range g.Bindings {
		switch {
		case !b.IsParallel():
		case b.Target != nil && b.Target.List != nil:
			lists = append(lists, b.Target.List)
		case b.Target == nil && len(v.AllItems(b.List())) > 0:
			lists = append(lists, b.List())
		}
	}
	measuresKeyList := func(length facts.Count) bool { return v.List(length.List).SameOrder(v.List(g.List)) }
	switch {
	case !v.InAny(func(i *facts.Instance) bool { return len(g.Keys[i]) > 1 }):
		untried = "it has fewer than two items"
	case g.Limit != nil && !slices.ContainsFunc(g.Count.Lengths(v.Module.Module), measuresKeyList):
		untried = v.Describe(g.Limit.Size) + " says how many of its items are in use"
	}
	for _, list := range lists[1:] {
		if v.InAny(func(i *facts.Instance) bool { return !dropAlike(len(v.Items(i, g.List)), len(v.Items(i, list))) }) {
			untried = cmp.Or(untried, v.Name(list)+" has another length")
		}
	}
	for call, root := range v.List(g.List).Roots {
		if root != state.Root {
			continue
		}
		b := &bundle{names: []string{strings.TrimPrefix(v.Address+"."+v.Describe(g.List), ".")}, untried: untried}
		for _, list := range lists {
			// A module's output that has an item for each key loses one by itself.
			followsKeys := list != g.List && v.List(list).Orders[call] == v.List(g.List).Orders[call]
			switch h, found := locate(v.List(list).Holders[call], state); {
			case !found && !followsKeys:
				b.untried = cmp.Or(b.untried, "the items of "+v.Name(list)+" are not written one by one in a variable or a local")
			case found && !b.has(h):
				b.holders = append(b.holders, h)
			}
		}
		bundles = append(bundles, b)
	}
	return bundles
}

// dropAlike reports whether two parallel lists would lose the same early item.
func dropAlike(keys, other int) bool {
	return keys < 2 || other == 0 || Early.index(keys) == Early.index(other)
}

func locate(h *facts.Holder, state facts.State) (holder, bool) {
	if h == nil || h.Value != nil {
		return holder{Holder: h}, h != nil
	}
	today, shown := state.Variable(h.Label)
	return holder{h, today}, shown && today.IsWhollyKnown()
}

// joinBundles makes one of those that share a holder.
func joinBundles(all []*bundle) (joined []*bundle) {
	for _, b := range all {
		at := len(joined)
		for i, other := range slices.Backward(joined) {
			if !slices.ContainsFunc(b.holders, other.has) {
				continue
			}
			b.names, b.untried = slices.Concat(other.names, b.names), cmp.Or(other.untried, b.untried)
			b.holders = append(slices.DeleteFunc(b.holders, other.has), other.holders...)
			joined, at = slices.Delete(joined, i, i+1), i
		}
		joined = slices.Insert(joined, at, b)
	}
	return joined
}

// upsets reports whether an edit to one bundle would shorten only some of another's lists.
func upsets(b, other *bundle) bool {
	follows := func(h holder) bool { return slices.ContainsFunc(b.holders, h.isMadeFrom) }
	return slices.ContainsFunc(other.holders, follows) && slices.ContainsFunc(other.holders, func(h holder) bool { return !follows(h) })
}
