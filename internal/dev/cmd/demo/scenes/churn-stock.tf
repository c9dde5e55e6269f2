# Stands in for a launch template whose version changes on every apply.
resource "terraform_data" "template" {
  input = timestamp()
}

resource "terraform_data" "group" {
  input = terraform_data.template.output
}
