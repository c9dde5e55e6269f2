//go:build integration && unix

package postgres_test

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/workdir"
)

// installation is a PostgreSQL that the server's user can run.
type installation struct {
	prefix string
	// user is nil for the current one.
	user *syscall.Credential
}

// install returns the pinned PostgreSQL. It refuses to run as root, so root runs it as nobody.
// It goes into a temporary folder, since the checkout may be in one that only root can enter.
func install(t *testing.T) (in installation) {
	t.Helper()
	if os.Geteuid() == 0 {
		const nobody = 65534
		in.user = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	in.prefix = filepath.Join(in.folder(t), "postgresql")
	tftest.Check(t, toolchain.InstallPostgreSQL(t.Context(), in.prefix))
	return in
}

// folder returns a temporary folder that belongs to the server's user.
func (in installation) folder(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "postgres") //nolint:usetesting // Only the current user can enter the parent of t.TempDir.
	tftest.Check(t, err)
	t.Cleanup(func() { tftest.Check(t, os.RemoveAll(dir)) })
	if in.user != nil {
		tftest.Check(t, os.Chown(dir, int(in.user.Uid), int(in.user.Gid)))
	}
	return dir
}

// command prepares one of PostgreSQL's programs. It gets none of the user's own PG settings.
func (in installation) command(t *testing.T, program string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), filepath.Join(in.prefix, "bin", program), args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = "/", []string{"TZ=GMT"}, &syscall.SysProcAttr{Credential: in.user}
	return cmd
}

// server is a running PostgreSQL, which asks every role for its password.
type server struct {
	installation
	port     int
	password string
}

const admin = "postgres"

// start runs a new server on a loopback port, until the test ends.
func (in installation) start(t *testing.T) server {
	t.Helper()
	dir := in.folder(t)
	s, data, passwordFile := server{in, freePort(t), rand.Text()}, filepath.Join(dir, "data"), filepath.Join(dir, "password")
	tftest.Check(t, os.WriteFile(passwordFile, []byte(s.password), 0o644)) //nolint:gosec // The server's user reads it, in a folder that no other can enter.
	if output, err := in.command(t, "initdb", "--pgdata", data, "--username", admin, "--pwfile", passwordFile, "--auth", "scram-sha-256", "--no-sync", "--no-locale").CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}

	var log strings.Builder
	cmd := in.command(t, "postgres", "-D", data, "-h", "127.0.0.1", "-p", strconv.Itoa(s.port), "-k", "", "-F")
	// An interrupt has the server end its other processes too.
	cmd.Stderr, cmd.Cancel, cmd.WaitDelay = &log, func() error { return cmd.Process.Signal(os.Interrupt) }, time.Minute
	tftest.Check(t, cmd.Start())
	ended := make(chan struct{})
	go func() {
		// The end of the test stops it, so Wait can only report that.
		_ = cmd.Wait()
		close(ended)
	}()
	t.Cleanup(func() { <-ended })
	for patience := time.After(time.Minute); ; {
		_, err := s.query(t, admin, s.password, admin, "select 1")
		if err == nil {
			return s
		}
		select {
		case <-ended:
			t.Fatalf("the server ended:\n%s", &log)
		case <-patience:
			t.Fatalf("the server did not get ready: %v", err)
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func freePort(t *testing.T) int {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	tftest.Check(t, err)
	tftest.Check(t, listener.Close())
	return int(netip.MustParseAddrPort(listener.Addr().String()).Port())
}

// query logs in and runs a statement.
func (s server) query(t *testing.T, role, password, database, statement string) (string, error) {
	t.Helper()
	cmd := s.command(t, "psql", "--no-psqlrc", "--no-password", "--tuples-only", "--no-align",
		"--host", "127.0.0.1", "--port", strconv.Itoa(s.port), "--username", role, "--dbname", database, "--command", statement)
	cmd.Env = append(cmd.Env, "PGPASSWORD="+password)
	result, err := workdir.Capture(cmd)
	if err == nil && !result.State.Success() {
		err = fmt.Errorf("psql: %s", strings.TrimSpace(result.Stderr))
	}
	return strings.TrimSpace(result.Stdout), err
}
