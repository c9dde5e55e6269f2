package source

import (
	"path/filepath"
	"strings"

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
		s.PassOverTemplate(expr.Range(), "its path is not a constant, relative one")
		return nil
	}
	if template := s.tree.templates[name]; template != nil {
		return template
	}
	content, err := s.tree.fsys.ReadFile(name)
	if err != nil {
		s.PassOverTemplate(expr.Range(), "of this error: "+err.Error())
		return nil
	}
	template, diags := hclsyntax.ParseTemplate(content, name, hcl.InitialPos)
	if diags.HasErrors() {
		s.PassOverTemplate(expr.Range(), "of this error: "+strings.TrimSuffix(diags[0].Error(), "."))
		return nil
	}
	s.tree.templates[name], s.tree.Files[name] = template, &hcl.File{Bytes: content}
	return template
}

// PassOverTemplate names a template as unread. The reason follows the word "because".
func (s *Scope) PassOverTemplate(at hcl.Range, reason string) {
	s.tree.passOver(at, "The template was not read, because "+reason+".")
}
