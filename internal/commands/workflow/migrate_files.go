package workflow

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/render"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// unitMovesFile holds a unit's moves where its module has a moved.tf, which the unit's would hide.
const unitMovesFile = "moved_unit.tf"

func isMovesFile(name string) bool { return name == render.MovesFile || name == unitMovesFile }

// renderFiles works out the new files: the rewrite once, and the moves for each folder.
func (m *migration) renderFiles() (err error) {
	edits := render.Source(m.config, &m.result.Decisions, m.options.ProviderSource)
	for _, s := range m.states {
		s.Moves = render.MovesOf(&m.result.Decisions, s.facts)
	}
	for _, f := range m.folders {
		states := slices.DeleteFunc(slices.Clone(m.states), func(s *migratedState) bool { return s.folder != f })
		var moves render.Moves
		for _, s := range states {
			moves.Join(s.Moves)
			if m.options.Slots == 0 && !s.Moves.Equal(states[0].Moves) {
				m.result.UnlikeWorkspaces = []string{states[0].Name, s.Name}
				return nil
			}
		}
		file, err := m.movesFile(f)
		if err != nil {
			return err
		}
		moves.Write(f.module, file, edits)
	}
	if m.result.Files, err = m.eachRealFileOnce(edits.Files()); err != nil {
		return err
	}
	return m.findFilesOutside()
}

// movesFile returns the file that gets a folder's moves.
func (m *migration) movesFile(f *rootFolder) (file *source.File, err error) {
	if f.module.Dir == f.dir {
		return f.module.File(render.MovesFile), nil
	}
	file = &source.File{Path: path.Join(f.dir, render.MovesFile)}
	if f.module.File(render.MovesFile).Content != nil {
		file.Path = path.Join(f.dir, unitMovesFile)
	}
	file.Content, err = m.root.Files.ReadFile(file.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return file, nil
	}
	return file, err
}

// eachRealFileOnce leaves out the files that are links to one which is written already.
func (m *migration) eachRealFileOnce(files []render.File) (distinct []render.File, err error) {
	byTarget := map[string]render.File{}
	for _, file := range files {
		target := file.Path
		if file.Before != nil {
			if target, err = m.root.Files.Resolve(file.Path); err != nil {
				return nil, err
			}
		}
		switch other, isLinked := byTarget[target]; {
		case !isLinked:
			byTarget[target] = file
			distinct = append(distinct, file)
		case !bytes.Equal(other.After, file.After):
			return nil, fmt.Errorf("%s and %s are one file, but their folders need different rewrites of it. Move its blocks into a module that both call, or give each folder a copy", other.Path, file.Path)
		}
	}
	return distinct, nil
}

// findFilesOutside takes a file outside the root module's folder for shared code, unless the
// user has named the roots that use it.
func (m *migration) findFilesOutside() error {
	if len(m.options.Roots) > 0 || m.options.Slots > 0 {
		return nil
	}
	for _, file := range m.result.Files {
		if file.Before == nil {
			continue
		}
		if outside, err := m.root.Files.IsOutside(".", file.Path); err != nil {
			return err
		} else if outside {
			m.result.SharedWith = append(m.result.SharedWith, fmt.Sprintf("any other root module that uses %s, which is outside this folder", file.Path))
		}
	}
	return m.checkShared("Or name every root that uses it, as in \"migrate . ../staging\", or pass --slots if you can't see them all")
}

// write starts with the moves. If it is killed half way, moves without their keys fail the
// next plan, whereas keys without their moves would replace every object.
func (m *migration) write() error {
	m.hasWritten = true
	var moves, others []render.File
	for _, file := range m.result.Files {
		if isMovesFile(path.Base(file.Path)) {
			moves = append(moves, file)
		} else {
			others = append(others, file)
		}
	}
	for _, file := range slices.Concat(moves, others) {
		if err := m.root.Files.Write(&m.edit, file.Path, file.Before, file.After); err != nil {
			return err
		}
	}
	return nil
}
