package run

import (
	"context"
	"fmt"
	"regexp"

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
