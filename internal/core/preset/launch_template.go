package preset

// LaunchTemplate counts a template's launch data as its content.
var LaunchTemplate = &Preset{
	Name:      "aws_launch_template",
	Noun:      "launch template",
	Version:   "latest_version",
	Signature: "latest_version",

	Unversioned: []string{
		"id", "arn", "name", "name_prefix", "region", "tags", "tags_all",
		"latest_version", "default_version", "update_default_version",
	},
	Versioned: []string{"description"},

	// The other blocks that can hold only zeros ask for what AWS does anyway, as
	// monitoring { enabled = false } does, or are never sent to AWS.
	PresenceBlocks: []string{
		// max = 0 rules out every instance type that has an accelerator.
		"instance_requirements[*].accelerator_count",
		// false overrides the subnet's setting.
		"private_dns_name_options",
		// Each block is an interface, even if it says only device_index = 0.
		"network_interfaces",
		"secondary_interfaces",
	},
}
