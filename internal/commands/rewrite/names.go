package rewrite

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/counted"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// groupNames holds the names of what a group declares. Each is given out when it is
// first used, so that only what is used gets declared.
type groupNames struct {
	list, items, keys, slots, slotsResource, keyColumn string
	// subsets lists the keys of the blocks that have a limit, or more conditions than the group.
	subsets []subset
}

type subset struct {
	name       string
	conditions conditions
	limit      hclsyntax.Expression
}

// name fills in a name if it is still empty, with a number after it if the wanted one is in use.
func (m *module) name(name *string, scope, wanted string) string {
	wanted = strings.ReplaceAll(wanted, "-", "_")
	for n := 1; *name == ""; n++ {
		candidate := wanted
		if n > 1 {
			candidate = fmt.Sprintf("%s_%d", wanted, n)
		}
		if full := scope + "." + candidate; !m.taken[full] && !m.Declares(full) {
			*name, m.taken[full] = candidate, true
		}
	}
	return *name
}

func (m *module) local(name *string, wanted string) string {
	return "local." + m.name(name, "local", wanted)
}

// noun returns a word for one of a group's items, such as "subnet".
func (g *group) noun() string {
	name := listSuffix.ReplaceAllString(lastName(g.list), "")
	if slices.Contains([]string{"", "names", "list", "items"}, name) || len(g.columns()) > 0 {
		return blockNoun(g.blocks[0])
	}
	return singular(name)
}

var listSuffix = regexp.MustCompile(`_(names|list|cidrs?|cidr_blocks)$`)

// blockNoun returns "public_subnet" for aws_subnet.public, and "subnet" for aws_subnet.this.
func blockNoun(b *counted.Block) string {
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
func itemNoun(l *counted.Lookup) string {
	if l.Target != nil {
		return blockNoun(l.Target) + "_key"
	}
	argument := strings.Trim(notInName.ReplaceAllString(strings.ToLower(l.Argument), "_"), "_0123456789")
	return singular(cmp.Or(lastName(l.List), argument, "item"))
}

// lastName returns "zones" for var.zones, local.network.zones or data.cloud_zones.all.names,
// and "" for an expression that has no such name.
func lastName(list hclsyntax.Expression) string {
	if args := source.Call(list, "tolist", "sort", "keys"); len(args) == 1 {
		list = source.Unwrap(args[0])
	}
	steps := source.Traversal(list)
	if len(steps) < 2 {
		return ""
	}
	name := source.StepName(steps[len(steps)-1])
	if steps.RootName() == "data" && (name == "names" || name == "ids") {
		_, name, _ = strings.Cut(source.StepName(steps[1]), "_")
	}
	return name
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
