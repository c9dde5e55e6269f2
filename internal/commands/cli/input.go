package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
)

const maxInput = 1 << 30

var errTooLarge = errors.New("it is larger than 1 GiB, which is the limit. Plan less at a time, with -target")

func describe(name string) string {
	if name == "-" {
		return "standard input"
	}
	return name
}

// readInput reads a file, or standard input for "-".
func readInput(cmd *cobra.Command, name string) ([]byte, error) {
	var content bytes.Buffer
	in := cmd.InOrStdin()
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, errors.Unwrap(err)
		}
		defer file.Close() //nolint:errcheck // It is only read.
		if info, err := file.Stat(); err == nil && info.Size() > maxInput {
			return nil, errTooLarge
		} else if err == nil {
			content.Grow(int(info.Size()) + bytes.MinRead)
		}
		in = file
	}
	if n, err := content.ReadFrom(io.LimitReader(in, maxInput+1)); err != nil {
		return nil, err
	} else if n > maxInput {
		return nil, errTooLarge
	}
	return content.Bytes(), nil
}

// asUTF8 honours a byte-order mark, as Windows PowerShell writes when it redirects.
func asUTF8(content []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return text, err
}

// readPlan reads PLAN.
func readPlan(cmd *cobra.Command, name string) (p *plan.Plan, err error) {
	content, err := readInput(cmd, name)
	if err == nil && run.IsSavedPlan(content) {
		content, err = show(cmd, name, content)
	} else if err == nil {
		content, err = asUTF8(content)
	}
	if err == nil {
		p, err = plan.Decode(content)
	}
	if err != nil {
		return nil, fmt.Errorf("can't read %s: %w", describe(name), err)
	}
	return p, nil
}

// show has a CLI print a saved plan as JSON. Only the one that made it can, so
// with no --cli each on PATH is tried.
func show(cmd *cobra.Command, name string, saved []byte) ([]byte, error) {
	programs, problem := run.Installed("."), "neither terraform nor tofu on PATH could show it here"
	if named := namedCLI(cmd); named != "" {
		programs, problem = []string{named}, named+" could not show it here"
	}
	failures := []error{fmt.Errorf(`it is a saved plan, and %s. Run this in the plan's own folder, or pass the output of "terraform show -json"`, problem)}
	_, forPlans := splitArgs(cmd)
	for _, program := range programs {
		cli := run.CLI{Program: program, PlanArgs: forPlans}
		var shown []byte
		var err error
		if info, statErr := os.Stat(name); name != "-" && statErr == nil && info.Mode().IsRegular() {
			shown, err = cli.Show(cmd.Context(), name)
		} else {
			shown, err = cli.ShowContent(cmd.Context(), saved)
		}
		if err == nil {
			return shown, nil
		}
		failures = append(failures, err)
	}
	return nil, errors.Join(failures...)
}
