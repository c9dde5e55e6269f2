package run

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Unit is what Terragrunt makes of a unit's folder. It copies a module, puts the unit's own
// files and generated ones on top, and runs the engine in that copy.
type Unit struct {
	// ModuleDir is the folder of the module, as it is seen from here, and CopyDir that of the copy.
	ModuleDir, CopyDir string
	// Added holds, by name, the files of the copy that the module doesn't have, or has otherwise.
	Added map[string][]byte
	// HasDependencies is true if a plan also runs the engine in other units.
	HasDependencies bool
}

// Unit initialises a Terragrunt unit and describes it. The edit can undo its lock file.
func (c CLI) Unit(ctx context.Context, edit *Edit) (Unit, error) {
	printed, err := c.Run(ctx, "render", "--json")
	if err != nil {
		return Unit{}, err
	}
	var config struct {
		Terraform  struct{ Source string }
		Dependency map[string]json.RawMessage
	}
	if err := json.Unmarshal(printed, &config); err != nil {
		return Unit{}, fmt.Errorf("%s did not print the unit's configuration", c.Program)
	}
	// Cleaning the path also takes out the "//" after which Terragrunt's copy starts.
	source := strings.TrimPrefix(cmp.Or(os.Getenv("TG_SOURCE"), config.Terraform.Source, "."), "file://")
	unit := Unit{HasDependencies: len(config.Dependency) > 0}
	if unit.ModuleDir, err = Between(".", c.path(filepath.Clean(source))); err != nil {
		return Unit{}, err
	}
	if info, err := os.Stat(unit.ModuleDir); err != nil || !info.IsDir() {
		return Unit{}, fmt.Errorf("the unit's source is no folder on this machine, so it can't be rewritten here. " +
			"Migrate that module where it is kept, with --slots, and then raise its version here")
	}
	if err := c.InstallProviders(ctx, edit); err != nil {
		return Unit{}, err
	}
	engine, err := c.engine(ctx)
	if err != nil {
		return Unit{}, err
	}
	unit.CopyDir = filepath.ToSlash(engine.Dir)
	unit.Added, err = addedFiles(unit.ModuleDir, engine.Dir)
	return unit, err
}

func addedFiles(moduleDir, copyDir string) (map[string][]byte, error) {
	entries, err := os.ReadDir(copyDir)
	if err != nil {
		return nil, err
	}
	added := map[string][]byte{}
	for _, entry := range entries {
		if extension := filepath.Ext(strings.TrimSuffix(entry.Name(), ".json")); entry.IsDir() || (extension != ".tf" && extension != ".tofu") {
			continue
		}
		content, err := os.ReadFile(filepath.Join(copyDir, entry.Name()))
		if err != nil {
			return nil, err
		}
		if original, err := os.ReadFile(filepath.Join(moduleDir, entry.Name())); err != nil || !bytes.Equal(original, content) {
			added[entry.Name()] = content
		}
	}
	return added, nil
}
