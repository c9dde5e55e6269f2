locals {
  rules = [
    { name = "deny-admin", path = "/admin/*" },
    { name = "allow-all", path = "/*" },
  ]
}

# Result: ["deny-admin","allow-all"]
output "order" {
  value = provider::keyed::ordered_keys(local.rules, "name")
}
