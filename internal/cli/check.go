package cli

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/planscan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/problem"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check PLAN",
		Short: "Find shifted instances, changed keys and version churn",
		Long:  "Find shifted instances, changed keys and version churn.\nThe exit code is 2 with findings, 0 without, and 1 on an error.",
		Args:  onePlan,
	}
	format := cmd.Flags().String("format", "text", "text, json or markdown")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, isProse := styles[*format]
		if !isProse && *format != "json" {
			return fmt.Errorf("there is no format %q. Use text, json or markdown", *format)
		}
		plan, err := readPlan(cmd, args[0])
		if err != nil {
			return err
		}
		findings := plan.Check()
		if isProse {
			s.print(cmd, findings)
		} else {
			encoder := json.NewEncoder(cmd.OutOrStdout())
			encoder.SetEscapeHTML(false)
			encoder.SetIndent("", "  ")
			if err := encoder.Encode(map[string][]planscan.Finding{"findings": findings}); err != nil {
				return err
			}
		}
		if len(findings) > 0 {
			return errAttention
		}
		return nil
	}
	return cmd
}

// style is a way to print findings for people.
type style struct {
	// heading takes the kind and a sentence, and bullet starts each detail.
	heading, bullet string
	code            func(string) string
}

var styles = map[string]style{
	"text":     {"%s: %s\n", "  ", func(text string) string { return text }},
	"markdown": {"**%s**: %s\n\n", "- ", codeSpan},
}

func (s style) print(cmd *cobra.Command, findings []planscan.Finding) {
	type topic struct {
		kind  planscan.Kind
		block string
	}
	counts, hidden := map[topic]int{}, 0
	for _, f := range findings {
		if counts[topic{f.Kind, f.Block}]++; counts[topic{f.Kind, f.Block}] > problem.Shown {
			hidden++
			continue
		}
		cmd.Printf(s.heading, f.Kind, s.headline(f))
		for _, detail := range s.details(f) {
			cmd.Println(s.bullet + detail)
		}
		cmd.Println()
	}
	switch {
	case len(findings) == 0:
		cmd.Println("No findings.")
	case hidden > 0:
		cmd.Printf("%s, of which %d more in the same blocks are listed only by %s.\n", problem.Count(len(findings), "finding"), hidden, s.code("--format json"))
	default:
		cmd.Printf("%s.\n", problem.Count(len(findings), "finding"))
	}
}

func (s style) headline(f planscan.Finding) string {
	done := map[string]string{"create": "created", "update": "updated in place", "replace": "replaced", "delete": "destroyed"}[f.Action]
	subject := s.code(f.Address) + " is " + done
	switch {
	case f.Kind == planscan.Shift:
		return subject + " to take over from " + s.code(f.TakesOver) + "."
	case f.Kind == planscan.VersionChurn:
		return subject + " for a new version of " + s.code(f.Template) + ", whose launch data does not change."
	case f.Becomes != "":
		return subject + ", and created again as " + s.code(f.Becomes) + "."
	default:
		return subject + ", and an object just like it is created under another key."
	}
}

func (s style) details(f planscan.Finding) (lines []string) {
	for _, c := range f.Attributes {
		if f.Kind == planscan.Rekey {
			lines = append(lines, fmt.Sprintf("Both have %s = %s", s.code(c.Attribute), s.code(c.Before)))
		} else {
			lines = append(lines, fmt.Sprintf("%s: %s -> %s", s.code(c.Attribute), s.code(c.Before), s.code(c.After)))
		}
	}
	if len(f.Causes) > 0 {
		lines = append(lines, "Caused by the template's "+s.list(f.Causes))
	}
	if len(f.Destroys) > 0 && f.Kind != planscan.Rekey {
		lines = append(lines, "Destroyed although still configured: "+s.list(f.Destroys))
	}
	return append(lines, "Next step: "+f.NextStep)
}

func (s style) list(texts []string) string {
	spans := make([]string, len(texts))
	for i, text := range texts {
		spans[i] = s.code(text)
	}
	return strings.Join(spans, ", ")
}
