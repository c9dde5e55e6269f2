package run

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// workspacePlaceholder stands for a workspace's name in the arguments of its plans.
const workspacePlaceholder = "{workspace}"

// InWorkspace returns c set to work in a workspace. The selected one stays selected.
func (c CLI) InWorkspace(name string) CLI {
	c.env = append(slices.Clip(c.env), "TF_WORKSPACE="+name)
	c.PlanArgs = slices.Clone(c.PlanArgs)
	for i, arg := range c.PlanArgs {
		c.PlanArgs[i] = strings.ReplaceAll(arg, workspacePlaceholder, name)
	}
	return c
}

// SelectedWorkspace returns the workspace that a plan would use.
func (c CLI) SelectedWorkspace(ctx context.Context) (string, error) {
	printed, err := c.Run(ctx, c.forwarded("workspace", "show", "-no-color")...)
	name, _, _ := strings.Cut(strings.TrimSpace(string(printed)), "\n")
	return strings.TrimSpace(name), err
}

// OtherWorkspaces returns the backend's workspaces, but for the selected one.
func (c CLI) OtherWorkspaces(ctx context.Context) (others []string, err error) {
	// Terraform refuses variables here, and OpenTofu may need them.
	variables, err := c.variablesIf(ctx, func(r Release) bool { return r.Product == OpenTofu && r.readsVariablesEarly() })
	if err != nil {
		return nil, err
	}
	printed, err := c.Run(ctx, append(c.forwarded("workspace", "list", "-no-color"), variables...)...)
	if failure, ok := errors.AsType[*Failure](err); ok && strings.Contains(failure.Stderr, "workspaces not supported") {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	// The selected one has "*" in the margin. Any warnings follow a blank line.
	for _, match := range workspaceLine.FindAllStringSubmatch(workspaceList.FindString(string(printed)), -1) {
		others = append(others, match[1])
	}
	return others, nil
}

var (
	workspaceList = regexp.MustCompile(`(?m)(^[ *] \S+\r?\n)+`)
	workspaceLine = regexp.MustCompile(`(?m)^  (\S+)`)
)
