package provider

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

func TestKeyByShortcutChangesNothing(t *testing.T) {
	for items, taken := range map[string]bool{
		`[{n="b", x=null, y=unknown}, {n=1, z=toset([1]), s=unknown_string}, {n="\"é<"}]`: true,
		`tolist([{n="a", x=[1]}, {n="b", x=[2]}])`:                                        true,
		`[{n="a"}, {n="a"}]`:                false,
		`[{n="a"}, {n=" "}]`:                false,
		`[{n="a"}, {n=null}]`:               false,
		`[{n="a"}, {n=null_string}]`:        false,
		`[{n="a"}, {n=unknown_string}]`:     false,
		`[{n={"."="a"}}]`:                   false,
		`[{n=true}]`:                        false,
		`[{n="a"}, {m="b"}]`:                false,
		`[{n="a"}, unknown]`:                false,
		`[{n="a"}, null]`:                   false,
		`[{n="a"}, false ? {n="b"} : null]`: false,
		`[unknown ? {n="a"} : {n="b"}]`:     false,
		`unknown ? [{n="a"}] : [{n="b"}]`:   false,
		`[tomap({n="a"})]`:                  false,
		`toset([{n="a"}])`:                  false,
		`{x={n="a"}}`:                       false,
		`[]`:                                false,
		`unknown_list`:                      false,
		`null`:                              false,
	} {
		list, err := msgpack.Marshal(testkit.Value(t, items), cty.DynamicPseudoType)
		if err != nil {
			t.Fatal(err)
		}
		args := []*tfprotov6.DynamicValue{{MsgPack: list}, {MsgPack: []byte("\xa1n")}}
		short := keyByAttribute(args)
		if (short != nil) != taken {
			t.Errorf("%s: the shortcut is taken: %t", items, !taken)
		}
		if short != nil {
			full := must(keyByFunction.call(t.Context(), args))
			got, want := must(msgpack.Unmarshal(short, cty.DynamicPseudoType)), must(msgpack.Unmarshal(full, cty.DynamicPseudoType))
			if !got.RawEquals(want) {
				t.Errorf("%s: got %#v, want %#v", items, got, want)
			}
		}
	}
}
