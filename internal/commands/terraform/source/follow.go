package source

import "github.com/hashicorp/hcl/v2/hclsyntax"

// Visitor is called for a node in a scope. It reports whether to go on into the node,
// and into what the node refers to.
type Visitor func(in *Scope, node hclsyntax.Node) bool

// Follow visits an expression and everything that may give it its value: locals, the
// inputs and outputs of modules, and the arguments of blocks. It visits each of those once.
func (s *Scope) Follow(expr hclsyntax.Expression, visit Visitor) {
	follower{visit, map[followed]bool{}}.expression(s, expr)
}

// FollowBlock is [Scope.Follow] for all the arguments of a block.
func (s *Scope) FollowBlock(b *Block, visit Visitor) {
	follower{visit, map[followed]bool{}}.block(s, b)
}

type follower struct {
	visit Visitor
	seen  map[followed]bool
}

type followed struct {
	in   *Scope
	expr hclsyntax.Expression
}

func (f follower) block(s *Scope, b *Block) {
	EachArgument(b.Block, func(argument *hclsyntax.Attribute, _ []*hclsyntax.Block) {
		if argument.Name != "depends_on" {
			f.expression(s, argument.Expr)
		}
	})
}

func (f follower) expression(s *Scope, expr hclsyntax.Expression) {
	if expr == nil || f.seen[followed{s, expr}] {
		return
	}
	f.seen[followed{s, expr}] = true
	Walk(expr, func(node hclsyntax.Node, _ []hclsyntax.Node) bool {
		goOn := f.visit(s, node)
		if goOn {
			f.reference(s, s.Reference(Traversal(node)))
		}
		return goOn
	})
}

func (f follower) reference(s *Scope, r Reference) {
	switch child := s.Children[r.Block]; {
	case r.Local != nil:
		f.expression(s, r.Local)
	case r.Variable != nil && s.Passed(r.Name) != nil:
		f.expression(s.Parent, s.Passed(r.Name))
		f.expression(s.Parent, Argument(s.Call.Body, "for_each"))
	case child != nil && r.Attribute() != "":
		f.expression(child, child.Output(r.Attribute()))
	case child != nil:
		for _, name := range child.Outputs {
			f.expression(child, child.Output(name))
		}
	case r.Block != nil:
		f.block(s, r.Block)
	}
}
