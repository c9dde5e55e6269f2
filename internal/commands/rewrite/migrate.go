package rewrite

import (
	"path"
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// Migration is a configuration with its candidates found.
type Migration struct {
	config  *source.Config
	options Options
	modules []*module
}

// Result is a rewritten configuration.
type Result struct {
	// Files lists the files that are new or changed, sorted by path.
	Files     []File
	Rewritten []Rewritten
	Left      []Left
	// Notes are sentences on what now works differently.
	Notes []string
	// Questions must be answered first. While there are any, there is nothing else.
	Questions []Question
	Moves     Moves
}

// File is a file's content before and after. A new file has none before.
type File struct {
	Path          string
	Before, After []byte
}

// Place is where a block is.
type Place struct {
	// Address is the block's address, and Position is "file:line".
	Address, Position string
}

// Rewritten is a block that now has keys.
type Rewritten struct {
	Place
	// KeyList is the list that the keys come from.
	KeyList   string
	Instances int
}

// Left is a block that keeps its count.
type Left struct {
	Place
	Reason string
}

// Question is something that only the user can decide.
type Question struct {
	Place
	Text    string
	Answers []Answer
}

// Answer is a flag that settles a question.
type Answer struct {
	Flag, Value, Meaning string
}

// New finds the candidates. It is an error if an option names nothing in the source.
func New(config *source.Config, options Options) (*Migration, error) {
	selection, err := options.resolve(config)
	if err != nil {
		return nil, err
	}
	migration := &Migration{config: config, options: options}
	fixed := importedByExpression(config)
	for _, m := range config.Modules {
		migration.modules = append(migration.modules, newModule(m, selection, fixed))
	}
	return migration, nil
}

// Rewrite returns the new files, given the values that the probes showed. It is an
// error if a key list has duplicates.
func (mg *Migration) Rewrite(instances []Instance) (*Result, error) {
	result := &Result{}
	var problems problem.List
	for _, m := range mg.modules {
		m.instances = slices.DeleteFunc(slices.Clone(instances), func(i Instance) bool { return i.moduleIn(mg.config) != m.Module })
		m.decide()
		problems.Add(m.problems.Err())
		result.Questions = append(result.Questions, m.questions...)
	}
	if err := problems.Err(); err != nil || len(result.Questions) > 0 {
		return result, err
	}

	edits := fileEdits{}
	for _, m := range mg.modules {
		m.report(result)
		result.Moves.add(m)
		if len(m.groups) > 0 {
			m.edit(edits)
			m.requireProvider(edits, mg.providerSource())
		}
	}
	result.Moves.editImports(mg.config.Root(), edits)
	if blocks := result.Moves.blocks(); blocks != "" {
		edits.appendTo(mg.config.Root(), "moved.tf", blocks)
	}
	for file, changes := range edits {
		result.Files = append(result.Files, File{file.Path, file.Content, file.Edited(changes)})
	}
	slices.SortFunc(result.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return result, nil
}

type fileEdits map[*source.File][]source.Edit

func (e fileEdits) add(file *source.File, edits ...source.Edit) {
	if len(edits) > 0 {
		e[file] = append(e[file], edits...)
	}
}

// appendTo adds blocks at the end of a module's file, which may be a new one.
func (e fileEdits) appendTo(m *source.Module, name, blocks string) {
	file := &source.File{Path: path.Join(m.Dir, name)}
	if at := slices.IndexFunc(m.Files, func(f *source.File) bool { return f.Path == file.Path }); at >= 0 {
		file = m.Files[at]
	}
	e.add(file, file.Append(blocks))
}
