variable "names" {
  type    = list(string)
  default = ["logs", "cache", "data"]
}

# Stands in for a module that counts its disks, and renames one in place.
resource "terraform_data" "disk" {
  count = length(var.names)
  input = var.names[count.index]
}

resource "keyed_guard" "disks" {
  ids     = zipmap(var.names, terraform_data.disk[*].id)
  protect = ["data"]
}
