package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
)

func loadSource(cmd *cobra.Command, dir string) (*source.Config, error) {
	return workflow.LoadSource(run.Disk{}, filepath.ToSlash(dir), sayTo(cmd))
}
