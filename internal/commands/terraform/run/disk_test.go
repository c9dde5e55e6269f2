package run_test

import (
	"errors"
	"io"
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

func TestUndoKeepsWhatTheUserSavedMeanwhile(t *testing.T) {
	const old, rewritten = "# Users\nnames = 1\n\ncount = 2\n", "# Users\nnames = 1\n\nfor_each = 2\n"
	for name, c := range map[string]struct{ saved, want string }{
		"in another line":       {"# Staff\nnames = 1\n\nfor_each = 2\n", "# Staff\nnames = 1\n\ncount = 2\n"},
		"at the end":            {rewritten + "more = 3\n", old + "more = 3\n"},
		"from an older version": {"count = 5\n", "count = 5\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			check(t, os.WriteFile("main.tf", []byte(old), 0o600))
			var edit run.Edit
			check(t, run.Disk{}.Write(&edit, "moved.tf", nil, []byte("moved {}\n")))
			check(t, run.Disk{}.Write(&edit, "main.tf", []byte(old), []byte(rewritten)))
			check(t, os.WriteFile("main.tf", []byte(c.saved), 0o600))
			check(t, os.WriteFile("moved.tf", []byte("moved {}\n# Mine\n"), 0o600))
			check(t, edit.Undo())
			expectContent(t, "main.tf", c.want)
			expectContent(t, "moved.tf", "# Mine\n")
		})
	}
}

func TestUndoRestoresNothingOverAnEditToItsOwnLines(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("main.tf", []byte("count\n"), 0o600))
	var edit run.Edit
	check(t, run.Disk{}.Write(&edit, "moved.tf", nil, []byte("moves")))
	check(t, run.Disk{}.Write(&edit, "main.tf", []byte("count\n"), []byte("for_each\neach.key\n")))
	check(t, os.WriteFile("main.tf", []byte("for_each\neach.value\n"), 0o600))
	if err := edit.Undo(); err == nil || !strings.Contains(err.Error(), "main.tf was edited meanwhile") {
		t.Errorf("the error is %v", err)
	}
	expectContent(t, "main.tf", "for_each\neach.value\n")
	expectContent(t, "main.tf.before-migrate", "count\n")
	expectContent(t, "moved.tf", "moves")
}

// A file that is open keeps its whole content only if the new one takes its place in one step.
func TestWriteReplacesAFileInOneStep(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("real.tf", []byte("old"), 0o640))
	check(t, os.Symlink("real.tf", "main.tf"))
	open, err := os.Open("real.tf")
	check(t, err)
	defer func() { check(t, open.Close()) }()
	check(t, run.Disk{}.Write(&run.Edit{}, "main.tf", []byte("old"), []byte("new")))
	expectContent(t, "real.tf", "new")
	if seen, err := io.ReadAll(open); err != nil || string(seen) != "old" {
		t.Errorf("a reader saw %q (%v)", seen, err)
	}
	if info, err := os.Stat("real.tf"); err != nil || info.Mode().Perm() != 0o640 {
		t.Errorf("the mode changed (%v)", err)
	}
}
