package run

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"
)

// Disk is the real files. Relative paths start at the current folder.
type Disk struct{}

// ReadDir is [os.ReadDir].
func (Disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }

// ReadFile is [os.ReadFile].
func (Disk) ReadFile(name string) ([]byte, error) { return os.ReadFile(name) }

// Write replaces a file in one step, if it still has the content that the new one was made
// from. The edit can undo that.
func (Disk) Write(edit *Edit, name string, before, after []byte) error {
	surviveClosedPipes()
	content, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if !bytes.Equal(content, before) {
		return fmt.Errorf("%s was changed by something else meanwhile. Run the command again", name)
	}
	if err := replaceFile(name, after); err != nil {
		return err
	}
	edit.written = append(edit.written, writtenFile{name, content, after})
	return nil
}

// WithBlocks calls use while there are more blocks in some modules, given as folder → blocks.
func (Disk) WithBlocks(blocks map[string][]byte, use func() error) error {
	_, err := withFiles(blocks, TemporaryMark+"*.tf", func() ([]byte, error) { return nil, use() })
	return err
}

// surviveClosedPipes keeps a closed pipe from ending the program before it has
// restored the files.
var surviveClosedPipes = sync.OnceFunc(func() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) })

// IsOutside reports whether a file really lies outside a folder, once links are followed.
func (Disk) IsOutside(dir, name string) (bool, error) {
	dir, err := realPath(dir)
	if err != nil {
		return false, err
	}
	if name, err = realPath(name); err != nil {
		return false, err
	}
	// A file on another volume has no relative path, and the empty one is not local.
	relative, _ := filepath.Rel(dir, name)
	return !filepath.IsLocal(relative), nil
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}
