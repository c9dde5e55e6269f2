# Result: {"prod-dns":{"env":"prod","service":"dns"},"test-dns":{"env":"test","service":"dns"}}
output "deployments" {
  value = provider::keyed::cross_by({ env = ["prod", "test"], service = ["dns"] }, "{env}-{service}")
}
