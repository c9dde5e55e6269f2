package source

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// Edit replaces the bytes of a file from Start up to End.
type Edit struct {
	Start, End int
	Text       string
}

// Replace returns the edit that replaces a range.
func Replace(r hcl.Range, text string) Edit {
	return Edit{r.Start.Byte, r.End.Byte, text}
}

// Insert returns the edit that adds text at an offset.
func Insert(at int, text string) Edit {
	return Edit{at, at, text}
}

// Append returns the edit that adds blocks at the end of the file, after a blank line.
func (f *File) Append(blocks string) Edit {
	text := strings.ReplaceAll(string(f.Content), "\r\n", "\n")
	switch {
	case text == "" || strings.HasSuffix(text, "\n\n"):
	case strings.HasSuffix(text, "\n"):
		blocks = "\n" + blocks
	default:
		blocks = "\n\n" + blocks
	}
	return Insert(len(f.Content), blocks)
}

// LineStart returns the offset of the line that a position is in.
func (f *File) LineStart(at hcl.Pos) int {
	return bytes.LastIndexByte(f.Content[:at.Byte], '\n') + 1
}

// KeepComments returns the edits that put above an argument any comments that the edits
// to it would drop.
func (f *File) KeepComments(argument hcl.Range, edits []Edit) (kept []Edit) {
	start := f.LineStart(argument.Start)
	indent := string(f.Content[start:argument.Start.Byte])
	if strings.TrimSpace(indent) != "" || len(edits) == 0 {
		return nil
	}
	tokens, _ := hclsyntax.LexConfig(argument.SliceBytes(f.Content), f.Path, argument.Start)
	for _, token := range tokens {
		comment, at := strings.TrimSpace(string(token.Bytes)), token.Range.Start.Byte
		if token.Type == hclsyntax.TokenComment && slices.ContainsFunc(edits, func(e Edit) bool {
			return e.Start <= at && at < e.End && !strings.Contains(e.Text, comment)
		}) {
			kept = append(kept, Insert(start, indent+comment+"\n"))
		}
	}
	return kept
}

// Edited returns the source of a range with edits made. They must lie within it.
func (m *Module) Edited(r hcl.Range, edits []Edit) string {
	return string(splice(m.files[r.Filename].Content[:r.End.Byte], r.Start.Byte, edits))
}

// Edited returns the file's content with edits made, in its own line endings. A file
// that was formatted stays so. In any other, only the edited text changes.
func (f *File) Edited(edits []Edit) []byte {
	edits = slices.Clone(edits)
	for i := range edits {
		edits[i].Text = strings.ReplaceAll(edits[i].Text, "\r\n", "\n")
		if bytes.Contains(f.Content, []byte("\r\n")) {
			edits[i].Text = strings.ReplaceAll(edits[i].Text, "\n", "\r\n")
		}
	}
	edited := splice(f.Content, 0, edits)
	if bytes.Equal(hclwrite.Format(f.Content), f.Content) {
		return hclwrite.Format(edited)
	}
	return edited
}

func splice(content []byte, from int, edits []Edit) (result []byte) {
	for _, edit := range slices.SortedStableFunc(slices.Values(edits), func(a, b Edit) int {
		return cmp.Or(a.Start-b.Start, a.End-b.End)
	}) {
		result = append(append(result, content[from:edit.Start]...), edit.Text...)
		from = edit.End
	}
	return append(result, content[from:]...)
}
