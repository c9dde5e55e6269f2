package cli

import (
	"strings"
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

// program names the CLI to run.
func program(openTofu bool) string {
	if openTofu {
		return "tofu"
	}
	return "terraform"
}
