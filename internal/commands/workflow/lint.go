package workflow

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/lint"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// LintOptions says what to read.
type LintOptions struct {
	Dirs []string
	// Recursive adds every module folder below those.
	Recursive bool
	// DataDir is where init installs modules. The default is .terraform.
	DataDir string
}

// LintResult is what lint found, and what it could not read.
type LintResult struct {
	Findings []lint.Finding
	// Unread lists the valid source that was passed over.
	Unread []source.Unread
	// Errors lists the source that Terraform would refuse too, and the folders that are no
	// modules. Only the former have a subject, which is in one of the Files.
	Errors hcl.Diagnostics
	Files  map[string]*hcl.File
	// Modules is how many root modules were read.
	Modules int
}

// Lint finds the blocks that a position in a list reaches. What it can't read doesn't
// keep it from reading the rest.
func Lint(files source.FS, options LintOptions) LintResult {
	l := linter{files: files, reader: source.NewReader(files), seen: map[findingPlace]int{}}
	l.reader.DataDir = options.DataDir

	// A folder that the user named is a root module, even if another one calls it.
	var below []string
	for _, dir := range options.Dirs {
		err := l.check(dir)
		switch found := l.foldersIn(dir, options.Recursive); {
		case errors.Is(err, source.ErrNoModule) && len(found) > 0 && options.Recursive:
			below = append(below, found...)
		case errors.Is(err, source.ErrNoModule) && len(found) > 0:
			l.fail(fmt.Errorf("%w, or pass --recursive to read the modules below it", err))
		case err != nil:
			l.fail(err)
		default:
			below = append(below, found...)
		}
	}
	if options.Recursive {
		for _, dir := range l.reader.RootsFirst(below) {
			if !l.reader.HasRead(dir) || l.reader.MayBeRoot(dir) {
				l.fail(l.check(dir))
			}
		}
	}

	l.result.Unread, l.result.Files = l.reader.Unread, l.reader.Files
	l.result.Errors = append(l.result.Errors, l.reader.Errors...)
	if at := slices.IndexFunc(below, func(dir string) bool { return !l.reader.HasRead(dir) }); at >= 0 && !options.Recursive {
		l.result.Unread = append(l.result.Unread, source.Unread{
			File: below[at], Message: fmt.Sprintf("The module in %s was not read, since nothing here calls it. To read every folder, pass --recursive.", below[at]),
		})
	}
	return l.result
}

// linter is one run of [Lint].
type linter struct {
	files  source.FS
	reader *source.Reader
	result LintResult
	// seen gives the index of each finding, so that a module with many callers is reported once.
	seen map[findingPlace]int
}

type findingPlace struct {
	rule, file string
	line       int
}

// check adds the findings of one root module.
func (l *linter) check(dir string) error {
	root, err := l.reader.Read(dir)
	if err != nil {
		return err
	}
	l.result.Modules++
	model := position.Analyze(root)
	for _, cycle := range model.Cycles {
		l.reader.Fail(*cycle.Subject, cycle.Summary, cycle.Detail)
	}
	for _, f := range lint.Check(model) {
		place := findingPlace{f.Rule, f.File, f.Line}
		if at, seen := l.seen[place]; !seen {
			l.seen[place] = len(l.result.Findings)
			l.result.Findings = append(l.result.Findings, f)
		} else if l.result.Findings[at].Uncertain && !f.Uncertain {
			l.result.Findings[at] = f
		}
	}
	return nil
}

// foldersIn returns the module folders below dir. One that can't
// be listed is an error only if it was asked for.
func (l *linter) foldersIn(dir string, askedFor bool) (found []string) {
	for folder, err := range source.Folders(l.files, dir) {
		switch {
		case folder == path.Clean(dir):
		case err == nil:
			found = append(found, folder)
		case askedFor:
			l.fail(err)
		}
	}
	return found
}

func (l *linter) fail(err error) {
	if err != nil {
		l.result.Errors = append(l.result.Errors, &hcl.Diagnostic{Severity: hcl.DiagError, Summary: err.Error()})
	}
}
