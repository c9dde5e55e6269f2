package run

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"
)

// Edit is changes to files that can be undone. The zero value has none.
type Edit struct {
	undo    []func() error
	written []writtenFile
}

// writtenFile is a file of the user's, who may edit it at any time. A new file has nothing before.
type writtenFile struct {
	path          string
	before, after []byte
}

// OnUndo adds a step to [Edit.Undo], which takes the latest step first.
func (e *Edit) OnUndo(step func() error) {
	e.undo = append(e.undo, step)
}

// watch makes [Edit.Undo] restore a file as it is now, whatever then changes it, or
// remove it if there is none now.
func (e *Edit) watch(path string) error {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		e.watchAbsent(path)
		return nil
	} else if err != nil {
		return err
	}
	e.OnUndo(func() error {
		if now, err := os.ReadFile(path); err == nil && bytes.Equal(now, content) {
			return nil
		}
		return replaceFile(path, content)
	})
	return nil
}

// watchAbsent makes [Edit.Undo] remove a file or folder, unless it exists already.
func (e *Edit) watchAbsent(path string) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		e.OnUndo(func() error { return os.RemoveAll(path) })
	}
}

// Undo restores every file, and carries on past any that it can't write. It keeps what the user
// has edited meanwhile. If that is in the very lines to restore, it restores nothing, since
// half a migration would destroy objects, and puts a copy of each old file beside the new one.
func (e *Edit) Undo() (err error) {
	steps := make([]func() error, len(e.written))
	for i, file := range e.written {
		now, failure := os.ReadFile(file.path)
		restored, isClear := withoutChange(file.before, file.after, now)
		switch {
		case errors.Is(failure, fs.ErrNotExist):
			steps[i] = func() error { return nil }
		case failure != nil:
			steps[i] = func() error { return failure }
		case !isClear:
			return e.keepCopies(file.path)
		case file.before == nil && len(bytes.TrimSpace(restored)) == 0:
			steps[i] = func() error { return os.Remove(file.path) }
		default:
			steps[i] = func() error { return replaceFile(file.path, restored) }
		}
	}
	for _, undo := range slices.Backward(append(steps, e.undo...)) {
		err = errors.Join(err, undo())
	}
	*e = Edit{}
	return err
}

// copySuffix ends the name of the copy of a file that could not be restored.
const copySuffix = ".before-migrate"

func (e *Edit) keepCopies(edited string) error {
	err := fmt.Errorf("%s was edited meanwhile in lines that had been rewritten, so every file is left as it is now. The old ones are in copies that end in %s", edited, copySuffix)
	for _, file := range e.written {
		if file.before != nil {
			err = errors.Join(err, replaceFile(file.path+copySuffix, file.before))
		}
	}
	return err
}

// replaceFile gives a file its content in one step. It keeps the file's mode, and writes through a link.
func replaceFile(path string, content []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if err == nil {
		return atomic.WriteFile(target, bytes.NewReader(content))
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := atomic.WriteFile(path, bytes.NewReader(content)); err != nil {
		return err
	}
	return os.Chmod(path, 0o644) //nolint:gosec // It is source code, like the files beside it.
}

// InstallProviders runs init for the providers that the configuration newly requires.
// It leaves the backend and the modules as they are, and the edit can undo the lock file.
func (c CLI) InstallProviders(ctx context.Context, edit *Edit) error {
	if err := edit.watch(filepath.Join(c.Dir, lockFile)); err != nil {
		return err
	}
	edit.watchAbsent(filepath.Join(c.Dir, ".terraform"))
	variables, err := c.earlyVariables(ctx)
	if err != nil {
		return err
	}
	release, err := c.Release(ctx)
	if err != nil {
		return err
	}
	args := append([]string{"init", "-input=false", "-no-color"}, variables...)
	switch {
	case c.IsTerragrunt():
		// It would run a whole init anyway, whenever the source has changed.
	case release.Product == OpenTofu:
		// With -backend=false, OpenTofu still reads the state, but without the key that decrypts it.
		args = append(args, "-get=false")
	default:
		args = append(args, "-get=false", "-backend=false")
	}
	_, err = c.Run(ctx, args...)
	return err
}
