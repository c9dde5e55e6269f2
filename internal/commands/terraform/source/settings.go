package source

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// readSettings reads the variable files among a module's entries, and those in its
// subfolders that are no modules, such as environments/prod.tfvars.
func (r *Reader) readSettings(m *Module, entries []fs.DirEntry) {
	r.eachSetting(m.Dir, entries, func(file, name string, value hclsyntax.Expression) {
		switch {
		case strings.HasSuffix(file, ".auto.tfvars"), file == "terraform.tfvars" && m.settings[name] == nil:
			m.settings[name] = value
		default:
			m.otherSettings[name] = append(m.otherSettings[name], value)
		}
	})
	for _, entry := range entries {
		if !entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		dir := path.Join(m.Dir, entry.Name())
		if within, err := r.fsys.ReadDir(dir); err == nil && !slices.ContainsFunc(within, isConfig) {
			r.eachSetting(dir, within, func(_, name string, value hclsyntax.Expression) {
				m.otherSettings[name] = append(m.otherSettings[name], value)
			})
		}
	}
}

// eachSetting visits the assignments in a folder's variable files. A file that can't be
// read, as when it is encrypted, is no error: the module may never be used as a root, and
// without the file less is known about its variables, not something wrong.
func (r *Reader) eachSetting(dir string, entries []fs.DirEntry, visit func(file, name string, value hclsyntax.Expression)) {
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".tfvars") {
			continue
		}
		file := path.Join(dir, entry.Name())
		content, err := r.fsys.ReadFile(file)
		if err != nil {
			continue
		}
		parsed, diags := hclsyntax.ParseConfig(content, file, hcl.InitialPos)
		if body, ok := parsed.Body.(*hclsyntax.Body); ok && !diags.HasErrors() {
			for name, attribute := range body.Attributes {
				visit(entry.Name(), name, attribute.Expr)
			}
		}
	}
}

// OtherSettings returns what a root module's variable is given by the files that
// Terraform reads only with -var-file.
func (s *Scope) OtherSettings(variable string) []hclsyntax.Expression {
	if s.Parent != nil {
		return nil
	}
	return s.otherSettings[variable]
}

// mayBeRoot reports whether a module looks fit to be applied by itself: it has variable
// files, configures a backend or a provider, or needs no input.
func (m *Module) mayBeRoot() bool {
	for _, file := range m.Files {
		for _, block := range file.Body.Blocks {
			hasBackend := slices.ContainsFunc(block.Body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == "backend" || b.Type == "cloud" })
			if block.Type == "provider" || (block.Type == "terraform" && hasBackend) {
				return true
			}
		}
	}
	for _, variable := range m.variables {
		if Argument(variable, "default") == nil {
			return len(m.settings)+len(m.otherSettings) > 0
		}
	}
	return true
}
