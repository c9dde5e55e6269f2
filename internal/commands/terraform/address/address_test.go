package address_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/address"
)

func TestParseAndSpell(t *testing.T) {
	for text, want := range map[string]address.Address{
		`x.y`:                        {{Name: "x.y"}},
		`data.x.y[0]`:                {{Name: "data.x.y", Key: address.Index(0)}},
		`module.a.module.b["0"].x.y`: {{Name: "module.a"}, {Name: "module.b", Key: address.Name("0")}, {Name: "x.y"}},
		`x.y["a \"b\".c[0]\n$${d}"]`: {{Name: "x.y", Key: address.Name("a \"b\".c[0]\n${d}")}},
	} {
		got, err := address.Parse(text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", text, err, diff)
		}
		if want.String() != text {
			t.Errorf("%s is spelt %s", text, want)
		}
		if again := address.FromTraversal(want.Traversal()); !cmp.Equal(want, again) {
			t.Errorf("%s comes back from a traversal as %s", text, again)
		}
	}
}

func TestWhatIsNoAddress(t *testing.T) {
	for _, text := range []string{"", "x.y[", "x.y[1.5]", "x.y[0][1]", "x.y[var.i]", "x.y z"} {
		if got, err := address.Parse(text); err == nil {
			t.Errorf("%q is read as %s", text, got)
		}
	}
	// An expression, unlike the text of an address, may have a key of any type.
	for _, key := range []cty.Value{cty.True, cty.NullVal(cty.DynamicPseudoType)} {
		if got := address.FromTraversal(hcl.Traversal{hcl.TraverseRoot{Name: "x"}, hcl.TraverseIndex{Key: key}}); got != nil {
			t.Errorf("the key %#v is read as %s", key, got)
		}
	}
}

func TestDerivedAddressesLeaveTheOriginalAlone(t *testing.T) {
	a := address.Address{{Name: "module.m", Key: address.Index(0)}, {Name: "x.y", Key: address.Index(1)}}
	got := []string{a.WithKey(address.Name("b")).String(), a.Module().Child(address.Step{Name: "x.z"}).String(), a.String()}
	if diff := cmp.Diff([]string{`module.m[0].x.y["b"]`, "module.m[0].x.z", "module.m[0].x.y[1]"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
