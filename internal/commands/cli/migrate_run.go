package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/proof"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
)

// migrateRun is one run of the migrate command. It makes three plans: of the
// configuration as it is, with the probes in it, and as rewritten.
type migrateRun struct {
	cmd    *cobra.Command
	cli    run.CLI
	shared bool
	// others describes the other states that use the code.
	others []string
}

func runMigrate(cmd *cobra.Command, options rewrite.Options) error {
	config, err := loadSource(cmd, ".")
	if err != nil {
		return err
	}
	migration, err := rewrite.New(config, options)
	if err != nil {
		return err
	}
	r := &migrateRun{cmd: cmd, shared: options.Shared}
	var before *plan.Plan
	var instances []rewrite.Instance
	if probes := migration.Probes(); len(probes) > 0 {
		if r.cli, err = chooseCLI(cmd); err != nil {
			return err
		}
		if before, instances, err = r.survey(cmd.Context(), probes); err != nil {
			return err
		}
	}

	result, err := migration.Rewrite(instances)
	switch {
	case err != nil:
		return err
	case len(result.Questions) > 0:
		r.printQuestions(result.Questions)
		return errAttention
	case len(result.Files) == 0:
		cmd.Println("There is nothing to rewrite, and no file was changed.")
		r.printLeft(result.Left)
	default:
		comparison, err := r.writeAndProve(cmd.Context(), result, before)
		if err != nil {
			return err
		}
		r.printResult(result, comparison)
	}
	if len(result.Left) > 0 {
		return errAttention
	}
	return nil
}

// survey returns the plan to compare with, and the values of the lists. They take a
// plan each, because a probe is a pending change, which can put off a data source.
func (r *migrateRun) survey(ctx context.Context, probes map[string][]byte) (*plan.Plan, []rewrite.Instance, error) {
	if err := r.checkRelease(ctx); err != nil {
		return nil, nil, err
	}
	workspaces, err := r.cli.OtherWorkspaces(ctx)
	if err != nil {
		return nil, nil, r.explainFailure(err)
	}
	for _, name := range workspaces {
		r.others = append(r.others, fmt.Sprintf("the workspace %q", name))
	}
	if err := r.checkShared(); err != nil {
		return nil, nil, err
	}

	r.cli.Say("Planning the configuration as it is (plan 1 of 3).")
	before, err := exactPlan(r.cli.Plan(ctx))
	if err != nil {
		return nil, nil, r.explainFailure(err)
	}
	if before.Incomplete {
		return nil, nil, errors.New("the plan is partial, and only a whole one proves the result. Check TF_CLI_ARGS_plan for a -target")
	}

	r.cli.Say("Reading the lists (plan 2 of 3).")
	quick := r.cli
	quick.PlanArgs = append(slices.Clip(quick.PlanArgs), "-refresh=false")
	shown, failure := quick.PlanWithBlocks(ctx, probes)
	// A failure elsewhere in this plan does no harm. A list that it hid would fail the proof.
	probed, err := exactPlan(shown, nil)
	if err != nil || (failure != nil && len(rewrite.ReadProbes(probed)) == 0) {
		return nil, nil, cmp.Or(failure, err)
	}
	return before, rewrite.ReadProbes(probed), nil
}

// oldestReleases are the first that this provider's functions run on.
var oldestReleases = map[run.Product]string{run.Terraform: "1.8", run.OpenTofu: "1.9"}

func (r *migrateRun) checkRelease(ctx context.Context) error {
	release, err := r.cli.Release(ctx)
	if err != nil {
		return err
	}
	if oldest := oldestReleases[release.Product]; !release.AtLeast(oldest) {
		return fmt.Errorf("%s %s is too old: the rewritten code needs %[1]s %[3]s or later. Upgrade, or name a newer program with --cli", release.Product, release.Version, oldest)
	}
	return nil
}

func (r *migrateRun) checkShared() error {
	if r.shared || len(r.others) == 0 {
		return nil
	}
	return fmt.Errorf("moved blocks fit one state, but this code is shared with %s. Pass --shared to go ahead, and to be told what the other states must do",
		problem.Join(r.others, problem.Shown))
}

// explainFailure says what to do about a failure from before any file was changed.
func (r *migrateRun) explainFailure(err error) error {
	failure, ok := errors.AsType[*run.Failure](err)
	switch {
	case errors.Is(err, run.ErrRemoteExecution):
		return fmt.Errorf("%w, and migrate must make its plans on this machine. Switch to local execution for the migration", err)
	case !ok:
		return err
	case initAdvice.MatchString(failure.Stderr):
		return fmt.Errorf("this folder is not initialised. Run \"%s init\" first. %w", r.cli.Program, err)
	}
	return fmt.Errorf("the configuration must plan as it is before it can be migrated. %w", err)
}

var initAdvice = regexp.MustCompile(`(terraform|tofu)\s+init\b`)

// writeAndProve writes the new files, and restores the old ones unless the plans agree.
func (r *migrateRun) writeAndProve(ctx context.Context, result *rewrite.Result, before *plan.Plan) (comparison proof.Comparison, err error) {
	if err := r.findSharedFiles(result.Files); err != nil {
		return comparison, err
	}
	// A closed pipe must not end the program before it has restored the files.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	var edit run.Edit
	defer func() {
		if err == nil {
			return
		}
		if failed := edit.Undo(); failed != nil {
			err = fmt.Errorf("the migration failed, and some files could not be restored. Restore them from version control: %w", failed)
		} else {
			r.cmd.PrintErrln("Every file is as it was.")
		}
	}()
	for _, file := range result.Files {
		if err := edit.Write(file.Path, file.Before, file.After); err != nil {
			return comparison, err
		}
	}

	r.cli.Say("Installing the keyed provider.")
	// With dev_overrides, init fails although the provider is there, so the plan decides.
	initFailure := r.cli.InstallProviders(ctx, &edit)
	if _, ran := errors.AsType[*run.Failure](initFailure); initFailure != nil && !ran {
		return comparison, initFailure
	}
	r.cli.Say("Planning the rewritten configuration (plan 3 of 3).")
	after, err := exactPlan(r.cli.Plan(ctx))
	if failure, ran := errors.AsType[*run.Failure](err); ran && initFailure != nil && initAdvice.MatchString(failure.Stderr) {
		return comparison, fmt.Errorf("the keyed provider could not be installed. %w", initFailure)
	} else if ran {
		r.printDisproof([]string{"It does not plan. " + failure.Error()})
		return comparison, errAttention
	} else if err != nil {
		return comparison, err
	}
	if comparison, err = proof.Compare(before, after, result.Moves.NewAddress); err != nil {
		return comparison, err
	} else if len(comparison.Differences) > 0 {
		r.printDisproof(comparison.Differences)
		return comparison, errAttention
	}
	return comparison, nil
}

// findSharedFiles notes the files that really lie outside the root module's folder.
func (r *migrateRun) findSharedFiles(files []rewrite.File) error {
	root, err := realPath(".")
	if err != nil {
		return err
	}
	for _, file := range files {
		if file.Before == nil {
			continue
		}
		path, err := realPath(file.Path)
		if err != nil {
			return err
		}
		if relative, err := filepath.Rel(root, path); err != nil || !filepath.IsLocal(relative) {
			r.others = append(r.others, fmt.Sprintf("any other root module that uses %s, which is outside this folder", file.Path))
		}
	}
	return r.checkShared()
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// exactPlan takes the results of making a plan. It keeps numbers exact.
func exactPlan(shown []byte, err error) (*plan.Plan, error) {
	if err != nil {
		return nil, err
	}
	p, err := plan.Decode(shown)
	if err != nil {
		return nil, fmt.Errorf("can't read the plan: %w", err)
	}
	return p, nil
}
