package provider_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

func hash(encoding string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(encoding)))
}

func TestKeyByFunction(t *testing.T) {
	run(t, toolchain.Functions,
		callFails(`key_by(true ? null : ["a"], ".")`, `items is null`),
		callFails(`key_by([{ a = 1 }], "{a")`, `Invalid value for "key" parameter: "{a" is malformed`),
		callFails(`key_by([`+strings.Repeat("[", 64)+strings.Repeat("]", 64)+`], ".")`, `nested more than 64 deep`),
		callGives(
			`key_by([{ n = 9007199254740993, s = toset([2, 1]), z = null }, { n = 0.1, l = [null, {}] }], "n")`,
			`{"0.1":{"l":[null,{}],"n":0.1},"9007199254740993":{"n":9007199254740993,"s":[1,2],"z":null}}`),
	)
}

func TestPositionsFunction(t *testing.T) {
	run(t, toolchain.Functions,
		callFails(`positions({ a = "b" }, ".")`, `items is an object, which has no positions`),
		callGives(`positions([], ".")`, `{}`),
	)
}

func TestFingerprintFunction(t *testing.T) {
	run(t, toolchain.Functions,
		callFails(`fingerprint(1, { ignroe = [] })`, `(did you mean "ignore"?)`),
		callFails(`fingerprint(1, {}, {})`, `options is given more than once`),
		callGives(`fingerprint(tostring(null), true ? null : { ignore = [""] })`, `"`+hash("z")+`"`),
		callGives(`fingerprint({ a = 0.1, b = pow(2, 62), c = 1 / 4 })`, `"`+hash("{s1:an3:0.1s1:bn19:4611686018427387904s1:cn4:0.25}")+`"`),
	)
}

func TestFingerprintsFunctionIsKnownKeyByKey(t *testing.T) {
	const address = "terraform_data.consumer"
	run(t, toolchain.Functions, resource.TestStep{
		Config: `
resource "terraform_data" "source" {}
resource "terraform_data" "consumer" {
  input = provider::keyed::fingerprints(
    { late = { a = terraform_data.source.id }, early = { a = 1, note = terraform_data.source.id } },
    { ignore = ["note"] },
  )
}`,
		ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{
			plancheck.ExpectUnknownValue(address, tfjsonpath.New("input").AtMapKey("late")),
			plancheck.ExpectKnownValue(address, tfjsonpath.New("input").AtMapKey("early"), knownvalue.StringExact(hash("{s1:an1:1}"))),
		}},
	})
}

func TestResolvePinsFunction(t *testing.T) {
	run(t, toolchain.Functions,
		callFails(`resolve_pins({}, [])`, `Invalid value for "previous" parameter: previous is a list`),
		callGives(
			`resolve_pins({ a = { latest_version = 3, id = "lt", x = true, y = "" } }, {}, { preset = "aws_launch_template" })`,
			`{"a":{"fingerprint":"`+hash("{s1:xt}")+`","id":"lt","version":"3"}}`),
	)
}
