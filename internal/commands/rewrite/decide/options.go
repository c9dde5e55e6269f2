package decide

import (
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// Options are the user's choices.
type Options struct {
	// Only limits the candidates to these blocks, and to those within these module calls.
	Only []string
	// Keys is a block's address → a key as key_by takes it, or a list to take the keys from.
	Keys map[string]string
	// Parallel and Rotate name lists as the source writes them, with or without their
	// module's address in front.
	Parallel, Rotate []string
	// Shared is true if other states use the code, with values that can't be seen from here.
	Shared bool
	// Slots, if it is not 0, is the most items that a list may have. Instances are then keyed by
	// their slot, and the rewrite must fit whatever values a caller passes.
	Slots int
}

// Selection is the options with their addresses looked up.
type Selection struct {
	Options
	only map[*source.Block]bool
	keys map[*source.Block]string
}

// Select looks up the options. It is an error if one names nothing in the source.
func (o Options) Select(config *source.Config) (Selection, error) {
	s := Selection{o, map[*source.Block]bool{}, map[*source.Block]string{}}
	var problems problem.List
	find := func(flag, text string) []*source.Block {
		blocks := blocksAt(config, text)
		if len(blocks) == 0 {
			problems.Addf(flag, "%s names %q, but the root module and its local modules have no such block%s", flag, text, problem.Suggest(text, addresses(config)))
		}
		return blocks
	}
	for _, text := range o.Only {
		for _, block := range find("--only", text) {
			s.include(block)
		}
	}
	for _, text := range slices.Sorted(maps.Keys(o.Keys)) {
		for _, block := range find("--key", text) {
			s.keys[block] = o.Keys[text]
		}
	}
	for _, list := range slices.Concat(o.Parallel, o.Rotate) {
		if !slices.ContainsFunc(config.Modules, func(m *source.Module) bool { return mentions(m, list) }) {
			problems.Addf("", "the configuration has no list %q. Write it as the source does, as in var.zones", list)
		}
	}
	for _, list := range o.Parallel {
		if slices.Contains(o.Rotate, list) {
			problems.Addf("", "%q is given to both --parallel and --rotate. Choose one", list)
		}
	}
	return s, problems.Err()
}

// blocksAt returns the block that an address names, in each root that has it.
func blocksAt(config *source.Config, text string) (blocks []*source.Block) {
	path, err := address.Parse(text)
	if err != nil {
		return nil
	}
	for _, root := range config.Roots {
		if found := root.Find(path.Traversal()); len(found) > 0 {
			blocks = append(blocks, found[len(found)-1])
		}
	}
	return blocks
}

func (s Selection) include(block *source.Block) {
	if s.only[block] {
		return
	}
	s.only[block] = true
	if block.Child != nil {
		for _, inner := range block.Child.Blocks {
			s.include(inner)
		}
	}
}

func (s Selection) includesAny(blocks []*source.Block) bool {
	return len(s.Only) == 0 || slices.ContainsFunc(blocks, func(b *source.Block) bool { return s.only[b] })
}

func (s Selection) isCandidate(b *facts.Block) bool {
	return b.Shifts && !b.Ignored() && s.includesAny([]*source.Block{b.Block})
}

// Facts reads those facts of a configuration that the decisions may stand on.
func (s Selection) Facts(config *source.Config) *facts.Source {
	if s.Slots > 0 {
		return facts.ReadForAnyCaller(config)
	}
	return facts.Read(config)
}

// NeedsValues reports whether the decision about a block depends on what its lists hold.
func (s Selection) NeedsValues(b *facts.Block) bool {
	return s.isCandidate(b) && firstObstacle(b) == nil
}

// sameList reports whether a flag's value names a list of a module.
func sameList(m *source.Module, flag, list string) bool {
	return withoutSpaces(flag) == withoutSpaces(list) || withoutSpaces(flag) == withoutSpaces(m.Address+"."+list)
}

func mentions(m *source.Module, list string) bool {
	list = withoutSpaces(strings.TrimPrefix(list, m.Address+"."))
	return list != "" && slices.ContainsFunc(m.Files, func(f *source.File) bool {
		return strings.Contains(withoutSpaces(string(f.Content)), list)
	})
}

func withoutSpaces(text string) string {
	return strings.Join(strings.Fields(text), "")
}

func addresses(config *source.Config) (all []string) {
	for _, m := range config.Modules {
		for _, block := range m.Blocks {
			all = append(all, block.Address())
		}
	}
	return all
}
