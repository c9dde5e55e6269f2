//go:build integration

package aws_test

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/workdir"
)

// The tests speak of actions on nearly every line.
type actions = tftest.Actions

const (
	create  = tftest.Create
	update  = tftest.Update
	replace = tftest.Replace
	destroy = tftest.Delete
)

var each = tftest.Each

// image is one that moto knows.
const image = `"ami-12c6146b"`

// onAWS gives a workspace a cloud of its own, for the length of the test.
//
// The AWS provider takes seconds to start, and the CLI would start it several
// times a command, so it too is started once and the CLI attaches to it.
func onAWS(t *testing.T, w *tftest.Workspace) *tftest.Workspace {
	t.Helper()
	moto, err := toolchain.Moto(t.Context())
	tftest.Check(t, err)
	provider, err := toolchain.AWSProvider(t.Context())
	tftest.Check(t, err)

	endpoint := start(t, regexp.MustCompile(`Running on (http://127\.0\.0\.1:\d+)`), nil, moto, "-H", "127.0.0.1", "-p", "0")
	endpoint = withInstanceRefresh(t, endpoint)
	attachment := start(t, regexp.MustCompile(`TF_REATTACH_PROVIDERS='\{"[^"]+":(.*)\}'`), []string{
		"AWS_ENDPOINT_URL=" + endpoint, "AWS_REGION=us-east-1", "AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test",
		"AWS_EC2_METADATA_DISABLED=true", "AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
		"TF_LOG_SDK=off", "TF_LOG_SDK_PROTO=off", "TF_LOG_SDK_FRAMEWORK=off", "TF_LOG_SDK_HELPER_SCHEMA=off", "TF_LOG_PROVIDER_AWS=off",
		"GOGC=400", "TMPDIR=" + socketDir(t),
	}, provider, "-debug")

	w.Dir.Env = append(w.Dir.Env, `TF_REATTACH_PROVIDERS={"`+w.Dir.CLI.Registry()+"/"+tftest.AWSSource+`":`+attachment+"}")
	w.Write("aws.tf", `
provider "aws" {
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
  max_retries                 = 2
}`)
	return w
}

// withInstanceRefresh puts a server before moto that accepts the one call which
// moto lacks, and returns its address.
func withInstanceRefresh(t *testing.T, moto string) string {
	t.Helper()
	target, err := url.Parse(moto)
	tftest.Check(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		switch {
		case err != nil:
			http.Error(w, err.Error(), http.StatusBadRequest)
		case bytes.Contains(body, []byte("Action=StartInstanceRefresh")):
			_, _ = io.WriteString(w, "<StartInstanceRefreshResponse><StartInstanceRefreshResult/></StartInstanceRefreshResponse>")
		default:
			r.Body = io.NopCloser(bytes.NewReader(body))
			proxy.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// socketDir is a temporary folder whose path is short enough for a socket.
func socketDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "aws") //nolint:usetesting // t.TempDir holds the test's whole name.
	tftest.Check(t, err)
	t.Cleanup(func() { tftest.Check(t, os.RemoveAll(dir)) })
	return dir
}

// start runs a server until the test ends, and returns what ready captures from
// its output.
func start(t *testing.T, ready *regexp.Regexp, env []string, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env = slices.Concat(workdir.Environ(), env)
	output, err := cmd.StdoutPipe()
	tftest.Check(t, err)
	cmd.Stderr = cmd.Stdout
	tftest.Check(t, cmd.Start())
	// The end of the test's context kills it, so Wait can only report that.
	t.Cleanup(func() { _ = cmd.Wait() })

	patience := time.AfterFunc(3*time.Minute, func() { _ = cmd.Process.Kill() })
	defer patience.Stop()
	var printed []string
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if match := ready.FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return match[1]
		}
		printed = append(printed, lines.Text())
	}
	t.Fatalf("%s did not get ready:\n%s", program, strings.Join(printed, "\n"))
	return ""
}
