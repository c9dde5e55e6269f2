// Package source reads a root module and its local modules as text and syntax,
// and edits that text. It evaluates nothing.
package source

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// FS is where the files come from. Unlike in an [fs.FS], a path may start with "..".
type FS interface {
	ReadDir(name string) ([]fs.DirEntry, error)
	ReadFile(name string) ([]byte, error)
}

// Config is a root module and the local modules that it calls, the root first.
type Config struct {
	Modules []*Module
}

// Module is one folder.
type Module struct {
	Dir string
	// Address is that of the module's first call, without keys. The root has none.
	Address string
	Files   []*File
	// Unsupported lists the JSON, override and OpenTofu-only files. They are only
	// searched for names.
	Unsupported []*File
	// Blocks lists the resources, data sources and module calls.
	Blocks []*Block

	callers   []*Block
	files     map[string]*File
	blocks    map[string]*Block
	locals    map[string]hclsyntax.Expression
	variables map[string]*hclsyntax.Body
	outputs   map[string]hclsyntax.Expression
	// unsupportedWords gives, for each word in an unsupported file, one such file.
	unsupportedWords map[string]string
}

// File is one configuration file. An unsupported one has no body.
type File struct {
	Path    string
	Content []byte
	Body    *hclsyntax.Body
}

// Load reads the module in dir, and every module that it calls by a relative path.
func Load(fsys FS, dir string) (*Config, error) {
	l := loader{fsys: fsys, modules: map[string]*Module{}}
	root, err := l.load(path.Clean(dir), "")
	if err != nil {
		return nil, err
	}
	if err := l.problems.Err(); err != nil {
		return nil, err
	}
	if len(root.Files)+len(root.Unsupported) == 0 {
		return nil, fmt.Errorf("there are no .tf files in %q. Use the root module's folder", dir)
	}
	return &l.config, nil
}

// Root returns the root module.
func (c *Config) Root() *Module { return c.Modules[0] }

// Find returns the module calls that lead to an address, and then the block that it
// names. Instance keys are ignored. It returns nil if there is no such block.
func (c *Config) Find(address hcl.Traversal) []*Block {
	var found []*Block
	address = slices.DeleteFunc(slices.Clone(address), func(step hcl.Traverser) bool { return StepName(step) == "" })
	for m := c.Root(); len(address) > 0; m = found[len(found)-1].Child {
		if m == nil {
			return nil
		}
		block, rest := m.Target(address)
		if block == nil {
			return nil
		}
		found, address = append(found, block), rest
	}
	return found
}

type loader struct {
	fsys     FS
	config   Config
	modules  map[string]*Module
	problems problem.List
}

func (l *loader) load(dir, address string) (*Module, error) {
	if m, ok := l.modules[dir]; ok {
		return m, nil
	}
	m := &Module{
		Dir: dir, Address: address,
		files: map[string]*File{}, blocks: map[string]*Block{}, variables: map[string]*hclsyntax.Body{},
		locals: map[string]hclsyntax.Expression{}, outputs: map[string]hclsyntax.Expression{}, unsupportedWords: map[string]string{},
	}
	l.modules[dir] = m
	l.config.Modules = append(l.config.Modules, m)

	entries, err := l.fsys.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.IsDir() || !configName.MatchString(entry.Name()) {
			continue
		}
		file := &File{Path: path.Join(dir, entry.Name())}
		if file.Content, err = l.fsys.ReadFile(file.Path); err != nil {
			return nil, err
		}
		l.add(m, file)
	}
	for _, call := range m.Blocks {
		relative, ok := call.localSource()
		if !ok {
			continue
		}
		call.Child, err = l.load(path.Join(dir, relative), call.Address())
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: can't read the source of %s: %w", Position(call.DefRange()), call.Name, err)
		} else if err != nil {
			return nil, err
		}
		call.Child.callers = append(call.Child.callers, call)
	}
	return m, nil
}

var (
	configName      = regexp.MustCompile(`^[^.].*\.(tf|tofu)(\.json)?$`)
	unsupportedName = regexp.MustCompile(`(\.json|\.tofu|(^|_)override\.tf)$`)
	word            = regexp.MustCompile(`[\pL\pN_-]+`)
)

func (l *loader) add(m *Module, file *File) {
	if unsupportedName.MatchString(path.Base(file.Path)) {
		m.Unsupported = append(m.Unsupported, file)
		for _, found := range word.FindAll(file.Content, -1) {
			m.unsupportedWords[string(found)] = file.Path
		}
		return
	}
	parsed, diags := hclsyntax.ParseConfig(file.Content, file.Path, hcl.InitialPos)
	body, ok := parsed.Body.(*hclsyntax.Body)
	if diags.HasErrors() || !ok {
		// Later errors in a file mostly follow from the first.
		l.problems.Addf("", "%s: syntax error: %s. %s", Position(*diags[0].Subject), diags[0].Summary, strings.TrimSuffix(diags[0].Detail, "."))
		return
	}
	file.Body = body
	m.Files, m.files[file.Path] = append(m.Files, file), file
	for _, block := range body.Blocks {
		m.declare(file, block)
	}
}

func (m *Module) declare(file *File, block *hclsyntax.Block) {
	name := strings.Join(block.Labels, ".")
	switch block.Type {
	case "locals":
		for name, attribute := range block.Body.Attributes {
			m.locals[name] = attribute.Expr
		}
	case "variable":
		m.variables[name] = block.Body
	case "output":
		m.outputs[name] = Argument(block.Body, "value")
	case "resource", "data", "module":
		if block.Type != "resource" {
			name = block.Type + "." + name
		}
		m.blocks[name] = &Block{Block: block, Name: name, File: file, Module: m}
		m.Blocks = append(m.Blocks, m.blocks[name])
	}
}

// Declares reports whether a name, such as "local.zones" or "keyed_slots.disk", may be in use.
func (m *Module) Declares(name string) bool {
	kind, last, _ := strings.Cut(name, ".")
	return m.blocks[name] != nil || (kind == "local" && m.locals[last] != nil) || m.UnsupportedFileWith(last) != ""
}

// UnsupportedFileWith returns an unsupported file that has the last word of a name
// such as "aws_subnet.public", if each of its words is in such a file.
func (m *Module) UnsupportedFileWith(name string) (file string) {
	for part := range strings.SplitSeq(name, ".") {
		if file = m.unsupportedWords[part]; file == "" {
			break
		}
	}
	return file
}

// Block is a resource, a data source or a module call.
type Block struct {
	*hclsyntax.Block
	// Name is how its own module refers to it.
	Name   string
	File   *File
	Module *Module
	// Child is the local module that it calls, if any.
	Child *Module
}

// Address returns the block's address from the root, without keys.
func (b *Block) Address() string {
	return strings.TrimPrefix(b.Module.Address+"."+b.Name, ".")
}

// Ignored reports whether the comments right above the block say keyed:ignore.
func (b *Block) Ignored() bool {
	return bytes.Contains(b.File.Content[b.Start():b.Range().Start.Byte], []byte("keyed:ignore"))
}

// Start returns the offset of the comment lines right above the block, or of the block.
func (b *Block) Start() int {
	content := b.File.Content
	start := b.Range().Start.Byte
	for end := bytes.LastIndexByte(content[:start], '\n'); end >= 0; {
		above := bytes.LastIndexByte(content[:end], '\n')
		line := bytes.TrimPrefix(content[above+1:end], []byte("\ufeff"))
		if !commentLine.Match(line) {
			break
		}
		start, end = end-len(line), above
	}
	return start
}

var commentLine = regexp.MustCompile(`^\s*(#|//|/\*.*\*/\s*$)`)

func (b *Block) localSource() (string, bool) {
	if b.Type != "module" {
		return "", false
	}
	text, _ := StringLiteral(Argument(b.Body, "source"))
	text = strings.ReplaceAll(text, `\`, "/")
	return text, strings.HasPrefix(text, "./") || strings.HasPrefix(text, "../")
}

// Argument returns the expression of a body's argument, or nil.
func Argument(body *hclsyntax.Body, name string) hclsyntax.Expression {
	if body == nil || body.Attributes[name] == nil {
		return nil
	}
	return body.Attributes[name].Expr
}

// StringLiteral returns the value of an expression that is a constant string.
func StringLiteral(expr hclsyntax.Expression) (string, bool) {
	if expr == nil {
		return "", false
	}
	v, diags := expr.Value(nil)
	if diags.HasErrors() || v.Type() != cty.String || v.IsNull() {
		return "", false
	}
	return v.AsString(), true
}

// Position gives "file:line".
func Position(r hcl.Range) string {
	return fmt.Sprintf("%s:%d", r.Filename, r.Start.Line)
}
