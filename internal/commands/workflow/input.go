package workflow

import (
	"context"
	"fmt"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
)

// Input is a file that the user named, or standard input.
type Input interface {
	// Name is what an error calls it.
	Name() string
	Read() ([]byte, error)
}

// PlanInput holds a plan, as JSON or as the CLI saved it.
type PlanInput interface {
	Input
	// Show has a CLI print the saved plan as JSON.
	Show(ctx context.Context, saved []byte) ([]byte, error)
}

func readPlan(ctx context.Context, in PlanInput) (*plan.Plan, error) {
	shown, err := planAsJSON(ctx, in)
	if err != nil {
		return nil, cantRead(in.Name(), err)
	}
	p, err := plan.Decode(shown)
	if err != nil {
		return nil, cantRead(in.Name(), err)
	}
	return p, nil
}

func planAsJSON(ctx context.Context, in PlanInput) ([]byte, error) {
	content, err := in.Read()
	switch {
	case err != nil:
		return nil, err
	case run.IsSavedPlan(content):
		return in.Show(ctx, content)
	}
	return asUTF8(content)
}

// asUTF8 honours a byte-order mark, as Windows PowerShell writes when it redirects.
func asUTF8(content []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return text, err
}

func cantRead(name string, err error) error {
	return fmt.Errorf("can't read %s: %w", name, err)
}
