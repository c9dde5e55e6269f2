package source

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"runtime"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// FS is where the files come from. Unlike in an [fs.FS], a path may start with "..".
type FS interface {
	ReadDir(name string) ([]fs.DirEntry, error)
	ReadFile(name string) ([]byte, error)
}

// LinkedFS is an [FS] that may hold symbolic links.
type LinkedFS interface {
	// Resolve returns a path with every link in it followed.
	Resolve(name string) (string, error)
}

// Reader reads any number of root modules, and parses each file once. It carries on
// past what it can't read, and keeps a record of that.
type Reader struct {
	// DataDir is where init installs modules, as TF_DATA_DIR gives it. The default is .terraform.
	DataDir string
	// Copies gives, for a root module's folder, the copy of it in which init runs, if there is one.
	Copies map[string]string
	// Errors lists what Terraform would refuse too. Each has a subject.
	Errors hcl.Diagnostics
	// Unread lists what was passed over.
	Unread []Unread
	// Files holds every file that was parsed, so that an error can be shown with its line.
	Files map[string]*hcl.File

	fsys      FS
	modules   map[string]*Module
	reached   map[string]bool
	templates map[string]hclsyntax.Expression
	// noted holds the errors and the unread source that are on record.
	noted map[Unread]bool
}

// Unread is source that was passed over.
type Unread struct {
	File string `json:"file"`
	// Line is 0 for a whole file.
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

func (u Unread) String() string {
	if u.Line == 0 {
		return u.Message
	}
	return fmt.Sprintf("%s:%d: %s", u.File, u.Line, u.Message)
}

// NewReader returns a reader that has read nothing yet.
func NewReader(fsys FS) *Reader {
	return &Reader{
		fsys: fsys, Files: map[string]*hcl.File{}, modules: map[string]*Module{},
		reached: map[string]bool{}, templates: map[string]hclsyntax.Expression{}, noted: map[Unread]bool{},
	}
}

// passOver records that something was not read, once.
func (r *Reader) passOver(at hcl.Range, message string) {
	if u := (Unread{at.Filename, at.Start.Line, message}); !r.noted[u] {
		r.noted[u] = true
		r.Unread = append(r.Unread, u)
	}
}

// Fail records an error in the source, once.
func (r *Reader) Fail(at hcl.Range, summary, detail string) {
	if key := (Unread{at.Filename, at.Start.Line, summary}); !r.noted[key] {
		r.noted[key] = true
		r.Errors = append(r.Errors, &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: detail, Subject: &at})
	}
}

var (
	configName      = regexp.MustCompile(`(?s)^[^.].*\.(tf|tofu)(\.json)?$`)
	unsupportedName = regexp.MustCompile(`(\.json|\.tofu|(^|_)override\.tf)$`)
)

func isConfig(entry fs.DirEntry) bool { return !entry.IsDir() && configName.MatchString(entry.Name()) }

// module reads a folder, unless it has been read already.
func (r *Reader) module(dir string) (*Module, error) {
	if m := r.modules[dir]; m != nil {
		return m, nil
	}
	entries, err := r.fsys.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	m := newModule(dir)
	var files []*File
	for _, entry := range entries {
		if isConfig(entry) {
			file := &File{Path: path.Join(dir, entry.Name())}
			if file.Content, err = r.fsys.ReadFile(file.Path); err != nil {
				return nil, err
			}
			files = append(files, file)
		}
	}
	for i, diags := range parse(files) {
		r.add(m, files[i], diags)
	}
	r.readSettings(m, entries)
	r.modules[dir] = m
	return m, nil
}

func isSupported(file *File) bool { return !unsupportedName.MatchString(path.Base(file.Path)) }

// parse gives each supported file its body, on all cores, and returns the errors of each.
func parse(files []*File) []hcl.Diagnostics {
	all := make([]hcl.Diagnostics, len(files))
	var workers sync.WaitGroup
	cores := runtime.GOMAXPROCS(0)
	for first := range cores {
		workers.Go(func() {
			for i := first; i < len(files); i += cores {
				if file := files[i]; isSupported(file) {
					var parsed *hcl.File
					parsed, all[i] = hclsyntax.ParseConfig(file.Content, file.Path, hcl.InitialPos)
					file.Body, _ = parsed.Body.(*hclsyntax.Body)
				}
			}
		})
	}
	workers.Wait()
	return all
}

func (r *Reader) add(m *Module, file *File, diags hcl.Diagnostics) {
	if !isSupported(file) {
		m.AddUnsupported(file)
		r.passOver(hcl.Range{Filename: file.Path}, file.Path+" is a JSON, override or .tofu file, which is beyond this command. Check its blocks by hand.")
		return
	}
	r.Files[file.Path] = &hcl.File{Body: file.Body, Bytes: file.Content}
	if diags.HasErrors() {
		// Later errors in a file mostly follow from the first.
		m.broken = true
		r.Fail(*diags[0].Subject, "syntax error: "+diags[0].Summary, diags[0].Detail)
		return
	}
	m.add(file)
}
