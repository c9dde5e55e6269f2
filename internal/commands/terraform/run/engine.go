package run

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
)

// terragruntSettings keep Terragrunt from asking questions, and from putting its
// own log prefix before the engine's output. Other programs ignore them.
var terragruntSettings = []string{"TG_NON_INTERACTIVE=true", "TG_TF_FORWARD_STDOUT=true"}

// engine returns the terraform or tofu behind c, in the folder where it runs.
// Terragrunt runs it in a copy of the module, within its cache.
func (c CLI) engine(ctx context.Context) (CLI, error) {
	if !strings.HasPrefix(filepath.Base(c.Program), "terragrunt") {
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

// VariableArgs returns the -var and -var-file flags among a plan's arguments.
func VariableArgs(planArgs []string) (variables []string) {
	for i := 0; i < len(planArgs); i++ {
		name, _, hasValue := strings.Cut(strings.TrimLeft(planArgs[i], "-"), "=")
		if name != "var" && name != "var-file" {
			continue
		}
		variables = append(variables, planArgs[i])
		if !hasValue && i+1 < len(planArgs) {
			i++
			variables = append(variables, planArgs[i])
		}
	}
	return variables
}

// keyArgs returns the flags that commands other than plan need. OpenTofu may
// take the key that encrypts states and plans from a variable. Terraform's
// commands refuse those flags.
func (c CLI) keyArgs(ctx context.Context) ([]string, error) {
	variables := VariableArgs(c.PlanArgs)
	if len(variables) == 0 {
		return nil, nil
	}
	if release, err := c.Release(ctx); err != nil || release.Product != OpenTofu {
		return nil, err
	}
	return variables, nil
}
