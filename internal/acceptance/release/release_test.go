//go:build integration

package release_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/workdir"
)

const (
	version  = "9.9.9"
	prefix   = "terraform-provider-keyed_" + version + "_"
	zip      = prefix + toolchain.Platform + ".zip"
	sums     = prefix + "SHA256SUMS"
	manifest = prefix + "manifest.json"
)

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = toolchain.Root()
	result, err := workdir.Capture(cmd)
	if tftest.Check(t, err); !result.State.Success() {
		t.Fatalf("%s:\n%s", cmd, result.Output())
	}
	return result.Stdout
}

func read(t *testing.T, elem ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(elem...))
	tftest.Check(t, err)
	return content
}

// key is a throwaway signing key.
type key struct {
	fingerprint, armor string
}

func newKey(t *testing.T, name string) key {
	t.Helper()
	run(t, "gpg", "--batch", "--passphrase", "", "--quick-generate-key", name, "rsa3072", "sign", "never")
	listing := regexp.MustCompile(`fpr:+(\w+):`).FindStringSubmatch(run(t, "gpg", "--list-keys", "--with-colons", name))
	return key{listing[1], run(t, "gpg", "--armor", "--export", name)}
}

// build runs the project's own release configuration, for this platform only.
func build(t *testing.T, signer key) (dist string) {
	t.Helper()
	goreleaser, err := toolchain.Program(t.Context(), "goreleaser")
	tftest.Check(t, err)
	config := string(read(t, toolchain.Root(), ".goreleaser.yml"))
	tftest.ExpectPhrases(t, config, "- linux_amd64", "- darwin_arm64", "- windows_amd64", "- freebsd_amd64", "CGO_ENABLED=0")

	dir := t.TempDir()
	dist = filepath.Join(dir, "dist")
	config = regexp.MustCompile(`targets:(\n +- \w+)+`).ReplaceAllLiteralString(config, "targets: ["+toolchain.Platform+"]") +
		fmt.Sprintf("dist: %q\nsnapshot: { version_template: %q }\n", dist, version)
	tftest.Check(t, os.WriteFile(filepath.Join(dir, "release.yml"), []byte(config), 0o600))
	t.Setenv("GPG_FINGERPRINT", signer.fingerprint)
	run(t, goreleaser, "release", "--snapshot", "--config", filepath.Join(dir, "release.yml"))
	return dist
}

// serve runs a provider registry that offers the release, and vouches for a key.
func serve(t *testing.T, dist string, trusted key) (url string) {
	t.Helper()
	var described struct {
		Metadata struct {
			Protocols json.RawMessage `json:"protocol_versions"`
		}
	}
	tftest.Check(t, json.Unmarshal(read(t, toolchain.Root(), "terraform-registry-manifest.json"), &described))
	goos, goarch, _ := strings.Cut(toolchain.Platform, "_")
	common := fmt.Sprintf(`"protocols": %s, "os": %q, "arch": %q`, described.Metadata.Protocols, goos, goarch)

	mux := http.NewServeMux()
	answer := func(path, body string) {
		mux.HandleFunc("/v1/"+workdir.Source+path, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(body)) })
	}
	answer("/versions", fmt.Sprintf(`{"versions": [{"version": %q, %s, "platforms": [{%[2]s}]}]}`, version, common))
	answer("/"+version+"/download/"+goos+"/"+goarch, fmt.Sprintf(`{%s, "filename": %q, "shasum": "%x",
		"download_url": "/%[2]s", "shasums_url": "/%[4]s", "shasums_signature_url": "/%[4]s.sig",
		"signing_keys": {"gpg_public_keys": [{"ascii_armor": %q}]}}`, common, zip, sha256.Sum256(read(t, dist, zip)), sums, trusted.armor))
	mux.Handle("/", http.FileServer(http.Dir(dist)))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL + "/v1/"
}

// user returns an example outside the checkout, for a CLI with the given settings.
func user(t *testing.T, name string, settings func(toolchain.CLI) string) *tftest.Workspace {
	t.Helper()
	w := tftest.Example(t, "disk-numbers")
	w.UseTLS()
	var err error
	w.Dir.CLI, err = toolchain.FindCLI(t.Context(), name)
	tftest.Check(t, err)
	tftest.Check(t, w.Dir.Configure(settings(w.Dir.CLI)))
	return w
}

func runExample(w *tftest.Workspace) {
	w.Apply()
	w.ExpectEmptyPlan()
	w.ExpectOutput("luns", `{"vm1/cache":1,"vm1/data":2,"vm1/logs":0,"vm2/data":0}`)
}

func TestRelease(t *testing.T) {
	// The agent's socket goes here, and needs a short path.
	home, err := os.MkdirTemp("", "gpg") //nolint:usetesting // t.TempDir's may be too long.
	tftest.Check(t, err)
	t.Setenv("GNUPGHOME", home)
	t.Cleanup(func() {
		tftest.Check(t, exec.Command("gpgconf", "--homedir", home, "--kill", "all").Run())
		tftest.Check(t, os.RemoveAll(home))
	})
	signer, stranger := newKey(t, "signer"), newKey(t, "stranger")
	dist := build(t, signer)

	tftest.ExpectPhrases(t, string(read(t, dist, sums)),
		fmt.Sprintf("%x %s", sha256.Sum256(read(t, dist, zip)), zip),
		fmt.Sprintf("%x %s", sha256.Sum256(read(t, toolchain.Root(), "terraform-registry-manifest.json")), manifest))

	registry := func(trusted key) func(toolchain.CLI) string {
		return func(cli toolchain.CLI) string {
			return fmt.Sprintf("host %q {\n  services = { \"providers.v1\" = %q }\n}\nprovider_installation {\n  direct {}\n}", cli.Registry(), serve(t, dist, trusted))
		}
	}
	for _, cli := range []string{"terraform-1.15.5", "opentofu-1.11.5"} {
		t.Run("from a registry, "+cli, func(t *testing.T) {
			user(t, cli, registry(stranger)).Fails("init", "Failed to install provider", "authentication signature from unknown issuer")

			w := user(t, cli, registry(signer))
			tftest.ExpectPhrases(t, w.Run("init", "-no-color"), "keyed v"+version, "key ID "+signer.fingerprint[24:])
			runExample(w)
		})
	}
	t.Run("from a filesystem mirror", func(t *testing.T) {
		w := user(t, "opentofu-1.11.5", func(toolchain.CLI) string {
			return "provider_installation {\n  filesystem_mirror { path = \"mirror\" }\n}"
		})
		w.Write(filepath.Join("mirror", w.Dir.CLI.Registry(), workdir.Source, zip), string(read(t, dist, zip)))
		w.Run("init")
		runExample(w)
	})
}
