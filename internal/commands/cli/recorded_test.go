package cli_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/cli"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

var rewriteGolden = flag.Bool("rewrite", false, "rewrite the golden output of the recorded plans")

// TestRecordedPlans runs the commands on plans that real CLIs made in the
// acceptance tests, which prove the same advice by following it.
func TestRecordedPlans(t *testing.T) {
	plans, err := filepath.Glob(filepath.Join(tftest.RecordedPlans, "*.json"))
	if err != nil || len(plans) == 0 {
		t.Fatalf("found no recorded plans: %v", err)
	}
	for _, plan := range plans {
		t.Run(filepath.Base(plan), func(t *testing.T) {
			var got strings.Builder
			for _, command := range []string{"check", "moved", "realign"} {
				var stdout, stderr bytes.Buffer
				exit := cli.Run(t.Context(), "", []string{command, plan}, nil, &stdout, &stderr)
				fmt.Fprintf(&got, "== %s exits with %d\n%s%s", command, exit, &stderr, movesOnly(stdout.String()))
			}
			golden := strings.TrimSuffix(plan, ".json") + ".golden"
			if *rewriteGolden {
				tftest.Check(t, os.WriteFile(golden, []byte(got.String()), 0o600))
			}
			want, err := os.ReadFile(golden)
			tftest.Check(t, err)
			if diff := cmp.Diff(string(want), got.String()); diff != "" {
				t.Errorf("output (-want +got):\n%s", diff)
			}
		})
	}
}

// movesOnly leaves out the lines that every script has.
func movesOnly(output string) string {
	if !strings.HasPrefix(output, "#!/bin/sh") {
		return output
	}
	var moves strings.Builder
	for line := range strings.Lines(output) {
		if strings.HasPrefix(line, "move ") {
			moves.WriteString(line)
		}
	}
	return moves.String()
}
