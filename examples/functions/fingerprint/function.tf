# Result: "d6df3bd725d544a3628fba99893fc7822069ec9e6048cd2dcc56d6f1506cdbac"
output "fingerprint" {
  value = provider::keyed::fingerprint({ image = "ami", size = 2 })
}

locals {
  owned = provider::keyed::fingerprint({ size = 2, tags = { Owner = "ops" } }, { ignore = ["tags.Owner"] })
  plain = provider::keyed::fingerprint({ size = 2.0, tags = {}, note = null })
}

# Result: true
output "owner_does_not_count" {
  value = local.owned == local.plain
}
