resource "terraform_data" "backend" {
  for_each = toset(["api", "shop", "web"])

  # This also puts the destroy of a removed key after the update of the map.
  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "url_map" {
  input = { for name, backend in terraform_data.backend : "/${name}" => backend.id }
}

# Result: ["/api","/shop","/web"]
output "paths" {
  value = keys(terraform_data.url_map.input)
}
