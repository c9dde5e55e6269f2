package source

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Block is a resource, a data source, an ephemeral resource or a module call.
type Block struct {
	*hclsyntax.Block
	// Name is how its own module refers to it.
	Name   string
	File   *File
	Module *Module
	// Child is the local module that it calls, if any, in a [Config].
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
