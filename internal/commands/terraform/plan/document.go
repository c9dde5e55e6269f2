package plan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/hashicorp/go-version"
	tfjson "github.com/hashicorp/terraform-json"
)

// document is the parts of a plan's JSON that are needed. The rest is skipped.
type document struct {
	FormatVersion string `json:"format_version"`
	// RedactedVersion takes the place of FormatVersion in HCP Terraform's redacted plans.
	RedactedVersion  string                          `json:"plan_format_version"`
	TerraformVersion string                          `json:"terraform_version"`
	Variables        map[string]*tfjson.PlanVariable `json:"variables"`
	ResourceChanges  []*tfjson.ResourceChange        `json:"resource_changes"`
	OutputChanges    map[string]*tfjson.Change       `json:"output_changes"`
	ResourceDrift    []driftedObject                 `json:"resource_drift"`
	Configuration    *tfjson.Config                  `json:"configuration"`
	PriorState       struct {
		Values struct {
			RootModule stateModule `json:"root_module"`
		} `json:"values"`
	} `json:"prior_state"`
	PlannedValues present `json:"planned_values"`
	Complete      *bool   `json:"complete"`
	Errored       bool    `json:"errored"`

	// These show that the file is something else.
	Level   present `json:"@level"`
	Lineage present `json:"lineage"`
	Values  present `json:"values"`
}

type stateModule struct {
	Resources []struct {
		Address    string              `json:"address"`
		Mode       tfjson.ResourceMode `json:"mode"`
		DeposedKey string              `json:"deposed_key"`
		DependsOn  []string            `json:"depends_on"`
	} `json:"resources"`
	ChildModules []stateModule `json:"child_modules"`
}

// driftedObject is an object that changed outside Terraform. Before is what the
// state holds.
type driftedObject struct {
	Address string `json:"address"`
	Change  struct {
		Before json.RawMessage `json:"before"`
	} `json:"change"`
}

// present records that a member is there, whatever it holds.
type present bool

func (p *present) UnmarshalJSON([]byte) error {
	*p = true
	return nil
}

// howToPlan ends an error about a file that is not a plan.
const howToPlan = `Run "terraform plan -out=tfplan", then pass tfplan or the output of "terraform show -json tfplan"`

func readDocument(text []byte) (document, error) {
	if bytes.HasPrefix(text, []byte("[command]")) {
		return document{}, errors.New(`it starts with "[command]", which the wrapper of GitHub's setup-terraform action adds to the output. ` +
			`Set "terraform_wrapper: false" in that step, or "tofu_wrapper: false" for setup-opentofu`)
	}
	doc, err := decodeDocument(text)
	if err != nil {
		return doc, fmt.Errorf("%w. %s", err, howToPlan)
	}
	if err := (&tfjson.Plan{FormatVersion: doc.FormatVersion}).Validate(); err != nil {
		return doc, fmt.Errorf("its format version %q is not supported. Use a release of this program that is as new as your Terraform", doc.FormatVersion)
	}
	return doc, nil
}

// decodeDocument's errors quote nothing, since the file may hold secrets.
func decodeDocument(text []byte) (doc document, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&doc)
	if doc.RedactedVersion != "" {
		doc.FormatVersion, doc.PlannedValues = doc.RedactedVersion, true
	}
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
	release := doc.version()
	return release != nil && doc.Complete == nil && release.GreaterThanOrEqual(version.Must(version.NewVersion("1.8.0")))
}

// version returns nil if the plan names none.
func (doc document) version() *version.Version {
	release, _ := version.NewVersion(doc.TerraformVersion)
	return release
}
