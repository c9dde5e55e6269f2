# Stands in for a launch template whose version changes on every apply.
resource "terraform_data" "template" {
  input = timestamp()
}

resource "keyed_pins" "templates" {
  items_wo = {
    web = { version = terraform_data.template.output, content = { image = "ami-1" } }
  }
}

resource "terraform_data" "group" {
  input = keyed_pins.templates.versions["web"]
}
