locals {
  subnets = [
    { vpc = "prod", name = "app" },
    { vpc = "test", name = "app", public = true },
  ]

  # Go through a local: Terraform calls a function that is written
  # directly in for_each once for every instance.
  subnets_by_key = provider::keyed::key_by(local.subnets, "{vpc}/{name}")
}

resource "terraform_data" "subnet" {
  for_each = local.subnets_by_key
  input    = each.value
}

# Result: ["prod/app","test/app"]
output "keys" {
  value = keys(terraform_data.subnet)
}
