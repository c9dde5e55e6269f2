package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// These keep text from ending a workflow command of GitHub Actions, or from starting another.
var (
	annotationMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// printAnnotations prints a report as the workflow commands of GitHub Actions.
func printAnnotations(cmd *cobra.Command, r report) error {
	for _, n := range r.errors {
		cmd.Println(annotation("error", "invalid source", n))
	}
	for _, f := range r.findings {
		for _, step := range f.way {
			f.text += fmt.Sprintf("\n%s:%d: %s", step.file, step.line, step.text)
		}
		level := "error"
		if f.uncertain {
			level = "warning"
		} else if f.allowed {
			level, f.rule = "notice", f.rule+" (allowed)"
		}
		cmd.Println(annotation(level, f.rule, f.note))
	}
	for _, n := range r.remarks {
		cmd.Println(annotation("notice", "not read", n))
	}
	cmd.Printf("%s.\n", problem.Count(len(r.findings), "finding"))
	return nil
}

func annotation(level, title string, n note) string {
	var properties string
	if n.file != "" {
		properties = "file=" + annotationProperty.Replace(n.file) + ","
	}
	if n.line > 0 {
		properties += fmt.Sprintf("line=%d,", n.line)
	}
	return fmt.Sprintf("::%s %stitle=%s::%s", level, properties, annotationProperty.Replace(title), annotationMessage.Replace(n.text))
}
