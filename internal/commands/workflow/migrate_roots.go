package workflow

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// rootFolder is a folder in which the CLI runs.
type rootFolder struct {
	// name is the folder as the user gave it, or empty if they gave none.
	name string
	// dir is the folder with its links followed, and module the root module that it plans.
	dir    string
	module *source.Module
	// unit is nil unless the folder is a Terragrunt unit.
	unit *run.Unit
	// installFailure is why init failed after the rewrite, if it did.
	installFailure error
}

func (f *rootFolder) moduleDir() string {
	if f.unit != nil {
		return f.unit.ModuleDir
	}
	return f.dir
}

// named puts the name of a root or a state before an error, if it has one.
func named(name string, err error) error {
	if err == nil || name == "" || errors.Is(err, run.ErrInterrupted) {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// readSource finds the root module of each folder, and reads them all as one configuration.
func (m *migration) readSource(ctx context.Context) (err error) {
	if err := m.findFolders(); err != nil {
		return err
	}
	for _, f := range m.folders {
		if err := m.findUnit(ctx, f); err != nil {
			return named(f.name, err)
		}
	}
	m.config, err = m.load(m.folders...)
	if errors.Is(err, source.ErrNoModule) && !m.options.Units {
		return fmt.Errorf("%w. For a Terragrunt unit, pass --cli terragrunt", err)
	} else if err != nil {
		return err
	}
	for _, unread := range m.config.Unread {
		m.root.Say(unread.String())
	}
	for _, f := range m.folders {
		f.module = m.config.RootIn(f.moduleDir())
		if f.unit != nil {
			addUnitFiles(f)
		}
	}
	return checkLeftovers(m.config)
}

func (m *migration) findFolders() error {
	if len(m.options.Roots) == 0 {
		m.folders = []*rootFolder{{dir: "."}}
		return nil
	}
	if len(m.options.Roots) > 1 && filepath.IsAbs(run.DataDir()) {
		return errors.New("TF_DATA_DIR is an absolute path, so all the roots would share one backend record. Unset it, or make it relative")
	}
	for _, name := range m.options.Roots {
		if _, err := m.root.Files.ReadDir(name); err != nil {
			return fmt.Errorf("%w. Name the folders of root modules, and put arguments for the plans after --", err)
		}
		dir, err := m.root.Files.Resolve(name)
		if err != nil {
			return err
		}
		if at := slices.IndexFunc(m.folders, func(f *rootFolder) bool { return f.dir == dir }); at >= 0 {
			return fmt.Errorf("%s and %s are the same folder. Name each root once", m.folders[at].name, name)
		}
		m.folders = append(m.folders, &rootFolder{name: name, dir: dir})
	}
	return nil
}

func (m *migration) findUnit(ctx context.Context, f *rootFolder) error {
	if !m.options.Units {
		return nil
	}
	terraform, err := m.root.Terraform(f.name, "")
	if err != nil {
		return err
	}
	m.say(f.name, "Initialising the unit.")
	unit, err := terraform.Unit(ctx, &m.edit)
	if err != nil {
		return err
	}
	f.unit = &unit
	unit.ModuleDir, err = m.root.Files.Resolve(unit.ModuleDir)
	return err
}

// load reads the source of some folders as it is now.
func (m *migration) load(folders ...*rootFolder) (*source.Config, error) {
	reader := source.NewReader(m.root.Files)
	reader.DataDir, reader.Copies = run.DataDir(), map[string]string{}
	var dirs []string
	for _, f := range folders {
		dirs = append(dirs, f.moduleDir())
		if f.unit != nil {
			reader.Copies[f.unit.ModuleDir] = f.unit.CopyDir
		}
	}
	return reader.Load(dirs...)
}

// addUnitFiles tells a unit's module of the files that Terragrunt puts beside its own. They are
// not rewritten, so a block that they name is left.
func addUnitFiles(f *rootFolder) {
	f.module.TakesInputs = f.module.TakesInputs || f.unit.ModuleDir != f.dir
	for _, name := range slices.Sorted(maps.Keys(f.unit.Added)) {
		if !isMovesFile(name) {
			f.module.AddUnsupported(&source.File{Path: path.Join(f.dir, name), Content: f.unit.Added[name]})
		}
	}
}

// checkLeftovers refuses the temporary files of a run that was killed.
func checkLeftovers(config *source.Config) error {
	var leftovers []string
	for _, m := range config.Modules {
		for _, file := range slices.Concat(m.Files, m.Unsupported) {
			if strings.Contains(path.Base(file.Path), run.TemporaryMark) {
				leftovers = append(leftovers, file.Path)
			}
		}
	}
	if len(leftovers) > 0 {
		return fmt.Errorf("another run is under way, or was killed and left temporary files. If it is over, delete %s, and any .terragrunt-cache that has a copy",
			problem.Join(leftovers, problem.Shown))
	}
	return nil
}
