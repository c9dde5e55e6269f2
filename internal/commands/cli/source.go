package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// loadSource reads a module and its local modules, and names the files that it passes over.
func loadSource(cmd *cobra.Command, dir string) (*source.Config, error) {
	config, err := source.Load(run.Disk{}, filepath.ToSlash(dir))
	if err != nil {
		return nil, err
	}
	for _, m := range config.Modules {
		for _, file := range m.Unsupported {
			cmd.PrintErrf("%s is a JSON, override or .tofu file, which is beyond this command. Check its blocks by hand.\n", file.Path)
		}
	}
	return config, nil
}
