package run

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/go-version"
)

// Product is the name that an engine gives itself.
type Product string

// The products.
const (
	Terraform Product = "Terraform"
	OpenTofu  Product = "OpenTofu"
)

// Release is which engine runs, in which version.
type Release struct {
	Product Product
	Version *version.Version
}

func (r Release) String() string {
	return fmt.Sprintf("%s %s", r.Product, r.Version)
}

// AtLeast reports whether r is the given version or a later one. A prerelease
// counts as the version that it leads to.
func (r Release) AtLeast(oldest string) bool {
	return r.Version.Core().GreaterThanOrEqual(version.Must(version.NewVersion(oldest)))
}

var releaseLine = regexp.MustCompile(`(?m)^(Terraform|OpenTofu) v(\S+)`)

// Release asks the engine for its version.
func (c CLI) Release(ctx context.Context) (Release, error) {
	engine, err := c.engine(ctx)
	if err != nil {
		return Release{}, err
	}
	printed, err := engine.Run(ctx, "version")
	if err != nil {
		return Release{}, err
	}
	match := releaseLine.FindSubmatch(printed)
	if match == nil {
		return Release{}, fmt.Errorf("%s did not say its version", engine.Program)
	}
	v, err := version.NewVersion(string(match[2]))
	return Release{Product(match[1]), v}, err
}

// OtherWorkspaces returns the backend's workspaces, but for the selected one.
func (c CLI) OtherWorkspaces(ctx context.Context) (others []string, err error) {
	// Terraform refuses variables here, and OpenTofu may need them.
	keys, err := c.variablesIf(ctx, func(r Release) bool { return r.Product == OpenTofu && r.readsVariablesEarly() })
	if err != nil {
		return nil, err
	}
	printed, err := c.Run(ctx, append(c.forwarded("workspace", "list", "-no-color"), keys...)...)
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
