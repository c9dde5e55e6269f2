// Bench measures CPU time and peak memory through a real CLI, beside stock
// Terraform in the same run, and prints a Markdown table of medians.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/workdir"
)

type bench struct {
	cli             toolchain.CLI
	provider, floor string
}

func main() {
	log.SetFlags(0)
	runs := flag.Int("runs", 3, "how many times to run each subject")
	only := flag.String("only", "", "run just the comparisons whose name has this text")
	flag.Parse()
	if err := run(context.Background(), max(1, *runs), *only); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, runs int, only string) (err error) {
	b := bench{floor: toolchain.Dir("floor", toolchain.Executable("terraform-provider-keyed"))}
	if b.cli, err = toolchain.SelectedCLI(ctx); err != nil {
		return err
	}
	if b.provider, err = toolchain.Provider(ctx); err != nil {
		return err
	}
	build := exec.CommandContext(ctx, "go", "build", "-o", b.floor, "./internal/dev/cmd/bench/floor")
	if build.Dir, build.Stderr = toolchain.Root(), os.Stderr; build.Run() != nil {
		return fmt.Errorf("%s failed", build)
	}

	fmt.Printf("%s, median of %d\n\n| Comparison | Run | Cost | Against | CPU ratio | Memory ratio |\n|---|---|---|---|---|---|\n", b.cli, runs)
	for _, c := range comparisons() {
		if !strings.Contains(c.name, only) {
			continue
		}
		ours, theirs := map[string][]cost{}, map[string][]cost{}
		for range runs {
			if err := b.run(ctx, c.subject, c.phases, ours); err != nil {
				return err
			}
			if err := b.run(ctx, c.other, c.phases, theirs); err != nil {
				return err
			}
		}
		for _, phase := range c.phases {
			x, y := median(ours[phase]), median(theirs[phase])
			fmt.Printf("| %s | %s | %s | %s | %s | %s |\n", c.name, phase, x, y,
				ratio(float64(x.cpu), float64(y.cpu), c.cpu[phase]), ratio(float64(x.memory), float64(y.memory), c.memory))
		}
	}
	return nil
}

func ratio(x, y, limit float64) string {
	text := fmt.Sprintf("%.2f", x/y)
	if x < y/2 {
		text = fmt.Sprintf("1/%.1f", y/x)
	}
	if limit > 0 && x/y > limit {
		text += " **missed**"
	}
	return text
}

// run applies a subject from no state and runs the other phases, adding to phase → costs.
func (b bench) run(ctx context.Context, s subject, phases []string, costs map[string][]cost) error {
	path, binary := toolchain.Dir("bench"), b.provider
	if s.floor {
		binary = b.floor
	}
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	dir, err := workdir.New(path, b.cli, binary)
	if err != nil {
		return err
	}
	files, err := inputs(s.items)
	if err != nil {
		return err
	}
	// Stock configurations don't declare the provider, so they don't pay for starting it.
	if files["main.tf"] = s.config; strings.Contains(s.config, "keyed_") || strings.Contains(s.config, "provider::") {
		files["providers.tf"] = workdir.RequiredProviders
	}
	if strings.Contains(s.config, variable) {
		files["terraform.tfvars"] = "list = " + files["list.json"]
	}
	for name, content := range files {
		if err := dir.Write(name, content); err != nil {
			return err
		}
	}
	for _, phase := range slices.Compact(append([]string{"apply"}, phases...)) {
		// A plan must have nothing to change.
		args := append(strings.Fields(phase), "-detailed-exitcode")
		if phase == "apply" {
			args = []string{phase, "-auto-approve"}
		}
		c, err := measure(dir.Command(ctx, b.cli.Path, args...))
		if err != nil {
			return err
		}
		costs[phase] = append(costs[phase], c)
	}
	return nil
}
