package source

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// maxScopes bounds the module calls below one root, which double with every module
// that calls the next one twice.
const maxScopes = 20_000

// Scope is a module as one chain of calls reaches it.
type Scope struct {
	*Module
	// Address is that of the call, without keys. The root has none.
	Address string
	// Parent holds the Call. The root has neither.
	Parent *Scope
	Call   *Block
	// Children gives the scope of each module call that could be read.
	Children map[*Block]*Scope
	// Installed is true if init fetched this module, or one that calls it.
	Installed bool

	tree *tree
}

// tree is what the scopes below one root share.
type tree struct {
	*Reader
	root   string
	scopes int
	// installed gives init's record of each module call, by the names that lead to it.
	installed map[string]installedModule
}

type installedModule struct{ Key, Source, Dir string }

// ErrNoModule means that a folder has no configuration files.
var ErrNoModule = errors.New("there are no .tf files")

// Read reads the root module in dir, and every module that it calls.
func (r *Reader) Read(dir string) (*Scope, error) {
	m, err := r.module(path.Clean(dir))
	if err != nil {
		return nil, err
	}
	if len(m.Files)+len(m.Unsupported) == 0 && !m.broken {
		return nil, fmt.Errorf("%w in %q. Use the root module's folder", ErrNoModule, dir)
	}
	root := &Scope{Module: m, tree: &tree{Reader: r, root: m.Dir, installed: r.installedModules(m.Dir)}}
	root.readCalls("")
	return root, nil
}

// installedModules reads init's record. Without one, each module that needs it is
// named as unread.
func (r *Reader) installedModules(root string) map[string]installedModule {
	dataDir := cmp.Or(r.DataDir, ".terraform")
	var manifest struct{ Modules []installedModule }
	content, err := r.fsys.ReadFile(path.Join(within(r.initialisedIn(root), dataDir), "modules", "modules.json"))
	if err != nil || json.Unmarshal(content, &manifest) != nil {
		return nil
	}
	byKey := map[string]installedModule{}
	for _, record := range manifest.Modules {
		byKey[record.Key] = record
	}
	return byKey
}

func (r *Reader) initialisedIn(root string) string { return cmp.Or(r.Copies[root], root) }

// within returns a path as it is seen from the working folder, given as it is seen from dir.
func within(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return path.Join(dir, filepath.ToSlash(name))
}

// readCalls reads the modules that s calls. The prefix is the names of the calls that
// lead to s, each followed by a dot.
func (s *Scope) readCalls(prefix string) {
	s.tree.reached[s.Dir] = true
	for _, call := range s.Blocks {
		if call.Type != "module" {
			continue
		}
		key := prefix + strings.Join(call.Labels, ".")
		if child := s.readCall(call, key); child != nil {
			if s.Children == nil {
				s.Children = map[*Block]*Scope{}
			}
			s.Children[call] = child
			child.readCalls(key + ".")
		}
	}
}

func (s *Scope) readCall(call *Block, key string) *Scope {
	dir, installed := s.locate(call, key)
	if dir == "" {
		return nil
	}
	for caller := s; caller != nil; caller = caller.Parent {
		if caller.Dir == dir {
			s.tree.Fail(call.DefRange(), "cycle among modules", fmt.Sprintf("The source of %s is %s, from which this call is reached. A module can't call itself.", call.Name, dir))
			return nil
		}
	}
	s.tree.scopes++
	if s.tree.scopes > maxScopes {
		if s.tree.scopes == maxScopes+1 {
			s.tree.Fail(call.DefRange(), "too many module calls", fmt.Sprintf("The module in %s leads to more than %d calls, which is the limit. Name the folders of its modules instead.", s.tree.root, maxScopes))
		}
		return nil
	}
	m, err := s.tree.module(dir)
	if err != nil {
		s.tree.Fail(call.DefRange(), "can't read the source of "+call.Name, err.Error())
		return nil
	}
	return &Scope{Module: m, Address: s.AddressOf(call), Parent: s, Call: call, Installed: s.Installed || installed, tree: s.tree}
}

// locate returns the folder of the module that a block calls, or "" if it is not at hand.
func (s *Scope) locate(call *Block, key string) (dir string, installed bool) {
	expr := Argument(call.Body, "source")
	record, recorded := s.tree.installed[key]
	source, known := StringLiteral(expr)
	switch {
	case known:
	case recorded:
		// init has seen the variables that the user gave it, which a default doesn't show.
		source, known = record.Source, true
	default:
		source, known = s.Constant(expr)
	}
	switch {
	case !known:
		s.tree.passOver(call.DefRange(), call.Name+" was not read, because its source is not a constant. Run init, or give the variables in it a default.")
	case isLocal(source):
		return s.tree.localDir(s.Dir, source), false
	case recorded:
		return within(s.tree.initialisedIn(s.tree.root), record.Dir), true
	default:
		s.tree.passOver(call.DefRange(), call.Name+" was not read, because it is not installed. Run init first.")
	}
	return "", false
}

func isLocal(source string) bool {
	first, _, found := strings.Cut(strings.ReplaceAll(source, `\`, "/"), "/")
	return found && (first == "." || first == "..")
}

// localDir returns the folder of a local module. As in Terraform, links are followed
// first, so ../b is beside the folder that a linked module really is in.
func (r *Reader) localDir(caller, source string) string {
	return r.resolve(path.Join(r.resolve(caller), strings.ReplaceAll(source, `\`, "/")))
}

// resolve follows the links in a path. A path that leads nowhere gets its error when it is read.
func (r *Reader) resolve(name string) string {
	if linked, ok := r.fsys.(LinkedFS); ok {
		if resolved, err := linked.Resolve(name); err == nil {
			return resolved
		}
	}
	return name
}

// Root returns the root module from which the scope is reached.
func (s *Scope) Root() *Module {
	for s.Parent != nil {
		s = s.Parent
	}
	return s.Module
}

// AddressOf returns the address of one of the scope's blocks, without keys.
func (s *Scope) AddressOf(b *Block) string {
	if s.Parent == nil {
		return b.Name
	}
	return s.Address + "." + b.Name
}

// Passed returns the argument that the call gives a variable, or nil. It belongs to the parent.
func (s *Scope) Passed(variable string) hclsyntax.Expression {
	if s.Call == nil {
		return nil
	}
	return Argument(s.Call.Body, variable)
}

// Fallback returns the constant that a variable has if nothing is passed to it: that of a
// root module's variable files, or else its default. It is nil if there is none.
func (s *Scope) Fallback(variable Reference) hclsyntax.Expression {
	if setting := s.settings[variable.Name]; s.Parent == nil && setting != nil {
		return setting
	}
	return Argument(variable.Variable, "default")
}

// Spelling returns the whole source of a range in a module or a template.
func (s *Scope) Spelling(r hcl.Range) []byte { return r.SliceBytes(s.tree.Files[r.Filename].Bytes) }

// Excerpt returns the source of a range in a module or a template, on one line and cut
// to a length that suits a message.
func (s *Scope) Excerpt(r hcl.Range) string {
	const longest = 80
	// Only the start of a long range is read, with room for indentation and for wide characters.
	const mostBytesRead = 8 * longest
	content := s.Spelling(r)
	text := OneLine(strings.ToValidUTF8(string(content[:min(len(content), mostBytesRead)]), ""))
	if utf8.RuneCountInString(text) > longest {
		return string([]rune(text)[:longest]) + "…"
	}
	return text
}
