package source

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// settingsDepth is how far below a root module its variable files are looked for.
const settingsDepth = 3

// readSettings reads the variable files among a module's entries, and those in its
// subfolders that are no modules, such as environments/prod/prod.tfvars.
func (r *Reader) readSettings(m *Module, entries []fs.DirEntry) {
	r.eachSetting(m.Dir, entries, func(file, name string, value hclsyntax.Expression) {
		file = strings.TrimSuffix(file, ".json")
		switch {
		case strings.HasSuffix(file, ".auto.tfvars"), file == "terraform.tfvars" && m.settings[name] == nil:
			m.settings[name] = value
		default:
			m.otherSettings[name] = append(m.otherSettings[name], value)
		}
	})
	r.readSettingsBelow(m, m.Dir, entries, settingsDepth)
}

func (r *Reader) readSettingsBelow(m *Module, parent string, entries []fs.DirEntry, depth int) {
	for _, entry := range entries {
		if !entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || depth == 0 {
			continue
		}
		dir := path.Join(parent, entry.Name())
		if within, err := r.fsys.ReadDir(dir); err == nil && !slices.ContainsFunc(within, isConfig) {
			r.eachSetting(dir, within, func(_, name string, value hclsyntax.Expression) {
				m.otherSettings[name] = append(m.otherSettings[name], value)
			})
			r.readSettingsBelow(m, dir, within, depth-1)
		}
	}
}

// eachSetting visits the assignments in a folder's variable files. A file that can't be
// read, as when it is encrypted, is no error, since the module may never be used as a root.
func (r *Reader) eachSetting(dir string, entries []fs.DirEntry, visit func(file, name string, value hclsyntax.Expression)) {
	for _, entry := range entries {
		if !strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".tfvars") {
			continue
		}
		file := path.Join(dir, entry.Name())
		assignments, err := r.assignments(file)
		if err != nil {
			r.passOver(hcl.Range{Filename: file}, file+" can't be read as a variable file, so its values were not looked at.")
		}
		for name, assignment := range assignments {
			value, _ := assignment.Expr.Value(nil)
			visit(entry.Name(), name, &hclsyntax.LiteralValueExpr{Val: value, SrcRange: assignment.Expr.Range()})
		}
	}
}

func (r *Reader) assignments(file string) (hcl.Attributes, error) {
	content, err := r.fsys.ReadFile(file)
	if err != nil {
		return nil, err
	}
	parse := hclparse.NewParser().ParseHCL
	if path.Ext(file) == ".json" {
		parse = hclparse.NewParser().ParseJSON
	}
	parsed, diags := parse(content, file)
	if diags.HasErrors() {
		return nil, diags
	}
	assignments, diags := parsed.Body.JustAttributes()
	if diags.HasErrors() {
		return nil, diags
	}
	return assignments, nil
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
