package run

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/mattn/go-shellwords"
)

// The environment variables whose words the CLI adds to every command, and to every plan.
const (
	forEveryCommand = "TF_CLI_ARGS"
	forEveryPlan    = "TF_CLI_ARGS_plan"
)

// argsIn splits an environment variable as the CLI does. The CLI itself reports one that can't be split.
func argsIn(variable string) []string {
	args, _ := shellwords.Parse(os.Getenv(variable))
	return args
}

// Flag is a flag that a plan gets.
type Flag struct {
	Name string
	// Variable is the environment variable that holds it, if one does.
	Variable string
}

func (f Flag) String() string {
	if f.Variable == "" {
		return "-" + f.Name
	}
	return "-" + f.Name + ", which is in " + f.Variable + ","
}

// FindFlag returns the first flag with one of the names that a plan would get, from its
// arguments or from the environment.
func FindFlag(planArgs []string, names ...string) (flag Flag, found bool) {
	for _, variable := range []string{"", forEveryPlan, forEveryCommand} {
		args := planArgs
		if variable != "" {
			args = argsIn(variable)
		}
		for _, arg := range args {
			if name, _, _ := splitFlag(arg); slices.Contains(names, name) {
				return Flag{name, variable}, true
			}
		}
	}
	return Flag{}, false
}

// splitFlag reads -name, --name or -name=value. The name is empty if arg is no flag.
func splitFlag(arg string) (name, value string, hasValue bool) {
	if !strings.HasPrefix(arg, "-") {
		return "", "", false
	}
	return strings.Cut(strings.TrimLeft(arg, "-"), "=")
}

// VariableArgs returns the -var and -var-file flags that only a plan would get, from the
// environment or from its arguments. Each is spelt as one word, with "=".
func VariableArgs(planArgs []string) (variables []string) {
	args := slices.Concat(argsIn(forEveryPlan), planArgs)
	for i := 0; i < len(args); i++ {
		name, value, hasValue := splitFlag(args[i])
		if name != "var" && name != "var-file" {
			continue
		}
		if !hasValue && i+1 < len(args) {
			i++
			value = args[i]
		}
		variables = append(variables, "-"+name+"="+value)
	}
	return variables
}

// ReadsVariablesEarly reports whether the show, init and state of a release take variables.
// These may give a module's source, or in OpenTofu the key that encrypts states and plans.
// Older releases refuse the flags. The version may be nil.
func ReadsVariablesEarly(openTofu bool, v *version.Version) bool {
	since := "1.15.0"
	if openTofu {
		since = "1.8.0"
	}
	return v != nil && Release{Version: v}.AtLeast(since)
}

func (r Release) readsVariablesEarly() bool {
	return ReadsVariablesEarly(r.Product == OpenTofu, r.Version)
}

// variablesIf returns the plan's variables for another command, if the release accepts them there.
func (c CLI) variablesIf(ctx context.Context, accepts func(Release) bool) ([]string, error) {
	variables := VariableArgs(c.PlanArgs)
	if len(variables) == 0 {
		return nil, nil
	}
	engine, err := c.engine(ctx)
	if err != nil {
		return nil, err
	}
	if release, err := engine.Release(ctx); err != nil || !accepts(release) {
		return nil, err
	}
	// It is for the plan to report a missing file. A workspace that is empty needs none.
	return slices.DeleteFunc(variables, func(arg string) bool {
		file, isFile := strings.CutPrefix(arg, "-var-file=")
		_, err := os.Stat(engine.path(file))
		return isFile && errors.Is(err, fs.ErrNotExist)
	}), nil
}

// earlyVariables returns the variables that show, init and state need. See [ReadsVariablesEarly].
func (c CLI) earlyVariables(ctx context.Context) ([]string, error) {
	return c.variablesIf(ctx, Release.readsVariablesEarly)
}
