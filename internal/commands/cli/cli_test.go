package cli_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/cli"
)

// These scripts cover flags, input and exit codes. What the commands find is
// tested in package acceptance, on plans that real CLIs make.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Cmds: map[string]func(*testscript.TestScript, bool, []string){
		// exits CODE ARGUMENT... runs a command line, and checks its exit code.
		"exits": func(ts *testscript.TestScript, _ bool, args []string) {
			if err := ts.Exec("keyed", args[1:]...); exitCode(err) != args[0] {
				ts.Fatalf("got %v, want exit code %s", err, args[0])
			}
		},
		// utf16 FILE saves a file again as Windows PowerShell would.
		"utf16": func(ts *testscript.TestScript, _ bool, args []string) {
			text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(ts.ReadFile(args[0]))
			ts.Check(err)
			ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o600))
		},
		// resize FILE BYTES cuts a file short, or pads it without using the disk.
		"resize": func(ts *testscript.TestScript, _ bool, args []string) {
			size, err := strconv.ParseInt(args[1], 10, 64)
			ts.Check(err)
			ts.Check(os.Truncate(ts.MkAbs(args[0]), size))
		},
	}})
}

func exitCode(err error) string {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return strconv.Itoa(exit.ExitCode())
	} else if err != nil {
		return err.Error()
	}
	return "0"
}

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"keyed": func() {
		os.Exit(cli.Run(context.Background(), "1.2.3", os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}})
}
