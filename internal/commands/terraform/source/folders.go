package source

import (
	"iter"
	"path"
	"slices"
	"strings"
)

// Folders yields dir and every folder below it that holds configuration files, parents
// first, and an error for each folder that can't be listed. It leaves out hidden folders,
// and doesn't follow links.
func Folders(fsys FS, dir string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) { walkFolders(fsys, path.Clean(dir), yield) }
}

func walkFolders(fsys FS, dir string, yield func(string, error) bool) (goOn bool) {
	entries, err := fsys.ReadDir(dir)
	if (err != nil || slices.ContainsFunc(entries, isConfig)) && !yield(dir, err) {
		return false
	}
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && !walkFolders(fsys, path.Join(dir, entry.Name()), yield) {
			return false
		}
	}
	return true
}

// RootsFirst sorts folders so that those which another of them calls come last. A module
// is best read through its callers, which show what its variables hold.
func (r *Reader) RootsFirst(dirs []string) []string {
	called := map[string]bool{}
	for _, dir := range dirs {
		// A folder that can't be read calls nothing here, and gets its error from Read.
		if m, err := r.module(dir); err == nil {
			for _, call := range m.Blocks {
				if source, ok := StringLiteral(Argument(call.Body, "source")); ok && call.Type == "module" && isLocal(source) {
					called[r.localDir(dir, source)] = true
				}
			}
		}
	}
	roots := slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return called[dir] })
	return append(roots, slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return !called[dir] })...)
}

// HasRead reports whether a folder has been read as a root module, or through one.
func (r *Reader) HasRead(dir string) bool { return r.reached[dir] }

// MayBeRoot reports whether a folder that has been read looks fit to be applied by
// itself, whether or not other modules call it.
func (r *Reader) MayBeRoot(dir string) bool {
	return r.modules[dir] != nil && r.modules[dir].mayBeRoot()
}
