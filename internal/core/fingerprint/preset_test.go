package fingerprint_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/fingerprint"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

const lambda = `{preset="aws_lambda_function"}`

// presetVectors are frozen, like vectors.
var presetVectors = []struct{ value, options, encoding string }{
	// A plan leaves null what a refresh fills with zeros.
	{`{instance_requirements=[{accelerator_count=[{max=0, min=null}]}]}`, preset, `{s21:instance_requirements[{s17:accelerator_count[{}]}]}`},
	{`{instance_requirements=[{accelerator_count=[{max=0, min=0}]}]}`, preset, `{s21:instance_requirements[{s17:accelerator_count[{}]}]}`},
	{`{private_dns_name_options=[{enable_resource_name_dns_a_record=false, hostname_type=null}]}`, preset, `{s24:private_dns_name_options[{}]}`},
	{`{private_dns_name_options=[{enable_resource_name_dns_a_record=false, hostname_type=""}]}`, preset, `{s24:private_dns_name_options[{}]}`},
	{`{network_interfaces=[{device_index=0}, {device_index=1}]}`, preset, `{s18:network_interfaces[{}{s12:device_indexn1:1}]}`},
	{`{secondary_interfaces=[{device_index=0}]}`, preset, `{s20:secondary_interfaces[{}]}`},

	{`{private_dns_name_options=[{hostname_type="ip-name", enable_resource_name_dns_a_record=false}]}`, preset, `{s24:private_dns_name_options[{s13:hostname_types7:ip-name}]}`},
	{`{private_dns_name_options=[], network_interfaces=[{device_index=null, ena_srd_specification=[]}]}`, preset, `{}`},
	{`{monitoring=[{enabled=false}], enclave_options=[{enabled=false}], hibernation_options=[{configured=false}]}`, preset, `{}`},
	{`{private_dns_name_options=[{a=false}]}`, `{preset="aws_launch_template", ignore=["private_dns_name_options"]}`, `{}`},
	{`{private_dns_name_options=[{a=false}]}`, zero, `{}`},

	{
		`{id="f", function_name="f", filename="a.zip", s3_key="k", tags={a="b"}, reserved_concurrent_executions=5, publish=true,
		  version=unknown, last_modified=unknown, qualified_arn=unknown, source_code_size=9, timeouts={create="1m"},
		  source_code_hash="h", code_sha256="c", layers=[], vpc_config=[{vpc_id=unknown, subnet_ids=["s"]}]}`,
		lambda, `{s11:code_sha256s1:cs16:source_code_hashs1:hs10:vpc_config[{s10:subnet_ids[s1:s]}]}`,
	},
	{`{filename="a.zip", last_modified="today", source_code_hash="", code_sha256="c"}`, lambda, `{s11:code_sha256s1:c}`},
}

func TestPresetVectors(t *testing.T) {
	for _, v := range presetVectors {
		got, err := of(t, v.value, v.options)
		testkit.ExpectValue(t, got, err, fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(v.encoding))))
	}
}

func TestCodeIsUnknownUntilUploaded(t *testing.T) {
	const trusting = `{preset="aws_lambda_function", ignore=["code_sha256"]}`
	for _, c := range []struct {
		attributes, options string
		known               bool
	}{
		{`filename="b.zip", last_modified=unknown, source_code_hash=""`, lambda, false},
		{`filename="b.zip", last_modified=unknown, source_code_hash="a label"`, lambda, false},
		{`filename="b.zip", last_modified=unknown, source_code_hash="running"`, lambda, true},
		{`s3_key="b.zip", last_modified=unknown, source_code_hash="a label"`, lambda, false},
		{`s3_key="b.zip", last_modified=unknown, source_code_hash="running"`, lambda, false},
		{`s3_key="b.zip", last_modified=unknown, source_code_hash="a label"`, trusting, true},
		{`s3_key="b.zip", last_modified="today", source_code_hash="a label"`, lambda, true},
	} {
		options, err := fingerprint.ParseOptions(testkit.Value(t, c.options))
		if err != nil {
			t.Fatal(err)
		}
		got, err := fingerprint.OfPlanned(testkit.Value(t, `{code_sha256="running", `+c.attributes+`}`), nil, options)
		if err != nil || got.IsKnown() != c.known {
			t.Errorf("%s with %s: got %#v, %v", c.attributes, c.options, got, err)
		}
	}
}
