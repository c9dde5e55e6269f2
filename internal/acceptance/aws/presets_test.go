//go:build integration

package aws_test

import (
	"archive/zip"
	"io"
	"strings"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/toolchain"
)

func writeZip(t *testing.T, w *tftest.Workspace, name, code string) {
	t.Helper()
	var archive strings.Builder
	zipped := zip.NewWriter(&archive)
	file, err := zipped.Create("main.py")
	tftest.Check(t, err)
	_, err = io.WriteString(file, code)
	tftest.Check(t, err)
	tftest.Check(t, zipped.Close())
	w.Write(name, archive.String())
}

const lambdaRole = `
resource "aws_iam_role" "f" {
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }]
  })
}`

func TestLambdaPreset(t *testing.T) {
	t.Parallel()
	tftest.Needs(t, toolchain.WriteOnly)
	w := onAWS(t, tftest.New(t, lambdaRole+`
variable "zip" {}
variable "concurrency" { default = 1 }
resource "aws_lambda_function" "f" {
  function_name    = "f"
  role             = aws_iam_role.f.arn
  runtime          = "python3.12"
  handler          = "main.handler"
  filename         = abspath(var.zip)
  source_code_hash = filebase64sha256(var.zip)
  publish          = true

  tags                           = { Zip = var.zip }
  reserved_concurrent_executions = var.concurrency
}
resource "keyed_pins" "functions" {
  preset   = "aws_lambda_function"
  items_wo = { f = aws_lambda_function.f }
}
resource "aws_lambda_alias" "pinned" {
  name             = "pinned"
  function_name    = aws_lambda_function.f.function_name
  function_version = keyed_pins.functions.versions["f"]
}
resource "aws_lambda_alias" "stock" {
  name             = "stock"
  function_name    = aws_lambda_function.f.function_name
  function_version = aws_lambda_function.f.version
}
output "current" { value = aws_lambda_alias.pinned.function_version == aws_lambda_function.f.version }`))
	writeZip(t, w, "build-1.zip", "old code")
	writeZip(t, w, "build-2.zip", "old code")
	writeZip(t, w, "build-3.zip", "new code")
	w.Set("zip", `"build-1.zip"`)
	w.Apply()
	published := actions{"aws_lambda_function.f": update, "aws_lambda_alias.stock": update}

	t.Log("a renamed zip, tags and concurrency")
	w.Set("zip", `"build-2.zip"`)
	w.Set("concurrency", "2")
	w.Plan().Expect(published).Apply()

	t.Log("new code")
	w.Set("zip", `"build-3.zip"`)
	w.Step(published.And(actions{"keyed_pins.functions": update, "aws_lambda_alias.pinned": update}))
	w.ExpectOutput("current", "true")
}

// The plan can't tell new code in S3 from a copy of the old, while the checksum that the
// user gives stays the same. So the apply decides.
func TestLambdaPresetWithCodeInS3(t *testing.T) {
	t.Parallel()
	tftest.Needs(t, toolchain.WriteOnly)
	w := onAWS(t, tftest.New(t, lambdaRole+`
variable "zip" {}
resource "aws_s3_bucket" "code" {}
resource "aws_s3_object" "code" {
  for_each = fileset(".", "*.zip")
  bucket   = aws_s3_bucket.code.id
  key      = each.key
  source   = abspath(each.key)
}
resource "aws_lambda_function" "f" {
  function_name    = "f"
  role             = aws_iam_role.f.arn
  runtime          = "python3.12"
  handler          = "main.handler"
  s3_bucket        = aws_s3_bucket.code.id
  s3_key           = aws_s3_object.code[var.zip].key
  source_code_hash = filebase64sha256("build-1.zip")
  publish          = true
}
resource "keyed_pins" "functions" {
  preset   = "aws_lambda_function"
  items_wo = { f = aws_lambda_function.f }
}
resource "keyed_pins" "trusting" {
  preset   = "aws_lambda_function"
  ignore   = ["code_sha256"]
  items_wo = { f = aws_lambda_function.f }
}
output "pinned" { value = keyed_pins.functions.versions["f"] }
output "current" { value = keyed_pins.functions.versions["f"] == aws_lambda_function.f.version }`))
	writeZip(t, w, "build-1.zip", "old code")
	writeZip(t, w, "build-2.zip", "old code")
	writeZip(t, w, "build-3.zip", "new code")
	w.Set("zip", `"build-1.zip"`)
	w.Apply()
	first := w.Output("pinned")
	undecided := actions{"aws_lambda_function.f": update, "keyed_pins.functions": update}

	t.Log("a renamed zip moves no pin, and plans none if only source_code_hash counts")
	w.Set("zip", `"build-2.zip"`)
	w.Plan().Expect(undecided).Apply()
	w.ExpectOutput("pinned", first)

	t.Log("new code moves it in one apply")
	w.Set("zip", `"build-3.zip"`)
	w.Step(undecided)
	if w.ExpectOutput("current", "true"); w.Output("pinned") == first {
		t.Errorf("the pin is still %s", first)
	}
}

func TestBlocksThatCountByPresence(t *testing.T) {
	t.Parallel()
	tftest.Needs(t, toolchain.WriteOnly)
	w := onAWS(t, tftest.New(t, `
variable "added" { default = [] }
resource "aws_launch_template" "group" {
  for_each = toset(["accelerators", "dns", "monitoring"])
  name     = each.key
  image_id = `+image+`
  instance_requirements {
    memory_mib { min = 1024 }
    vcpu_count { min = 1 }
    dynamic "accelerator_count" {
      for_each = each.key == "accelerators" ? var.added : []
      content { max = 0 }
    }
  }
  dynamic "private_dns_name_options" {
    for_each = each.key == "dns" ? var.added : []
    content { enable_resource_name_dns_a_record = false }
  }
  dynamic "monitoring" {
    for_each = each.key == "monitoring" ? var.added : []
    content { enabled = false }
  }
}
resource "keyed_pins" "templates" {
  preset   = "aws_launch_template"
  items_wo = aws_launch_template.group
}
output "versions" { value = keyed_pins.templates.versions }`))
	w.Apply()
	w.Set("added", "[true]")
	w.Step(each(update, template, "accelerators", "dns", "monitoring").And(actions{pins: update}))
	w.ExpectOutput("versions", `{"accelerators":"2","dns":"2","monitoring":"1"}`)
}
