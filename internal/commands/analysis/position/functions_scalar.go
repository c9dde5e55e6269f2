package position

import (
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/source"
)

// These functions make a number or a text of their arguments, and take no item from a
// list by its position. They are the allow-list through which a position stays a number.
func init() {
	register(1, call.same, "tonumber", "tostring", "tobool", "sensitive", "nonsensitive", "ephemeralasnull")
	register(1, call.arithmetic, "abs", "ceil", "floor", "log", "pow", "parseint", "sum")
	register(1, call.extreme, "min", "max")
	register(1, call.sign, "signum")
	register(1, func(c call) *value { return c.values[0].presence() }, "can")
	register(2, func(c call) *value { return c.test().dependingOn(c.membership(0)) }, "contains")
	register(1, call.test, "alltrue", "anytrue", "startswith", "endswith", "strcontains")
	register(1, call.formatted,
		"format", "join", "lower", "upper", "title", "replace", "strrev", "indent", "chomp",
		"trim", "trimspace", "trimprefix", "trimsuffix", "basename", "dirname", "urlencode", "jsonencode", "yamlencode",
		"base64encode", "base64decode", "base64gzip", "md5", "sha1", "sha256", "sha512", "base64sha256", "base64sha512", "uuidv5",
		"cidrnetmask", "formatdate", "timeadd")
	register(1, call.substring, "substr")
	register(1, call.length, "length")
}

func (c call) same() *value { return c.values[0] }

func (c call) arithmetic() *value {
	v := opaque(scalar, c.positions().calculatedWith(c.size()))
	v.size = c.size()
	v.size.atMostOne = false
	return v
}

func (c call) extreme() *value {
	others := slices.DeleteFunc(slices.Clone(c.values), (*value).isZero)
	isMax := source.FunctionName(c.FunctionCallExpr) == "max"
	switch {
	case c.expanded != nil:
	case len(others) == 0:
		return c.values[0]
	case isMax && len(others) == 1 && len(others[0].all) == 0:
		// max(length(L), 0) is the length of L.
		return others[0]
	}
	v := c.arithmetic()
	v.size.atMostOne = c.size().atMostOne || (!isMax && slices.ContainsFunc(c.values, func(v *value) bool { return v.size.atMostOne }))
	return v
}

func (c call) sign() *value {
	return c.test().with(func(v *value) { v.size.atMostOne = true })
}

func (c call) test() *value { return opaque(scalar, c.positions().calculated()) }

func (c call) formatted() *value { return opaque(scalar, c.positions().written()) }

func (c call) substring() *value {
	return c.formatted().with(func(v *value) { v.size.isCut = len(c.size().lengths) > 0 })
}

func (c call) length() *value {
	items := c.values[0]
	if items.isEmpty() && items.order.fixed {
		return c.constant("0").dependingOn(items.whole.calculated())
	}
	o := items.ordering()
	v := opaque(scalar, items.whole.calculated())
	v.id, v.size.atMostOne, v.size.grows = o.id, o.single, o.grows
	if !o.fixed {
		v.size.lengths = []length{{o.id, c.source.Excerpt(c.at(0)), items.isSorted() || o.derived}}
	}
	return v
}
