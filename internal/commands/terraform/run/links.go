package run

import "path/filepath"

// Resolve returns a path with every link in it followed. A relative path stays relative, and
// becomes the shortest one, so that a folder has one name however it is reached.
func (Disk) Resolve(name string) (string, error) {
	resolved, err := filepath.EvalSymlinks(name)
	if err != nil || filepath.IsAbs(name) || filepath.IsLocal(resolved) {
		return filepath.ToSlash(resolved), err
	}
	working, err := realPath(".")
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(resolved) {
		resolved = filepath.Join(working, resolved)
	}
	resolved, err = filepath.Rel(working, resolved)
	return filepath.ToSlash(resolved), err
}

// Between returns the path that leads from one folder to another. It follows no links.
func Between(from, to string) (string, error) {
	from, err := filepath.Abs(from)
	if err != nil {
		return "", err
	}
	if to, err = filepath.Abs(to); err != nil {
		return "", err
	}
	between, err := filepath.Rel(from, to)
	return filepath.ToSlash(between), err
}
