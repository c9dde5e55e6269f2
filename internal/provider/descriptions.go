package provider

// The descriptions that several constructs share.
const (
	itemsDescription = "A list, tuple, set, map or object of items. Their types may differ."

	keyDescription = "Where each item's key is: an attribute name (`\"name\"`), a path (`\"tags.Name\"`), " +
		"a template (`\"{vpc}/{name}\"`), or `\".\"` for the item itself."

	ignoreDescription = "Paths to leave out of the content, such as `\"tags.Owner\"`. `[*]` means every element. " +
		"Unknown values there don't count."

	zeroIsUnsetDescription = "Count object attributes that are `\"\"`, `0`, `false` or empty as absent. " +
		"For whole resource objects only: on a literal it would miss a new `debug = false`."

	presetDescription = "`\"aws_launch_template\"` turns on `zero_is_unset` and ignores all of a launch template that is not launch data. " +
		"`ignore` adds to it."

	pinItemsDescription = "Key → `{ version, content, id }`, where `id` is optional. " +
		"With the preset, key → a whole `aws_launch_template` object."

	previousDescription = "The pins of an earlier run, such as a committed JSON file holds, or `{}`."

	pinsDescription = "Key → `{ version, fingerprint, id }`. All are strings, and `id` may be null."

	renamesDescription = "Old key → new key: what is remembered follows the key. Chains are followed. " +
		"An entry applies when its source is in state and its final target is not, so it may stay."
)
