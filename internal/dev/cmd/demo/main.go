// Demo prints the real plans of stock Terraform and of keyed side by side. It
// needs no cloud account, and works in .tools/demo.
package main

import (
	"context"
	"embed"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/workdir"
)

//go:embed scenes
var configs embed.FS

// scene is an edit, made to scenes/NAME-stock.tf and to scenes/NAME-keyed.tf.
type scene struct {
	name, title string
	// edit is the arguments of the plan that follows the first apply.
	edit []string
	// refused means that the plan with keyed is meant to fail.
	refused bool
}

var scenes = []scene{
	{name: "removal", title: `Remove "rg-1" from the middle of ["rg-0", "rg-1", "rg-2"]`, edit: []string{"-var", `names=["rg-0", "rg-2"]`}},
	{name: "guard", title: `Remove "cache" from the counted disks ["logs", "cache", "data"]`, edit: []string{"-var", `names=["logs", "data"]`}, refused: true},
	{name: "churn", title: "Plan again with no edit, when the template gains a version on every apply"},
	{name: "image", title: "Release a new image to three groups", edit: []string{"-var", "newest_image=ami-2", "-var", "release=2026-12"}},
}

func main() {
	log.SetFlags(0)
	if err := demo(context.Background(), os.Stdout, toolchain.Dir("demo")); err != nil {
		log.Fatal(err)
	}
}

func demo(ctx context.Context, out io.Writer, root string) error {
	cli, err := toolchain.SelectedCLI(ctx)
	if err != nil {
		return err
	}
	binary, err := toolchain.Provider(ctx)
	if err != nil {
		return err
	}
	if err := os.RemoveAll(root); err != nil {
		return err
	}
	for _, s := range scenes {
		columns := map[string]string{}
		for _, side := range []string{"stock", "keyed"} {
			dir, err := workdir.New(filepath.Join(root, s.name+"-"+side), cli, binary)
			if err != nil {
				return err
			}
			if columns[side], err = s.plan(ctx, dir, s.refused && side == "keyed"); err != nil {
				return err
			}
		}
		table := sideBySide("Stock "+cli.String()+"\n\n"+columns["stock"], "With keyed\n\n"+columns["keyed"])
		if _, err := fmt.Fprintf(out, "\n== %s\n\n%s", s.title, table); err != nil {
			return err
		}
	}
	_, err = fmt.Fprintf(out, "\nThe configurations and their state are in %s\n", root)
	return err
}

// plan applies the configuration that dir is named for, and plans the edit. It
// returns the plan's actions or, if the plan is meant to be refused, its error.
func (s scene) plan(ctx context.Context, dir *workdir.Dir, refused bool) (string, error) {
	config, err := configs.ReadFile("scenes/" + filepath.Base(dir.Path) + ".tf")
	if err != nil {
		return "", err
	}
	if err := dir.Write("main.tf", workdir.RequiredProviders+"\n"+string(config)); err != nil {
		return "", err
	}
	if _, err := dir.Run(ctx, "apply", "-auto-approve"); err != nil {
		return "", err
	}
	result, err := dir.Run(ctx, append([]string{"plan", "-no-color"}, s.edit...)...)
	if refused && strings.Contains(result.Stderr, "keyed_guard") {
		return wrappedProse.ReplaceAllString(strings.TrimSpace(result.Stderr), "$1 $2") + "\n\nThe plan fails, and nothing is destroyed.", nil
	}
	_, actions, _ := strings.Cut(result.Stdout, "will perform the following actions:\n\n")
	return strings.TrimRight(actions, "\n"), err
}

// wrappedProse matches the line breaks that the CLI puts into a paragraph of an error.
var wrappedProse = regexp.MustCompile(`(\S)\n(\S)`)

// sideBySide sets two plans in columns, with their last lines level.
func sideBySide(left, right string) string {
	const width = 60
	a, b := wrap(left, width), wrap(right, width)
	height := max(len(a), len(b))
	line := func(lines []string, i int) string {
		switch {
		case i == height-1:
			return lines[len(lines)-1]
		case i < len(lines)-1:
			return lines[i]
		default:
			return ""
		}
	}
	var table strings.Builder
	for i := range height {
		table.WriteString(strings.TrimRight(fmt.Sprintf("%-*s | %s", width, line(a, i), line(b, i)), " ") + "\n")
	}
	return table.String()
}

func wrap(text string, width int) (lines []string) {
	for line := range strings.SplitSeq(text, "\n") {
		indent := ""
		if strings.HasPrefix(line, " ") {
			indent = "            "
		}
		for len(line) > width {
			cut := strings.LastIndex(line[:width+1], " ")
			if cut <= len(indent) {
				cut = width
			}
			lines, line = append(lines, line[:cut]), indent+strings.TrimSpace(line[cut:])
		}
		lines = append(lines, line)
	}
	return lines
}
