package render

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/decide"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// names gives out the names of one module.
type names struct {
	module *source.Module
	taken  map[string]bool
	// columns holds the attribute that each list has in its group's items.
	columns map[column]string
}

// column is a binding's list, or a key list or a factor, in the items of a group.
type column struct {
	in, factor *decide.Group
	binding    *decide.Binding
}

func newNames(m *source.Module) *names {
	return &names{m, map[string]bool{}, map[column]string{}}
}

// take returns the wanted name, with a number after it if it is in use in its scope.
func (n *names) take(scope, wanted string) string {
	wanted = strings.ReplaceAll(wanted, "-", "_")
	name := wanted
	for number := 2; n.taken[scope+"."+name] || n.module.Declares(scope+"."+name); number++ {
		name = fmt.Sprintf("%s_%d", wanted, number)
	}
	n.taken[scope+"."+name] = true
	return name
}

func (n *names) column(c column, wanted string) string {
	if n.columns[c] == "" {
		n.columns[c] = n.take(fmt.Sprintf("columns of %p", c.in), wanted)
	}
	return n.columns[c]
}

// noun returns a word for one of a group's items, such as "zone" for var.zones.
func noun(g *decide.Group) string {
	switch name := listSuffix.ReplaceAllString(facts.ListName(g.List), ""); {
	case g.Form == decide.Crossed:
		return noun(g.Outer) + "_" + noun(g.Inner)
	case g.Form == decide.Numbered:
		return cmp.Or(countedNoun(g.Count.Size), blockNoun(g.Users[0].Block))
	case name != "":
		return singular(name)
	}
	return blockNoun(g.Users[0].Block)
}

var countWords = regexp.MustCompile(`^(number_of|num|count|total|nb)(_|$)|_(count|number|num|total)$`)

// countedNoun returns "worker" for var.worker_count, and "" for a number that doesn't say what it counts.
func countedNoun(size hclsyntax.Expression) string {
	name := facts.ListName(size)
	if source.Traversal(size) == nil || !countWords.MatchString(name) {
		return ""
	}
	return singular(strings.TrimLeft(countWords.ReplaceAllString(name, ""), "0123456789_"))
}

var listSuffix = regexp.MustCompile(`_(names|list|cidrs?|cidr_blocks)$`)

// blockNoun returns "public_subnet" for aws_subnet.public, and "subnet" for aws_subnet.this.
func blockNoun(b *facts.Block) string {
	name := singular(b.Labels[len(b.Labels)-1])
	_, kind, _ := strings.Cut(b.Labels[0], "_")
	kind = kind[strings.LastIndex(kind, "_")+1:]
	switch {
	case b.Type == "module" || slices.Contains([]string{"", "data", "resource"}, kind) || strings.Contains(name, kind):
		return name
	case slices.Contains([]string{"this", "main", "default"}, name):
		return kind
	}
	return name + "_" + kind
}

var notInName = regexp.MustCompile(`[^a-z0-9_]+`)

// itemNoun returns a word for one item of the list that a lookup picks from.
func itemNoun(l *decide.Lookup) string {
	if source.Call(l.List, "values") != nil {
		return "value"
	}
	argument := strings.Trim(notInName.ReplaceAllString(strings.ToLower(l.Argument), "_"), "_0123456789")
	return singular(cmp.Or(facts.ListName(l.List), argument, "item"))
}

func singular(noun string) string {
	has := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return len(noun) > len(suffix) && strings.HasSuffix(noun, suffix) })
	}
	switch {
	case has("ies"):
		return strings.TrimSuffix(noun, "ies") + "y"
	case has("sses", "xes", "ches", "shes") && !has("caches") && noun != "caches":
		return strings.TrimSuffix(noun, "es")
	case has("s") && !has("ss", "us", "is", "as", "dns"):
		return strings.TrimSuffix(noun, "s")
	}
	return noun
}

func plural(noun string) string {
	switch {
	case strings.HasSuffix(noun, "y") && !strings.HasSuffix(noun, "ay") && !strings.HasSuffix(noun, "ey"):
		return strings.TrimSuffix(noun, "y") + "ies"
	case strings.HasSuffix(noun, "ss") || strings.HasSuffix(noun, "x") || strings.HasSuffix(noun, "ch"):
		return noun + "es"
	}
	return strings.TrimSuffix(noun, "s") + "s"
}
