package run_test

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectContent(t *testing.T, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(name); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func TestWriteAndUndo(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("main.tf", []byte("old"), 0o600))
	var disk run.Disk
	var edit run.Edit
	check(t, disk.Write(&edit, "main.tf", []byte("old"), []byte("new")))
	check(t, disk.Write(&edit, "moved.tf", nil, []byte("moves")))
	expectContent(t, "main.tf", "new")
	expectContent(t, "moved.tf", "moves")

	check(t, edit.Undo())
	expectContent(t, "main.tf", "old")
	if _, err := os.Stat("moved.tf"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the new file is still there (%v)", err)
	}
}

func TestWriteKeepsAFileThatChangedSinceItWasRead(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("main.tf", []byte("edited"), 0o600))
	var edit run.Edit
	if err := (run.Disk{}).Write(&edit, "main.tf", []byte("old"), []byte("new")); err == nil || !strings.Contains(err.Error(), "changed by something else") {
		t.Errorf("the error is %v", err)
	}
	check(t, edit.Undo())
	expectContent(t, "main.tf", "edited")
}

func TestIsOutside(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.MkdirAll("root/inner", 0o750))
	check(t, os.Mkdir("root-modules", 0o750))
	check(t, os.Symlink("../root-modules", "root/linked"))
	for name, want := range map[string]bool{"root/inner": false, "root/../root-modules": true, "root/linked": true} {
		if got, err := (run.Disk{}).IsOutside("root", name); err != nil || got != want {
			t.Errorf("%s is outside: %t (%v), want %t", name, got, err, want)
		}
	}
}
