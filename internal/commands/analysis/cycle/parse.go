package cycle

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
)

// Node is one step of Terraform's graph, such as the destruction of an instance.
type Node struct {
	// Text is the node as it was printed.
	Text string
	// Address is nil if the node has none, as with a provider.
	Address address.Address
	// Provider is the address of a provider's configuration, if the node is one.
	Provider string
	// Note is what followed the address in parentheses, such as "destroy".
	Note string
}

// Cycle is nodes that wait for each other. Their order means nothing.
type Cycle []Node

// Log is what a failed command printed.
type Log struct {
	Cycles []Cycle
	// OpenTofu means that the text shows signs of coming from OpenTofu.
	OpenTofu bool
}

var (
	colour = regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]`)
	// A CI system may put a timestamp before the box.
	margin  = regexp.MustCompile(`^(?:\S*\d\d:\d\d:\d\d\S*)?\s*[│|╷╵]?`)
	heading = regexp.MustCompile(`(?:^|Error: )Cycle:`)
	// A node is a name, with keys that may hold anything, and perhaps a note.
	node     = regexp.MustCompile(`^[\s,]*((?:[^\s,()"]|"(?:[^"\\]|\\.)*")+)(?:\s*\(([^()]*)\))?`)
	fromTofu = regexp.MustCompile(`OpenTofu |"tofu\.ui"|\btofu (?:apply|plan)|registry\.opentofu\.org`)
)

// Parse finds the cycles in output as it was pasted: coloured, boxed, wrapped or
// printed with -json.
func Parse(text string) (Log, error) {
	log := Log{OpenTofu: fromTofu.MatchString(text)}
	lines := plainLines(text)
	for i, line := range lines {
		at := heading.FindStringIndex(line)
		if at == nil {
			continue
		}
		message := []string{line[at[1]:]}
		for _, next := range lines[i+1:] {
			if next == "" || heading.MatchString(next) {
				break
			}
			message = append(message, next)
		}
		if c := parseNodes(message); len(c) > 0 {
			log.Cycles = append(log.Cycles, c)
		}
	}
	if len(log.Cycles) == 0 {
		return log, errors.New(`it has no "Error: Cycle:" message. Terraform prints errors to standard error, so capture that too, as in "terraform plan 2>&1"`)
	}
	return log, nil
}

// plainLines strips the decoration, and unpacks diagnostics that are in JSON.
func plainLines(text string) (lines []string) {
	text = colour.ReplaceAllString(text, "")
	type diagnostic struct{ Summary, Detail string }
	unpack := func(encoded string) bool {
		var event struct {
			Diagnostic  diagnostic   // of an event stream
			Diagnostics []diagnostic // of validate -json
		}
		if !strings.HasPrefix(encoded, "{") || json.Unmarshal([]byte(encoded), &event) != nil {
			return false
		}
		for _, d := range append(event.Diagnostics, event.Diagnostic) {
			lines = append(lines, strings.Split(d.Summary+"\n", "\n")...)
		}
		return true
	}
	if unpack(strings.TrimSpace(text)) {
		return lines
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(margin.ReplaceAllString(line, ""))
		if !unpack(line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// parseNodes reads a list that may be wrapped at spaces, or by a terminal at any
// character.
func parseNodes(lines []string) (c Cycle) {
	for rest := unwrap(lines); ; {
		match := node.FindStringSubmatch(rest)
		if match == nil || !strings.ContainsAny(match[1], ".[") {
			return c // What is left is prose that follows the message.
		}
		rest = rest[len(match[0]):]
		n := Node{Text: strings.TrimLeft(match[0], ", "), Note: strings.ReplaceAll(match[2], " ", "")}
		if strings.Contains(match[1], "provider[") {
			n.Provider = match[1]
		} else if parsed, err := address.Parse(match[1]); err == nil {
			n.Address = parsed
		}
		c = append(c, n)
	}
}

// unwrap joins lines with a space, unless the break fell within an address: one
// that has not ended in a comma or a note, in a list that is separated by commas.
func unwrap(lines []string) string {
	var joined strings.Builder
	var inKey, escaped, hasCommas bool
	var last rune
	for i, line := range lines {
		hasCommas = hasCommas || strings.Contains(line, ",")
		if i > 0 && (inKey || !hasCommas || last == ',' || last == ')') {
			joined.WriteByte(' ')
		}
		joined.WriteString(line)
		for _, r := range line {
			if r == '"' && !escaped {
				inKey = !inKey
			}
			escaped = r == '\\' && !escaped
			last = r
		}
	}
	return joined.String()
}
