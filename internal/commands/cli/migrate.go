package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/decide"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/registry"
)

func migrateCommand() *cobra.Command {
	options := workflow.MigrateOptions{ProviderSource: registry.Source, Plans: runtime.GOMAXPROCS(0)}
	var keys []string
	cmd := &cobra.Command{
		Use:   "migrate [flags] [ROOT]... [-- ARGS]",
		Short: "Rewrite blocks that are counted over a list to use keys, and prove it with a plan",
		Long: `Rewrite the blocks that are counted over a list so that they use for_each and keys,
in this root module and its local modules, and write their moved blocks.
With ROOTs, which may be Terragrunt units, it makes one rewrite that fits them all.

It keeps the new files only if their plan equals the old one, apart from moves
and new keyed_* resources, and if a trial edit to the lists changes no other
item. It never applies. ARGS are passed to every plan.

The exit code is 0 only if the next edit is safe. It is 2 if it has a question,
if a shift is pending, if a check failed, or if a position is left anywhere.`,
		Annotations: map[string]string{editsFiles: ""},
		Example: `  terraform-provider-keyed migrate -- -var-file=prod.tfvars
  terraform-provider-keyed migrate envs/staging envs/prod
  terraform-provider-keyed migrate --workspaces --slots 20 -- -var-file='{workspace}.tfvars'
  terraform-provider-keyed migrate --slots 20 examples/complete`,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if options.Keys, err = parseKeyFlags(keys); err != nil {
				return err
			}
			roots, forPlans := splitArgs(cmd)
			if options.Roots, err = parseRoots(roots); err != nil {
				return err
			}
			if err := checkPlanArgs(forPlans); err != nil {
				return err
			}
			if cmd.Flags().Changed("slots") && (options.Slots < 1 || options.Slots > decide.MostSlots) {
				return fmt.Errorf("--slots is %d, but must be from 1 to %d: the most items that a list may have", options.Slots, decide.MostSlots)
			}
			options.Units = run.CLI{Program: namedCLI(cmd)}.IsTerragrunt()
			return runMigrate(cmd, options)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&options.Only, "only", nil, "rewrite only the block or module at this `ADDRESS`")
	flags.StringArrayVar(&keys, "key", nil, "`ADDRESS=KEY`: key a block by this attribute, path or template, or by this other list")
	flags.StringArrayVar(&options.Parallel, "parallel", nil, "each item of this `LIST` belongs to one instance, and goes when that does")
	flags.StringArrayVar(&options.Rotate, "rotate", nil, "the instances are spread over the items of this `LIST`, which stay")
	flags.BoolVar(&options.Shared, "shared", false, "go ahead although other states use this code")
	flags.BoolVar(&options.Workspaces, "workspaces", false, "migrate every workspace that holds resources; {workspace} in ARGS stands for its name")
	flags.IntVar(&options.Slots, "slots", 0, "fit callers that can't be seen: key instances by slots, with static moves for lists of up to `N` items")
	addCLIFlag(cmd)
	return cmd
}

func runMigrate(cmd *cobra.Command, options workflow.MigrateOptions) error {
	catchInterrupts(cmd)
	r, err := workflow.Migrate(cmd.Context(), currentRoot(cmd), options)
	switch {
	case r.IsDisproved(), err == nil && r.IsUnready():
		printFaults(cmd, r)
	case err != nil:
	case len(r.Questions) > 0:
		printQuestions(cmd, r.Questions)
	case len(r.Files) == 0 && !r.NeedsAttention():
		cmd.Println("There is nothing to rewrite, and no file was changed.")
	case len(r.Files) == 0:
		cmd.Println("No block could be rewritten, and no file was changed.")
		printUnsettled(cmd, r.Decisions)
	default:
		printMigration(cmd, r, options)
	}
	if len(r.Questions) == 0 && (len(r.Files) > 0 || r.IsUnready()) {
		printStates(cmd, r)
	}
	if r.Restored {
		cmd.PrintErrln("Every file is as it was, but for any edit that you made meanwhile.")
	}
	return cmp.Or(err, attentionIf(r.NeedsAttention()))
}

func parseKeyFlags(flags []string) (map[string]string, error) {
	keys := map[string]string{}
	for _, flag := range flags {
		address, key, _ := strings.Cut(flag, "=")
		if key == "" {
			return nil, fmt.Errorf("--key is %q. Write it as ADDRESS=KEY, as in aws_subnet.private=cidr", flag)
		}
		if earlier := keys[address]; earlier != "" && earlier != key {
			return nil, fmt.Errorf("--key gives %s both %q and %q. Choose one", address, earlier, key)
		}
		keys[address] = key
	}
	return keys, nil
}

// parseRoots returns the folders as they are seen from the current one.
func parseRoots(args []string) (roots []string, err error) {
	for _, arg := range args {
		root, err := run.Between(".", arg)
		if err != nil {
			return nil, err
		}
		roots = append(roots, root)
	}
	return roots, nil
}

func checkPlanArgs(forPlans []string) error {
	if flag, found := run.FindFlag(forPlans, "target", "target-file", "exclude", "exclude-file", "replace"); found {
		return fmt.Errorf("%s can't be passed, because only a whole, ordinary plan proves the result. To rewrite fewer blocks, use --only", flag)
	}
	return nil
}
