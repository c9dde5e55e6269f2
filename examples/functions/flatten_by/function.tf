locals {
  machines = [
    { name = "vm1", disks = [{ label = "boot", size = 30 }] },
    { name = "vm2" },
  ]
}

# Result: {"vm1/boot":{"child":{"label":"boot","size":30},"child_key":null,"parent":{"name":"vm1"},"parent_key":null}}
output "disks" {
  value = provider::keyed::flatten_by(local.machines, "disks", "{parent.name}/{child.label}")
}
