package source

import (
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// pathOf returns the file that an argument of file or templatefile names, if that is a
// constant. An absolute path is left out, since it belongs to the machine that applies.
func (s *Scope) pathOf(expr hclsyntax.Expression) (string, bool) {
	name, known := s.Constant(expr)
	return within(s.tree.root, name), known && !filepath.IsAbs(name)
}

// Content returns the content of the file that an expression names, or nil.
func (s *Scope) Content(expr hclsyntax.Expression) []byte {
	name, known := s.pathOf(expr)
	if !known {
		return nil
	}
	content, err := s.tree.fsys.ReadFile(name)
	if err != nil {
		return nil
	}
	return content
}

// Template returns the template that an expression names. If it can't be read, it is
// named as unread, and the result is nil.
func (s *Scope) Template(expr hclsyntax.Expression) hclsyntax.Expression {
	name, known := s.pathOf(expr)
	if !known {
		s.tree.passOver(expr.Range(), "The template was not read, because its path is not a constant, relative one.")
		return nil
	}
	if template := s.tree.templates[name]; template != nil {
		return template
	}
	content, err := s.tree.fsys.ReadFile(name)
	if err != nil {
		s.tree.passOver(expr.Range(), "The template was not read: "+err.Error()+".")
		return nil
	}
	template, diags := hclsyntax.ParseTemplate(content, name, hcl.InitialPos)
	if diags.HasErrors() {
		s.tree.passOver(expr.Range(), "The template was not read: "+diags[0].Error())
		return nil
	}
	s.tree.templates[name], s.tree.Files[name] = template, &hcl.File{Bytes: content}
	return template
}
