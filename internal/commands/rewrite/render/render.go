// Package render is the last step of a migration: it writes decisions as new files, and as
// the moves of each state. It decides nothing but names and spelling. Package rewrite has
// the glossary.
package render

import (
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/decide"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// File is a file's content before and after. A new file has none before.
type File struct {
	Path          string
	Before, After []byte
}

// Edits holds the changes to each file.
type Edits map[*source.File][]source.Edit

// Source returns the edits that are the same for every state. The provider's address is for
// a configuration that doesn't yet require it.
func Source(config *source.Config, decisions *decide.Decisions, provider string) Edits {
	edits, provider := Edits{}, providerSource(config, provider)
	for _, m := range decisions.Modules {
		w := &writer{Module: m, names: newNames(m.Module.Module), declared: map[*decide.Group][]*declaration{}}
		editBlocks(w, edits)
		for _, g := range m.Groups {
			if text := declarationsOf(w, g); text != "" {
				edits.add(g.Users[0].File, source.Insert(g.Users[0].Start(), text))
			}
		}
		requireProvider(m.Module.Module, edits, provider)
		edits.appendTo(m.File("variables.tf"), strings.Join(w.variables, "\n"))
		edits.appendTo(m.File(MovesFile), staticMoves(m))
	}
	return edits
}

// Files returns the files that are new or changed, sorted by path.
func (e Edits) Files() (files []File) {
	for file, changes := range e {
		files = append(files, File{file.Path, file.Content, file.Edited(changes)})
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

func (e Edits) add(file *source.File, edits ...source.Edit) {
	if len(edits) > 0 {
		e[file] = append(e[file], edits...)
	}
}

// appendTo adds any blocks at the end of a file, which may be a new one.
func (e Edits) appendTo(file *source.File, blocks string) {
	if blocks != "" {
		e.add(file, file.Append(blocks))
	}
}

// writer spells the decisions about one module. A local or an allocator is declared when it
// is first referred to, so that only what is used gets declared.
type writer struct {
	*decide.Module
	names    *names
	declared map[*decide.Group][]*declaration
	// variables holds the blocks of the module's new inputs.
	variables []string
}
