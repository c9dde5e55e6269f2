// Docs generates the reference pages under docs with tfplugindocs, from the
// schemas and the examples. With -check it only fails if they are stale.
//
// It renders elsewhere and copies the result, because tfplugindocs would empty
// docs/guides, whose pages are written by hand.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/workdir"
)

const tfplugindocs = "github.com/hashicorp/terraform-plugin-docs/cmd/tfplugindocs@v0.25.0"

func main() {
	log.SetFlags(0)
	check := flag.Bool("check", false, "fail if the pages are stale, and write nothing")
	flag.Parse()
	rendered, err := render(context.Background())
	if err == nil {
		err = publish(rendered, filepath.Join(toolchain.Root(), "docs"), *check)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func render(ctx context.Context) (rendered string, err error) {
	cli, err := toolchain.FindCLI(ctx, "")
	if err != nil {
		return "", err
	}
	binary, err := toolchain.Provider(ctx)
	if err != nil {
		return "", err
	}
	dir, err := workdir.New(toolchain.Dir("docs"), cli, binary)
	if err != nil {
		return "", err
	}
	if err := dir.Write("main.tf", workdir.RequiredProviders); err != nil {
		return "", err
	}
	schemas, err := dir.Run(ctx, "providers", "schema", "-json")
	if err != nil {
		return "", err
	}
	// tfplugindocs looks for the provider under its bare name.
	if err := dir.Write("schema.json", strings.Replace(schemas.Stdout, cli.Registry()+"/"+workdir.Source, "keyed", 1)); err != nil {
		return "", err
	}
	generate := exec.CommandContext(ctx, "go", "run", tfplugindocs, "generate", "--provider-name", "keyed",
		"--providers-schema", filepath.Join(dir.Path, "schema.json"),
		"--website-source-dir", "internal/dev/cmd/docs/templates", "--rendered-website-dir", ".tools/docs/rendered")
	generate.Dir = toolchain.Root()
	if output, err := generate.CombinedOutput(); err != nil {
		return "", fmt.Errorf("tfplugindocs: %w\n%s", err, output)
	}
	return filepath.Join(dir.Path, "rendered"), nil
}

// publish makes the generated pages in docs those that were rendered.
func publish(rendered, docs string, check bool) error {
	want, err := generatedPages(rendered)
	if err != nil {
		return err
	}
	have, err := generatedPages(docs)
	if err != nil {
		return err
	}
	for name := range have {
		if _, ok := want[name]; !ok {
			want[name] = ""
		}
	}
	var errs []error
	for name, content := range want {
		switch path := filepath.Join(docs, name); {
		case content == have[name]:
		case check:
			errs = append(errs, fmt.Errorf("docs/%s is stale: run make docs", name))
		case content == "":
			errs = append(errs, os.Remove(path))
		default:
			errs = append(errs, os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(content), 0o600))
		}
	}
	return errors.Join(errs...)
}

func generatedPages(dir string) (map[string]string, error) {
	pages, files := map[string]string{}, os.DirFS(dir)
	for _, pattern := range []string{"index.md", "functions/*.md", "data-sources/*.md", "resources/*.md"} {
		names, err := fs.Glob(files, pattern)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			content, err := fs.ReadFile(files, name)
			if err != nil {
				return nil, err
			}
			pages[name] = string(content)
		}
	}
	return pages, nil
}
