package fingerprint

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/preset"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/problem"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// Options says what counts as content. The zero value counts everything.
type Options struct {
	preset      *preset.Preset
	paths       paths
	zeroIsUnset bool
	// ignored is the ignore option as the user wrote it.
	ignored []string
	// presetUnknown implies unknown.
	unknown, presetUnknown bool
}

// PresetOptions returns the options that a preset stands for.
func PresetOptions(p *preset.Preset) (o Options) {
	o.usePreset(p)
	return o
}

// ParseOptions reads the options object of a function, which may be null.
func ParseOptions(options cty.Value) (Options, error) {
	at := value.Root("options")
	if options.IsKnown() && !options.IsNull() {
		if err := value.CheckObject(options, at, "ignore", "zero_is_unset", "preset"); err != nil {
			return Options{}, err
		}
	}
	return readOptions(func(name string) cty.Value { return value.Attribute(options, name) }, at)
}

// ReadOptions reads the options from among the arguments of a block. Options
// that it refuses come back unknown, so that they cause no further problems.
func ReadOptions(argument func(name string) cty.Value) (Options, error) {
	return readOptions(argument, nil)
}

func readOptions(get func(name string) cty.Value, at value.Path) (Options, error) {
	var o Options
	var problems problem.List
	zero := get("zero_is_unset")
	problems.Add(o.readZeroIsUnset(zero, at.Attr("zero_is_unset")))
	problems.Add(o.readIgnore(get("ignore"), at.Attr("ignore")))
	problems.Add(o.readPreset(get("preset"), at.Attr("preset")))
	if at := at.Attr("zero_is_unset"); o.preset != nil && zero.RawEquals(cty.False) {
		problems.Reportf("Conflicting options", at.Argument(), "%s is false, but the preset turns it on. Leave one of them out", at)
	}
	if err := problems.Err(); err != nil {
		return Options{unknown: true, presetUnknown: true}, err
	}
	return o, nil
}

func (o *Options) readZeroIsUnset(v cty.Value, at value.Path) error {
	switch {
	case !v.IsKnown():
		o.unknown = true
	case v.IsNull():
	case v.Type() != cty.Bool:
		return problem.Newf("Bool required", at.Argument(), "%s is %s. Pass true or false", at, value.Describe(v))
	default:
		o.zeroIsUnset = v.True()
	}
	return nil
}

func (o *Options) readPreset(v cty.Value, at value.Path) error {
	switch {
	case !v.IsKnown():
		o.unknown, o.presetUnknown = true, true
	case v.IsNull():
	case v.Type() != cty.String || preset.Named(v.AsString()) == nil:
		return problem.Newf("No such preset", at.Argument(), "%s names no preset. The presets are %s", at, problem.Names(preset.Names()))
	default:
		o.usePreset(preset.Named(v.AsString()))
	}
	return nil
}

func (o *Options) usePreset(p *preset.Preset) {
	o.preset, o.zeroIsUnset = p, true
	for _, text := range p.NotContent() {
		o.paths.ignore = append(o.paths.ignore, value.MustParsePath(text))
	}
	for _, text := range p.PresenceBlocks {
		o.paths.present = append(o.paths.present, value.MustParsePath(text+"[*]"))
	}
}

func (o *Options) readIgnore(v cty.Value, at value.Path) error {
	switch {
	case !v.IsKnown():
		o.unknown = true
		return nil
	case v.IsNull():
		return nil
	case !value.IsSequence(v.Type()) && !v.Type().IsSetType():
		return problem.Newf("List of paths required", at.Argument(), `%s is %s. Pass a list of paths, such as ["tags.Owner"]`, at, value.Describe(v))
	}
	var problems problem.List
	entries, err := value.Entries(v, at)
	problems.Add(err)
	for _, entry := range entries {
		switch v, at := entry.Value, at.Then(entry.Step); {
		case !v.IsKnown():
			o.unknown = true
		case v.IsNull() || v.Type() != cty.String:
			problems.Reportf("Path required", at.Argument(), `%s is %s. Pass a path, such as "tags.Owner"`, at, value.Describe(v))
		default:
			path, err := value.ParsePath(v.AsString())
			if err != nil {
				problems.Reportf("Malformed path", at.Argument(), `%s, %q, is a malformed path: %s. Write it like "disks[*].tags.Owner"`, at, v.AsString(), err)
			}
			o.paths.ignore, o.ignored = append(o.paths.ignore, path), append(o.ignored, v.AsString())
		}
	}
	return problems.Err()
}

// Preset returns the preset, which is nil for none, and whether that is known.
func (o Options) Preset() (p *preset.Preset, known bool) {
	return o.preset, !o.presetUnknown
}

// Ignored returns the ignore option, without the paths that a preset adds.
func (o Options) Ignored() []string {
	return o.ignored
}

// WithIgnore returns o with another ignore option, which is at the given position.
func (o Options) WithIgnore(ignore cty.Value, at value.Path) (Options, error) {
	other := Options{zeroIsUnset: o.zeroIsUnset}
	if o.preset != nil {
		other.usePreset(o.preset)
	}
	err := other.readIgnore(ignore, at)
	return other, err
}

// Known reports whether all of the options are known.
func (o Options) Known() bool {
	return !o.unknown
}

// Extends reports whether o ignores more paths than older does, and is otherwise the
// same.
func (o Options) Extends(older Options) bool {
	return o.Known() && o.preset == older.preset && o.zeroIsUnset == older.zeroIsUnset &&
		o.ignoresAll(older.paths.ignore) && !older.ignoresAll(o.paths.ignore)
}

// ignoresAll reports whether o leaves out each of paths, or something that holds it.
func (o Options) ignoresAll(paths []value.Path) bool {
	for _, path := range paths {
		covers := func(ours value.Path) bool {
			return len(ours) <= len(path) && slices.EqualFunc(ours, path[:len(ours)], matches)
		}
		if !slices.ContainsFunc(o.paths.ignore, covers) {
			return false
		}
	}
	return true
}

// matches reports whether a step of an ignored path selects the given step.
func matches(pattern, step value.Step) bool {
	return pattern.Kind == value.Each || pattern == step ||
		(pattern.Named() && step.Named() && pattern.Name == step.Name)
}
