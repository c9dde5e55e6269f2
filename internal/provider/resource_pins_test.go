package provider_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

func pinsResource(body string) string {
	return "resource \"keyed_pins\" \"x\" {\n" + body + "\n}"
}

func TestPinsResource(t *testing.T) {
	run(t, anyRelease,
		fails(pinsResource(""), "Set exactly one of items_wo and items"),
		fails(pinsResource(`items = [1]`), "items is a list"),
		gives(pinsResource(`items = {}`), "keyed_pins.x.pins", `{}`),
		gives(pinsResource(`items = { a = { version = 9007199254740993, content = [0.1, null, toset([])] } }`),
			"keyed_pins.x.versions", `{"a":"9007199254740993"}`),
	)
}

func TestPinsSurviveTheSwitchToWriteOnly(t *testing.T) {
	switched := gives(pinsResource(`items_wo = { a = { version = 2, content = "x" } }`), "keyed_pins.x.versions", `{"a":"1"}`)
	switched.ConfigPlanChecks = resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{
		plancheck.ExpectResourceAction("keyed_pins.x", plancheck.ResourceActionUpdate),
	}}
	run(t, toolchain.WriteOnly,
		fails(pinsResource("items = {}\nitems_wo = {}"), "Set exactly one of items_wo and items"),
		gives(pinsResource(`items = { a = { version = 1, content = "x" } }`), "keyed_pins.x.versions", `{"a":"1"}`),
		switched,
	)
}
