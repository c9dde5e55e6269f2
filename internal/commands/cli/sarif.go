package cli

import (
	"net/url"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/spf13/cobra"
)

// sarifText keeps text from being read as a placeholder, or as a link.
var sarifText = strings.NewReplacer("{", "{{", "}", "}}", "](", `\](`)

// printSARIF prints a report as a SARIF 2.1.0 log.
func printSARIF(cmd *cobra.Command, r report) error {
	run := sarif.NewRun().WithTool(sarif.NewTool().WithDriver(sarif.NewToolComponent().WithName(cmd.Root().Name()).WithVersion(cmd.Root().Version)))
	for _, rule := range r.rules {
		run.AddRule(rule.name).WithDescription(rule.summary)
	}
	for _, f := range r.findings {
		where := sarifLocation(f.note).AddLogicalLocation(sarif.NewLogicalLocation().WithFullyQualifiedName(f.address))
		result := run.CreateResultForRule(f.rule).WithLevel(sarif.LevelError).WithMessage(sarifMessage(f.note)).AddLocation(where)
		if f.uncertain {
			result.WithLevel(sarif.LevelWarning)
		}
		if f.allowed {
			result.WithLevel(sarif.LevelNote).AddSuppression(sarif.NewSuppression().WithKind("external").WithJustification("--allow"))
		}
		if len(f.way) > 0 {
			way := sarif.NewThreadFlow()
			for _, step := range f.way {
				way.AddLocation(sarif.NewThreadFlowLocation().WithLocation(sarifLocation(step).WithMessage(sarifMessage(step))))
			}
			result.AddCodeFlow(sarif.NewCodeFlow().AddThreadFlow(way))
		}
	}
	invocation := sarif.NewInvocation().WithExecutionSuccessful(len(r.errors) == 0)
	notify := func(level string, notes []note) {
		for _, n := range notes {
			notification := sarif.NewNotification().WithLevel(level).WithMessage(sarifMessage(n))
			if n.file != "" {
				notification.AddLocation(sarifLocation(n))
			}
			invocation.AddToolExecutionNotification(notification)
		}
	}
	notify(sarif.LevelError, r.errors)
	notify(sarif.LevelNote, r.remarks)

	if err := sarif.NewReport().AddRun(run.AddInvocation(invocation)).PrettyWrite(cmd.OutOrStdout()); err != nil {
		return err
	}
	cmd.Println()
	return nil
}

func sarifMessage(n note) *sarif.Message { return sarif.NewTextMessage(sarifText.Replace(n.text)) }

func sarifLocation(n note) *sarif.Location {
	if n.file == "" {
		return sarif.NewLocation()
	}
	place := sarif.NewPhysicalLocation().WithArtifactLocation(sarif.NewSimpleArtifactLocation((&url.URL{Path: n.file}).String()))
	if n.line > 0 {
		place.WithRegion(sarif.NewRegion().WithStartLine(n.line))
	}
	return sarif.NewLocationWithPhysicalLocation(place)
}
