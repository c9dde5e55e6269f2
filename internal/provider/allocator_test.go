package provider_test

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
)

// allocates is a step after which an allocator has [result, retired].
func allocates(name, body, want string) resource.TestStep {
	return gives(fmt.Sprintf("resource %q \"x\" {\n%s\n}", name, body), fmt.Sprintf("[%[1]s.x.result, %[1]s.x.retired]", name), want)
}

func TestSlotsResource(t *testing.T) {
	run(t, anyRelease,
		fails(`resource "keyed_slots" "x" { keys = null }`, "keys is null, but it is required"),
		fails("resource \"keyed_slots\" \"x\" {\nkeys = []\nresult = {}\n}", "result"),
		allocates("keyed_slots", "keys = []", `[{},{}]`),
		allocates("keyed_slots", "keys = [\"a\", \"b\"]\nmin = 9007199254740991\nmax = pow(2, 53)", `[{"a":9007199254740991,"b":9007199254740992},{}]`),
		allocates("keyed_slots", "keys = [\"z\", \"c\"]\nrenames = { a = \"z\" }\nreuse = \"never\"", `[{"c":0,"z":9007199254740991},{"b":9007199254740992}]`),
	)
}

func TestPrioritiesResource(t *testing.T) {
	run(t, anyRelease,
		allocates("keyed_priorities", "order = [\"a\", \"b\", \"c\"]\nstep = 10\nreserved = [20]\nfixed = { c = 30 }", `[{"a":10,"b":19,"c":30},{}]`),
	)
}

func TestPlacementResource(t *testing.T) {
	run(t, anyRelease,
		allocates("keyed_placement", "keys = [\"a\"]\ntargets = [\"x\"]\ncapacity = 1", `[{"a":"x"},{}]`),
		allocates("keyed_placement", "keys = [\"b\"]\ntargets = [\"x\"]\ncapacity = 1\nreuse = \"immediately\"", `[{"b":"x"},{}]`),
	)
}

func TestCIDRsResource(t *testing.T) {
	run(t, anyRelease,
		allocates("keyed_cidrs", "keys = [\"a\", \"b\"]\nranges = [\"2001:DB8::/32\"]\nprefix_length = 64\nfixed = { b = \"2001:0DB8::/64\" }",
			`[{"a":"2001:db8:0:1::/64","b":"2001:db8::/64"},{}]`),
	)
}
