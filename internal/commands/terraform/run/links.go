package run

import "path/filepath"

// Resolve returns a path with every link in it followed. A relative path stays relative.
func (Disk) Resolve(name string) (string, error) {
	resolved, err := filepath.EvalSymlinks(name)
	if err != nil || filepath.IsAbs(name) || !filepath.IsAbs(resolved) {
		return filepath.ToSlash(resolved), err
	}
	working, err := realPath(".")
	if err != nil {
		return "", err
	}
	resolved, err = filepath.Rel(working, resolved)
	return filepath.ToSlash(resolved), err
}
