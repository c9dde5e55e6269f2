locals {
  order    = ["allow-dns", "allow-web", "allow-db", "deny-all"]
  previous = { for i, name in local.order : name => local.order[i - 1] if i > 0 }
}

resource "terraform_data" "rule" {
  for_each = toset(local.order)
}

resource "terraform_data" "position" {
  for_each = local.previous
  input    = { rule = terraform_data.rule[each.key].id, after = terraform_data.rule[each.value].id }
}

# Result: {"allow-db":"allow-web","allow-web":"allow-dns","deny-all":"allow-db"}
output "previous" {
  value = local.previous
}
