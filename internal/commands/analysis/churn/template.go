package churn

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/fingerprint"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/preset"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/value"
)

// template is a launch template that the plan updates.
type template struct {
	*plan.Instance
	id string
	// launchData and versioned name the attributes that are known to change: those
	// that are launch data, and the others for which AWS makes a new version.
	launchData, versioned []string
	// unknown means that some launch data is not known until apply.
	unknown bool
}

func readTemplate(x *plan.Instance) template {
	before, after := x.Objects()
	t := template{Instance: x}
	t.id, _ = value.Text(value.Attribute(before, "id"))
	options := fingerprint.PresetOptions(preset.LaunchTemplate)
	// A plan's values can all be encoded, and an error would give an unknown sum.
	sum := func(object cty.Value, name string) cty.Value {
		sum, _ := fingerprint.Of(cty.ObjectVal(map[string]cty.Value{name: value.Attribute(object, name)}), value.Root("template"), options)
		return sum
	}
	for _, name := range value.Names(after) {
		switch planned := sum(after, name); {
		case slices.Contains(preset.LaunchTemplate.Unversioned, name):
		case !planned.IsKnown():
			t.unknown = true
		case !planned.RawEquals(sum(before, name)):
			t.launchData = append(t.launchData, name)
		case !value.Attribute(before, name).RawEquals(value.Attribute(after, name)):
			t.versioned = append(t.versioned, name)
		}
	}
	return t
}

// group is an object that launches from a template.
type group struct {
	*plan.Instance
	// version is the column that holds the template's version.
	version *plan.Column
}

func (t template) groups() (groups []group) {
	for _, x := range t.Children {
		for _, link := range x.Links {
			version := link.Column.Sibling("version")
			if link.Parent == t.Instance && version != nil && x.Stays() && strings.Contains(link.Column.String(), "launch_template") {
				groups = append(groups, group{x, version})
				break
			}
		}
	}
	return groups
}
