package run

import (
	"io/fs"
	"os"
)

// Disk is the real files. Relative paths start at the current folder.
type Disk struct{}

// ReadDir is [os.ReadDir].
func (Disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }

// ReadFile is [os.ReadFile].
func (Disk) ReadFile(name string) ([]byte, error) { return os.ReadFile(name) }
