package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
)

const maxInput = 1 << 30

var errTooLarge = errors.New("it is larger than 1 GiB, which is the limit. Plan less at a time, with -target")

// input is a file that an argument names, or standard input for "-".
type input struct {
	cmd *cobra.Command
	arg string
}

func (i input) isStdin() bool {
	return i.arg == "-"
}

func (i input) Name() string {
	if i.isStdin() {
		return "standard input"
	}
	return i.arg
}

func (i input) Read() ([]byte, error) {
	var content bytes.Buffer
	in := i.cmd.InOrStdin()
	if !i.isStdin() {
		file, err := os.Open(i.arg)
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

// Show has a CLI print a saved plan as JSON. Only the one that made it can, so
// with no --cli each on PATH is tried.
func (i input) Show(ctx context.Context, saved []byte) ([]byte, error) {
	file := i.arg
	if i.isStdin() {
		file = ""
	}
	problem := "neither terraform nor tofu on PATH could show it here"
	if named := namedCLI(i.cmd); named != "" {
		problem = named + " could not show it here"
	}
	failures := []error{fmt.Errorf(`it is a saved plan, and %s. Run this in the plan's own folder, or pass the output of "terraform show -json"`, problem)}
	for _, cli := range candidateCLIs(i.cmd, "") {
		shown, err := cli.ShowSaved(ctx, file, saved)
		if err == nil {
			return shown, nil
		}
		failures = append(failures, err)
	}
	return nil, errors.Join(failures...)
}
