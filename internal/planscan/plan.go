// Package planscan finds shifts, changed keys and version churn in a plan.
//
// It knows no resource types, apart from launch templates for churn. It tells
// objects apart by their attributes, and relates them by the ids that they hold.
// Matching goes through hashes and indexes, never through all pairs.
package planscan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/hashicorp/go-version"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/address"
)

// Plan is the managed resources of a plan, ready to be scanned.
type Plan struct {
	// Errored means that planning failed, so changes may be missing.
	Errored bool
	// OpenTofu means that OpenTofu, not Terraform, made the plan.
	OpenTofu bool

	instances []*instance // in the plan's order
	blocks    []*block
	root      *module
	// secrets holds every value that the plan marks sensitive anywhere. A computed
	// attribute that copies one has lost the mark.
	secrets map[string]bool
}

// document is the parts of a plan's JSON that are needed. The rest, which is
// most of it, is skipped.
type document struct {
	FormatVersion    string                   `json:"format_version"`
	TerraformVersion string                   `json:"terraform_version"`
	ResourceChanges  []*tfjson.ResourceChange `json:"resource_changes"`
	Configuration    *tfjson.Config           `json:"configuration"`
	PlannedValues    present                  `json:"planned_values"`
	Complete         present                  `json:"complete"`
	Errored          bool                     `json:"errored"`

	// These show that the file is something else.
	Level   present `json:"@level"`
	Lineage present `json:"lineage"`
	Values  present `json:"values"`
}

// present records that a member is there, whatever it holds.
type present bool

func (p *present) UnmarshalJSON([]byte) error {
	*p = true
	return nil
}

// HowToPlan ends an error about a file that is not a plan.
const HowToPlan = `Run "terraform plan -out=tfplan", then pass tfplan or the output of "terraform show -json tfplan"`

// Decode reads the output of terraform show -json, as UTF-8.
func Decode(text []byte) (*Plan, error) {
	doc, err := decodeDocument(text)
	if err != nil {
		return nil, fmt.Errorf("%w. %s", err, HowToPlan)
	}
	if err := (&tfjson.Plan{FormatVersion: doc.FormatVersion}).Validate(); err != nil {
		return nil, fmt.Errorf("its format version %q is not supported. Use a release of this program that is as new as your Terraform", doc.FormatVersion)
	}
	p := &Plan{Errored: doc.Errored, OpenTofu: doc.fromOpenTofu(), root: &module{}, secrets: map[string]bool{}}
	b := builder{plan: p, config: doc.Configuration, modules: map[string]*module{"": p.root}, blocks: map[string]*block{}}
	for i, change := range doc.ResourceChanges {
		if err := b.add(change); err != nil {
			return nil, fmt.Errorf("it is damaged at resource_changes[%d]: %w. %s", i, err, HowToPlan)
		}
	}
	p.link()
	return p, nil
}

// decodeDocument's errors quote nothing, since the file may hold secrets.
func decodeDocument(text []byte) (doc document, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&doc)
	mistyped, isMistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case errors.Is(err, io.EOF):
		return doc, errors.New("it is empty")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return doc, errors.New("it is truncated")
	case bool(doc.Level):
		return doc, errors.New(`it is the event stream of "terraform plan -json", not a plan`)
	case bool(doc.Lineage || doc.Values):
		return doc, errors.New("it is a state, not a plan")
	case isMistyped && mistyped.Field != "":
		return doc, fmt.Errorf("it is damaged at %s", mistyped.Field)
	case err != nil && !isMistyped:
		return doc, errors.New("it is not valid JSON")
	case doc.FormatVersion == "" || (!bool(doc.PlannedValues) && doc.ResourceChanges == nil):
		return doc, errors.New("it is JSON, but not a plan")
	case len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0:
		return doc, errors.New("it has more text after the plan")
	}
	return doc, nil
}

func (doc document) fromOpenTofu() bool {
	for _, change := range doc.ResourceChanges {
		if change != nil && strings.HasPrefix(change.ProviderName, "registry.opentofu.org/") {
			return true
		}
	}
	// Terraform has written "complete" since 1.8, and OpenTofu doesn't.
	release, err := version.NewVersion(doc.TerraformVersion)
	return err == nil && !bool(doc.Complete) && release.GreaterThanOrEqual(version.Must(version.NewVersion("1.8.0")))
}

// Removed returns the instances that the plan destroys and does not replace.
func (p *Plan) Removed() (removed []address.Address) {
	for _, x := range p.instances {
		if x.deleted() {
			removed = append(removed, x.address())
		}
	}
	return removed
}
