package source

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Module is one folder.
type Module struct {
	Dir string
	// Address is that of the module's first call in a [Config], without keys. The root has none.
	Address string
	Files   []*File
	// Unsupported lists the JSON, override and OpenTofu-only files. They are only
	// searched for names.
	Unsupported []*File
	// Blocks lists the resources, data sources and module calls.
	Blocks []*Block
	// Outputs lists the names of the outputs.
	Outputs []string
	// TakesInputs is true if the module is used from elsewhere: by a call in a [Config], or by
	// a Terragrunt unit.
	TakesInputs bool

	// broken is true if a file did not parse.
	broken    bool
	files     map[string]*File
	blocks    map[string]*Block
	locals    map[string]hclsyntax.Expression
	variables map[string]*hclsyntax.Body
	outputs   map[string]hclsyntax.Expression
	// settings holds what the variable files that Terraform reads by itself assign.
	settings map[string]hclsyntax.Expression
	// otherSettings holds what the other variable files assign.
	otherSettings map[string][]hclsyntax.Expression
	// unsupportedWords gives, for each word in an unsupported file, one such file.
	unsupportedWords map[string]string
}

// File is one configuration file. An unsupported one has no body.
type File struct {
	Path    string
	Content []byte
	Body    *hclsyntax.Body
}

func newModule(dir string) *Module {
	return &Module{
		Dir: dir, files: map[string]*File{}, blocks: map[string]*Block{}, variables: map[string]*hclsyntax.Body{},
		locals: map[string]hclsyntax.Expression{}, outputs: map[string]hclsyntax.Expression{},
		settings: map[string]hclsyntax.Expression{}, otherSettings: map[string][]hclsyntax.Expression{},
		unsupportedWords: map[string]string{},
	}
}

func (m *Module) add(file *File) {
	m.Files = append(m.Files, file)
	m.files[file.Path] = file
	for _, block := range file.Body.Blocks {
		m.declare(file, block)
	}
}

var word = regexp.MustCompile(`[\pL\pN_-]+`)

// AddUnsupported adds a file that is part of the module when it is planned, but is not edited.
func (m *Module) AddUnsupported(file *File) {
	m.Unsupported = append(m.Unsupported, file)
	for _, found := range word.FindAll(file.Content, -1) {
		m.unsupportedWords[string(found)] = file.Path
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
		m.Outputs = append(m.Outputs, name)
		m.outputs[name] = Argument(block.Body, "value")
	case "resource", "data", "ephemeral", "module":
		if block.Type != "resource" {
			name = block.Type + "." + name
		}
		m.blocks[name] = &Block{Block: block, Name: name, File: file, Module: m}
		if block.Type != "ephemeral" {
			m.Blocks = append(m.Blocks, m.blocks[name])
		}
	}
}

// Declares reports whether a name, such as "local.zones" or "keyed_slots.disk", may be in use.
func (m *Module) Declares(name string) bool {
	kind, last, _ := strings.Cut(name, ".")
	return m.blocks[name] != nil || (kind == "local" && m.locals[last] != nil) || (kind == "variable" && m.variables[last] != nil) ||
		m.UnsupportedFileWith(last) != ""
}

// UnsupportedFileWith returns an unsupported file that has the last word of a name
// such as "aws_subnet.public", if each of its words is in such a file.
func (m *Module) UnsupportedFileWith(name string) (file string) {
	for part := range strings.SplitSeq(name, ".") {
		file = m.unsupportedWords[part]
		if file == "" {
			break
		}
	}
	return file
}

// File returns the module's file of a name. One that is not there yet has no content.
func (m *Module) File(name string) *File {
	return cmp.Or(m.files[path.Join(m.Dir, name)], &File{Path: path.Join(m.Dir, name)})
}

// Output returns the value of an output, or nil.
func (m *Module) Output(name string) hclsyntax.Expression { return m.outputs[name] }

// IsWhole reports whether every file of the module was read.
func (m *Module) IsWhole() bool { return !m.broken && len(m.Unsupported) == 0 }
