locals {
  names = ["logs", "data"]
  sizes = [50, 80]
}

# Result: {"data":{"name":"data","size":80},"logs":{"name":"logs","size":50}}
output "volumes" {
  value = provider::keyed::zip_by({ name = local.names, size = local.sizes }, "name")
}
