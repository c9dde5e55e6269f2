package run

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// terragruntSettings keep Terragrunt from asking questions, and from putting its
// own log prefix before the engine's output. Other programs ignore them.
var terragruntSettings = []string{"TG_NON_INTERACTIVE=true", "TG_TF_FORWARD_STDOUT=true"}

// IsTerragrunt reports whether the program is Terragrunt.
func (c CLI) IsTerragrunt() bool {
	return strings.HasPrefix(filepath.Base(c.Program), "terragrunt")
}

// engine returns the terraform or tofu behind c, in the folder where it runs.
// Terragrunt runs it in a copy of the module, within its cache.
func (c CLI) engine(ctx context.Context) (CLI, error) {
	if !c.IsTerragrunt() {
		return c, nil
	}
	printed, err := c.Run(ctx, "info", "print")
	if err != nil {
		return CLI{}, err
	}
	var info struct {
		Program string `json:"terraform_binary"`
		Dir     string `json:"working_dir"`
	}
	if err := json.Unmarshal(printed, &info); err != nil || info.Dir == "" {
		return CLI{}, fmt.Errorf("%s did not say which folder it works in", c.Program)
	}
	c.Program, c.Dir = info.Program, info.Dir
	return c, nil
}

// SourceDir returns the folder that holds the root module as it is planned.
func (c CLI) SourceDir(ctx context.Context) (string, error) {
	engine, err := c.engine(ctx)
	return cmp.Or(filepath.ToSlash(engine.Dir), "."), err
}

// forwarded returns a command for which Terragrunt has no shortcut, in the form that c takes.
func (c CLI) forwarded(args ...string) []string {
	if c.IsTerragrunt() {
		return append([]string{"run", "--"}, args...)
	}
	return args
}

// withDataDir returns c set to use another data folder while a marker file is in the
// engine's folder. It may write a file into scratch.
//
// Terragrunt also runs the engine in the units that this one depends on, and those need
// their own data folders. So it gets a script that tells them apart by the marker.
func (c CLI) withDataDir(dataDir string, engine CLI, marker, scratch string) (CLI, error) {
	if !c.IsTerragrunt() {
		c.env = append(slices.Clip(c.env), "TF_DATA_DIR="+dataDir)
		return c, nil
	}
	const script = `#!/bin/sh
if [ -e "$KEYED_MARKER" ]; then export TF_DATA_DIR="$KEYED_DATA_DIR"; fi
exec "$KEYED_ENGINE" "$@"
`
	path := filepath.Join(scratch, "engine")
	// Terragrunt would otherwise initialise the real backend in the new data folder.
	c.env = append(slices.Clip(c.env), "TG_NO_AUTO_INIT=true", "TG_TF_PATH="+path,
		"KEYED_MARKER="+filepath.Base(marker), "KEYED_DATA_DIR="+dataDir, "KEYED_ENGINE="+engine.Program)
	return c, os.WriteFile(path, []byte(script), 0o700) //nolint:gosec // It has to be run.
}

// DataDir returns the folder where init keeps its files, as seen from the engine's folder.
func DataDir() string {
	return cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform")
}

// dataDirOf returns the absolute path of a root module's data folder.
func dataDirOf(root string) (string, error) {
	if filepath.IsAbs(DataDir()) {
		return DataDir(), nil
	}
	return filepath.Abs(filepath.Join(root, DataDir()))
}

// backendRecord is the file in the data folder that says which backend was initialised.
const backendRecord = "terraform.tfstate"

// mayRunRemotely reports whether the folder was initialised for a service that can make plans itself.
func (c CLI) mayRunRemotely(ctx context.Context) (bool, error) {
	engine, err := c.engine(ctx)
	if err != nil {
		return false, err
	}
	dataDir, err := dataDirOf(engine.Dir)
	if err != nil {
		return false, err
	}
	var record struct{ Backend struct{ Type string } }
	// With no record that can be read, the state is local, or else the plan says what is wrong.
	content, _ := os.ReadFile(filepath.Join(dataDir, backendRecord))
	return json.Unmarshal(content, &record) == nil && (record.Backend.Type == "cloud" || record.Backend.Type == "remote"), nil
}
