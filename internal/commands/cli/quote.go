package cli

import (
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
)

// shellWord quotes any text as one word for a POSIX shell.
func shellWord(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// codeSpan quotes one line of any text as Markdown code.
func codeSpan(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence == "`" {
		return fence + text + fence
	}
	return fence + " " + text + " " + fence
}

// renamesEntries spells old key → new key as the entries of an HCL map, sorted.
func renamesEntries(renames map[string]string) (entries []string) {
	for _, old := range slices.Sorted(maps.Keys(renames)) {
		entries = append(entries, address.Quote(old)+" = "+address.Quote(renames[old]))
	}
	return entries
}

// renamesArgument spells the lines of a renames argument.
func renamesArgument(renames map[string]string) []string {
	lines := []string{"renames = {"}
	for _, entry := range renamesEntries(renames) {
		lines = append(lines, "  "+entry)
	}
	return append(lines, "}")
}

// shellCommand returns a program's name as a shell takes it, with quotes only if it needs them.
func shellCommand(program string) string {
	if strings.ContainsFunc(program, func(r rune) bool { return !plan.IsWordRune(r) && !strings.ContainsRune("/._-", r) }) {
		return shellWord(program)
	}
	return program
}
