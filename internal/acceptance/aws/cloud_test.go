//go:build integration

package aws_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"regexp"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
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

// onAWS gives a workspace an AWS account of its own, for the length of the test.
// As on AWS, the names of buckets are common to all accounts.
func onAWS(t *testing.T, w *tftest.Workspace) *tftest.Workspace {
	t.Helper()
	return inAccount(t, newAccount(t), w)
}

// inAccount is onAWS for a test that looks at the account.
func inAccount(t *testing.T, a *account, w *tftest.Workspace) *tftest.Workspace {
	t.Helper()
	endpoint := httptest.NewServer(a)
	t.Cleanup(endpoint.Close)
	provider := withFewerSchemas(t, startProvider(t, endpoint.URL))
	w.Dir.Env = append(w.Dir.Env, `TF_REATTACH_PROVIDERS={"`+w.Dir.CLI.Registry()+"/"+tftest.AWSSource+`":`+provider+"}")
	w.Write("aws.tf", `
provider "aws" {
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
  max_retries                 = 2
}`)
	return w
}

// startProvider runs the AWS provider until the test ends, and returns how to attach to it.
// The CLI would otherwise start it several times a command. Tests can't share one, because
// it holds one configuration at a time.
func startProvider(t *testing.T, endpoint string) string {
	t.Helper()
	program, err := toolchain.HashiCorpProvider(t.Context(), "aws")
	tftest.Check(t, err)
	env := append(clientSettings(endpoint),
		"TF_LOG_SDK=off", "TF_LOG_SDK_PROTO=off", "TF_LOG_SDK_FRAMEWORK=off", "TF_LOG_SDK_HELPER_SCHEMA=off", "TF_LOG_PROVIDER_AWS=off",
		"GOGC=400", "TMPDIR="+socketDir(t),
		// The provider waits up to a minute before it asks whether an object is ready, and moto's are
		// ready at once. These settings, made for its own tests, drop the waits. It still calls moto.
		"VCR_MODE=REPLAY_ONLY", "VCR_PATH="+os.DevNull,
	)
	provider, err := startServer(t.Context(), regexp.MustCompile(`TF_REATTACH_PROVIDERS='\{"[^"]+":(.*)\}'`), env, program, "-debug")
	tftest.Check(t, err)
	return provider
}

// clientSettings point an AWS client at an endpoint, and away from any real account.
func clientSettings(endpoint string) []string {
	return []string{
		"AWS_ENDPOINT_URL=" + endpoint, "AWS_REGION=us-east-1", "AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test",
		"AWS_EC2_METADATA_DISABLED=true", "AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
	}
}

var sharedMoto = sync.OnceValues(func() (*url.URL, error) {
	program, err := toolchain.Moto(wholeRun)
	if err != nil {
		return nil, err
	}
	address, err := startServer(wholeRun, regexp.MustCompile(`Running on (http://127\.0\.0\.1:\d+)`), nil, program, "-H", "127.0.0.1", "-p", "0")
	if err != nil {
		return nil, err
	}
	return url.Parse(address)
})

// account answers AWS's calls from one account of the shared moto.
type account struct {
	id   string
	moto *httputil.ReverseProxy
	// refreshes counts the instance refreshes that were started.
	refreshes atomic.Int64
}

var accountsOpened atomic.Int64

// newAccount returns an account that nothing has used.
func newAccount(t *testing.T) *account {
	t.Helper()
	moto, err := sharedMoto()
	tftest.Check(t, err)
	return &account{id: fmt.Sprintf("1%011d", accountsOpened.Add(1)), moto: httputil.NewSingleHostReverseProxy(moto)}
}

func (a *account) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	switch {
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadRequest)
	case bytes.Contains(body, []byte("Action=StartInstanceRefresh")):
		// This is the one call that moto lacks.
		a.refreshes.Add(1)
		_, _ = io.WriteString(w, "<StartInstanceRefreshResponse><StartInstanceRefreshResult/></StartInstanceRefreshResponse>")
	default:
		r.Body = io.NopCloser(bytes.NewReader(body))
		r.Header.Set("X-Moto-Account-Id", a.id)
		a.moto.ServeHTTP(w, r)
	}
}

func TestAccountsAreApart(t *testing.T) {
	t.Parallel()
	// In one account, the second apply would fail because the name is taken.
	for range 2 {
		onAWS(t, tftest.New(t, `resource "aws_launch_template" "x" { name = "taken" }`)).Apply()
	}
}
