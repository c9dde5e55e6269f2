//go:build integration

package aws_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/workdir"
)

var (
	// wholeRun ends after the last test. It is the context of a server that the tests share.
	wholeRun, endRun = context.WithCancel(context.Background())
	runningServers   sync.WaitGroup
)

func TestMain(m *testing.M) {
	m.Run()
	endRun()
	runningServers.Wait()
}

// startServer runs a program until the context ends, and returns what ready captures
// from its output.
func startServer(ctx context.Context, ready *regexp.Regexp, env []string, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = slices.Concat(workdir.Environ(), env)
	output, err := cmd.StdoutPipe()
	if err != nil {
		return "", err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return "", err
	}
	defer runningServers.Go(func() {
		_, _ = io.Copy(io.Discard, output)
		// The end of the context kills it, so Wait can only report that.
		_ = cmd.Wait()
	})

	patience := time.AfterFunc(3*time.Minute, func() { _ = cmd.Process.Kill() })
	defer patience.Stop()
	var printed []string
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if match := ready.FindStringSubmatch(lines.Text()); match != nil {
			return match[1], nil
		}
		printed = append(printed, lines.Text())
	}
	return "", fmt.Errorf("%s did not get ready:\n%s", program, strings.Join(printed, "\n"))
}

// socketDir is a temporary folder whose path is short enough for a socket.
func socketDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "aws") //nolint:usetesting // t.TempDir holds the test's whole name.
	tftest.Check(t, err)
	t.Cleanup(func() { tftest.Check(t, os.RemoveAll(dir)) })
	return dir
}
