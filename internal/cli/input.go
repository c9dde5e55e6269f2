package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"

	"github.com/hashicorp/terraform-exec/tfexec"
	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/planscan"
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
func readPlan(cmd *cobra.Command, name string) (*planscan.Plan, error) {
	plan, err := decodePlan(cmd, name)
	if err != nil {
		return nil, fmt.Errorf("can't read %s: %w", describe(name), err)
	}
	if plan.Errored {
		cmd.PrintErrln("Planning failed part way, so this plan may lack changes.")
	}
	return plan, nil
}

func decodePlan(cmd *cobra.Command, name string) (*planscan.Plan, error) {
	content, err := readInput(cmd, name)
	if err != nil {
		return nil, err
	}
	if isSavedPlan(content) {
		content, err = show(cmd, content)
	} else {
		content, err = asUTF8(content)
	}
	if err != nil {
		return nil, err
	}
	return planscan.Decode(content)
}

// isSavedPlan recognises a zip archive, and the envelope in which OpenTofu encrypts one.
func isSavedPlan(content []byte) bool {
	return bytes.HasPrefix(content, []byte("PK\x03\x04")) ||
		(bytes.HasPrefix(content, []byte(`{"meta":`)) && bytes.Contains(content, []byte(`"encrypted_data":`)))
}

// show has terraform or tofu print a saved plan as JSON. Only the one that made
// it can, and only in the folder where it was made.
func show(cmd *cobra.Command, saved []byte) (shown []byte, err error) {
	file, err := os.CreateTemp("", "keyed-*.tfplan")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.Remove(file.Name())) }()
	_, err = file.Write(saved)
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}

	failures := []error{errors.New(`it is a saved plan, and neither terraform nor tofu on PATH could show it here. Run this in the plan's own folder, or pass the output of "terraform show -json"`)}
	for _, program := range []string{"terraform", "tofu"} {
		path, err := exec.LookPath(program)
		if err != nil {
			continue
		}
		tf, err := tfexec.NewTerraform(".", path)
		if err != nil {
			return nil, err
		}
		// tfexec has no call that returns the JSON undecoded, but it copies it here.
		var output bytes.Buffer
		if _, _, err = tf.Version(cmd.Context(), false); err == nil {
			tf.SetStdout(&output)
			_, err = tf.ShowPlanFile(cmd.Context(), file.Name())
		}
		if err == nil {
			return output.Bytes(), nil
		}
		failures = append(failures, fmt.Errorf("%s: %w", program, err))
	}
	return nil, errors.Join(failures...)
}
