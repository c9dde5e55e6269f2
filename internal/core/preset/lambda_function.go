package preset

// LambdaFunction counts a function's code and the settings that it runs with as
// its content. The code is identified by its checksums, not by where it is kept.
var LambdaFunction = &Preset{
	Name:      "aws_lambda_function",
	Noun:      "Lambda function",
	Version:   "version",
	Signature: "function_name",
	Publish:   "publish",

	Unversioned: []string{
		"id", "arn", "function_name", "region", "tags", "tags_all", "version", "last_modified",
		"invoke_arn", "qualified_arn", "qualified_invoke_arn", "response_streaming_invoke_arn",
		// Settings of the whole function, which no version holds.
		"reserved_concurrent_executions", "code_signing_config_arn",
		// Instructions to Terraform.
		"publish_to", "skip_destroy", "replace_security_groups_on_destroy", "replacement_security_group_ids", "timeouts",
		// Results that follow from the content.
		"source_code_size", "signing_job_arn", "signing_profile_version_arn",
		"snap_start[*].optimization_status", "vpc_config[*].vpc_id",
	},
	Versioned: []string{"description", "publish", "filename", "s3_bucket", "s3_key", "s3_object_version"},

	Upload: &Upload{Signal: "last_modified", Outdated: "code_sha256", File: "filename", Checksum: "source_code_hash"},
}
