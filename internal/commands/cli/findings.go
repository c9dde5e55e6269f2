package cli

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// checkJSON is what check prints for programs.
type checkJSON struct {
	Findings []plan.Finding `json:"findings"`
}

// printJSON prints the result of check or of lint for programs.
func printJSON[Result checkJSON | lintJSON](cmd *cobra.Command, result Result) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

// style is a way to print findings for people.
type style struct {
	// heading takes the kind and a sentence, and bullet starts each detail.
	heading, bullet string
	code            func(string) string
}

var (
	plainText = style{"%s: %s\n", "  ", func(text string) string { return text }}
	markdown  = style{"**%s**: %s\n\n", "- ", codeSpan}
)

func (s style) printResult(cmd *cobra.Command, r workflow.CheckResult, inconclusive error) error {
	// A person is not told that a failed plan has no findings.
	if len(r.Findings) > 0 || inconclusive == nil {
		s.print(cmd, r)
	}
	return nil
}

func (s style) print(cmd *cobra.Command, r workflow.CheckResult) {
	type topic struct {
		heading, block string
	}
	counts, hidden := map[topic]int{}, 0
	for _, f := range r.Findings {
		t := topic{string(f.Kind), f.Path.Block()}
		if f.Allowed {
			t.heading += " (allowed)"
		}
		counts[t]++
		if counts[t] > problem.Shown {
			hidden++
			continue
		}
		cmd.Printf(s.heading, t.heading, s.headline(f))
		if f.File != "" {
			cmd.Println(s.bullet + "In " + s.code(fmt.Sprint(f.File, ":", f.Line)))
		}
		for _, detail := range s.details(f) {
			cmd.Println(s.bullet + detail)
		}
		cmd.Println()
	}
	total := problem.Count(len(r.Findings), "finding")
	if allowed := len(r.Findings) - r.Open(); allowed > 0 {
		total += fmt.Sprintf(" (%d allowed)", allowed)
	}
	switch {
	case len(r.Findings) == 0:
		cmd.Println("No findings.")
	case hidden > 0:
		cmd.Printf("%s, of which %d more in the same blocks are listed only by %s.\n", total, hidden, s.code("--format json"))
	default:
		cmd.Printf("%s.\n", total)
	}
}

func (s style) headline(f plan.Finding) string {
	subject := s.code(f.Address) + " is " + done[f.Action]
	switch {
	case f.Kind == plan.MemoryLost:
		return subject + " with no memory, and so changes the values of keys that are in use."
	case f.Kind == plan.Shift && f.TakesOver == "":
		return subject + ", because the values that are dealt out in turn are dealt anew."
	case f.Kind == plan.Shift:
		return subject + " to take over from " + s.code(f.TakesOver) + "."
	case f.Kind == plan.NestedShift:
		return subject + ", and its nested blocks take over each other's values."
	case f.Kind == plan.VersionChurn:
		return subject + " for a new version of " + s.code(f.Template) + ", whose launch data does not change."
	case f.Kind == plan.MissedUpdate:
		return s.code(f.Address) + " keeps its pinned version, although the launch data of " + s.code(f.Template) + " changes."
	case len(f.Renames) > 0:
		return s.code(f.Address) + " forgets what it holds for keys that have only been renamed."
	case f.Becomes != "":
		return subject + ", and created again as " + s.code(f.Becomes) + "."
	default:
		return subject + ", and an object just like it is created at another address."
	}
}

func (s style) details(f plan.Finding) (lines []string) {
	for i, d := range f.Attributes {
		if f.Kind == plan.MemoryLost && i == problem.Shown {
			lines = append(lines, fmt.Sprintf("and %d more", len(f.Attributes)-i))
			break
		}
		if f.Kind == plan.Rekey {
			lines = append(lines, fmt.Sprintf("Both have %s = %s", s.code(d.Attribute), s.code(d.Before)))
		} else {
			lines = append(lines, fmt.Sprintf("%s: %s -> %s", s.code(d.Attribute), s.code(d.Before), s.code(d.After)))
		}
	}
	for _, entry := range renamesEntries(f.Renames) {
		lines = append(lines, s.code(entry))
	}
	if len(f.Causes) > 0 {
		lines = append(lines, "Caused by the template's "+s.list(f.Causes))
	}
	if len(f.Destroys) > 0 && f.Kind != plan.Rekey {
		lines = append(lines, "Destroyed although still configured: "+s.list(f.Destroys))
	}
	return append(lines, "Next step: "+f.NextStep, "Rule: "+s.code(f.Rule))
}

func (s style) list(texts []string) string {
	spans := make([]string, len(texts))
	for i, text := range texts {
		spans[i] = s.code(text)
	}
	return strings.Join(spans, ", ")
}
