package rewrite_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/decide"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/facts"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite/render"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

var update = flag.Bool("update", false, "rewrite the want/ files in testdata")

// Each archive in testdata holds a configuration, and under want/ the report and the
// files that change. Lines of its comment such as "--rotate var.zones" are options.
// Package acceptance runs the same configurations through real CLIs, and then makes the
// edit in next.tfvars. There is no trial edit here, so these show the model alone.
func TestGolden(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	check(t, err)
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, files, options := readCase(t, path)
			result, err := rewritten(t, files, options)

			got := &txtar.Archive{Comment: archive.Comment, Files: slices.DeleteFunc(slices.Clone(archive.Files), isWanted)}
			got.Files = append(got.Files, txtar.File{Name: "want/report", Data: []byte(report(result, err))})
			for _, file := range result.Files {
				got.Files = append(got.Files, txtar.File{Name: "want/" + file.Path, Data: compactMoves(file.After)})
				if isFormatted(file.Before) && !isFormatted(file.After) {
					t.Errorf("%s is no longer formatted", file.Path)
				}
				files[file.Path] = &fstest.MapFile{Data: file.After}
			}
			if *update {
				check(t, os.WriteFile(path, txtar.Format(got), 0o600))
			} else if diff := cmp.Diff(string(txtar.Format(archive)), string(txtar.Format(got))); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}

			again, errAgain := rewritten(t, files, options)
			if fmt.Sprint(errAgain) != fmt.Sprint(err) {
				t.Errorf("the first run's error is %v, and the second's is %v", err, errAgain)
			}
			if len(again.Files) > 0 {
				t.Errorf("a second run changed %s:\n%s", again.Files[0].Path, again.Files[0].After)
			}
		})
	}
}

func TestLineEndingsAreKept(t *testing.T) {
	_, files, options := readCase(t, "testdata/old_style.txtar")
	plain, err := rewritten(t, files, options)
	check(t, err)
	crlf := func(content []byte) string { return strings.ReplaceAll(string(content), "\n", "\r\n") }
	for _, file := range files {
		file.Data = []byte(crlf(file.Data))
	}
	windows, err := rewritten(t, files, options)
	check(t, err)
	for i, file := range windows.Files {
		if diff := cmp.Diff(crlf(plain.Files[i].After), string(file.After)); file.Before != nil && diff != "" {
			t.Errorf("%s (-want +got):\n%s", file.Path, diff)
		}
	}
	if len(windows.Files) != len(plain.Files) || len(plain.Files) == 0 {
		t.Errorf("%d files changed with CRLF, and %d without", len(windows.Files), len(plain.Files))
	}
}

func readCase(t *testing.T, path string) (*txtar.Archive, fstest.MapFS, decide.Options) {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	check(t, err)
	files := fstest.MapFS{}
	for _, file := range archive.Files {
		if !isWanted(file) {
			files[file.Name] = &fstest.MapFile{Data: file.Data}
		}
	}
	options := decide.Options{Keys: map[string]string{}}
	for line := range strings.Lines(string(archive.Comment)) {
		switch name, value, _ := strings.Cut(strings.TrimSpace(line), " "); name {
		case "--only":
			options.Only = append(options.Only, value)
		case "--parallel":
			options.Parallel = append(options.Parallel, value)
		case "--rotate":
			options.Rotate = append(options.Rotate, value)
		case "--slots":
			options.Slots, err = strconv.Atoi(value)
			check(t, err)
		case "--shared":
			options.Shared = true
		case "--key":
			address, key, _ := strings.Cut(value, "=")
			options.Keys[address] = key
		}
	}
	return archive, files, options
}

func isWanted(file txtar.File) bool { return strings.HasPrefix(file.Name, "want/") }

func isFormatted(content []byte) bool { return slices.Equal(hclwrite.Format(content), content) }

// compactMoves puts each moved block on one line, to keep the archives short.
func compactMoves(content []byte) []byte {
	return movedBlock.ReplaceAll(content, []byte("moved $1 -> $2\n"))
}

var movedBlock = regexp.MustCompile(`moved \{\n  from = (.*)\n  to   = (.*)\n\}\n\n?`)

// outcome is the result of all three steps.
type outcome struct {
	decide.Decisions
	Files []render.File
}

func rewritten(t *testing.T, files fstest.MapFS, options decide.Options) (outcome, error) {
	t.Helper()
	config, err := source.NewReader(files).Load(".")
	if err != nil {
		return outcome{}, err
	}
	selection, err := options.Select(config)
	if err != nil {
		return outcome{}, err
	}
	src := selection.Facts(config)
	state := facts.State{Instances: evaluate(t, config.Root(), nil, nil, src.Probes(selection.NeedsValues))}
	decisions, err := decide.Decide(src, []facts.State{state}, selection)
	if err != nil {
		return outcome{}, err
	}
	edits, moves := render.Source(config, decisions, "example/keyed"), render.MovesOf(decisions, state)
	moves.Write(config.Root(), config.Root().File(render.MovesFile), edits)
	return outcome{*decisions, edits.Files()}, nil
}

func report(result outcome, err error) string {
	var b strings.Builder
	if err != nil {
		fmt.Fprintln(&b, "error:", err)
	}
	for _, q := range result.Questions {
		fmt.Fprintf(&b, "question: %s: %s: %s\n", source.Position(q.At), q.Address, q.Text)
		for _, answer := range q.Answers {
			fmt.Fprintln(&b, " ", answer.Flag, answer.Value)
		}
	}
	for _, v := range result.Rewritten {
		fmt.Fprintf(&b, "rewritten: %s, %s\n", v.Address, v.Reason)
	}
	for _, v := range result.Left {
		fmt.Fprintf(&b, "left: %s: %s: %s\n", source.Position(v.At), v.Address, v.Reason)
	}
	for _, v := range result.Remarks {
		fmt.Fprintf(&b, "remark: %s: %s: %s\n", source.Position(v.At), v.Address, v.Reason)
	}
	for _, note := range result.Notes {
		fmt.Fprintln(&b, "note:", note)
	}
	return b.String()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
