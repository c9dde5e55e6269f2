package run

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Edit is changes to files that can be undone. The zero value has none.
type Edit struct {
	undo []func() error
}

// OnUndo adds a step to [Edit.Undo], which takes the latest step first.
func (e *Edit) OnUndo(step func() error) {
	e.undo = append(e.undo, step)
}

// watch makes [Edit.Undo] restore a file as it is now, whatever then changes it, or
// remove it if there is none now. It returns the file's content.
func (e *Edit) watch(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		e.watchAbsent(path)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	e.OnUndo(func() error {
		if now, err := os.ReadFile(path); err == nil && bytes.Equal(now, content) {
			return nil
		}
		return writeInPlace(path, content)
	})
	return content, nil
}

// watchAbsent makes [Edit.Undo] remove a file or folder, unless it exists already.
func (e *Edit) watchAbsent(path string) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		e.OnUndo(func() error { return os.RemoveAll(path) })
	}
}

// Undo restores every file, and carries on past any that it can't.
func (e *Edit) Undo() (err error) {
	for _, undo := range slices.Backward(e.undo) {
		err = errors.Join(err, undo())
	}
	e.undo = nil
	return err
}

// writeInPlace keeps an existing file's mode, owner and links.
func writeInPlace(path string, content []byte) error {
	return os.WriteFile(path, content, 0o666)
}

// InstallProviders runs init for the providers that the configuration newly requires.
// It leaves the backend and the modules alone, and the edit can undo the lock file.
func (c CLI) InstallProviders(ctx context.Context, edit *Edit) error {
	if _, err := edit.watch(filepath.Join(c.Dir, ".terraform.lock.hcl")); err != nil {
		return err
	}
	edit.watchAbsent(filepath.Join(c.Dir, ".terraform"))
	keys, err := c.keyArgs(ctx)
	if err != nil {
		return err
	}
	_, err = c.Run(ctx, append([]string{"init", "-backend=false", "-get=false", "-input=false", "-no-color"}, keys...)...)
	return err
}
