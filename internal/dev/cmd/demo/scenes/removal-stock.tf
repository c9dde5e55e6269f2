variable "names" {
  type    = list(string)
  default = ["rg-0", "rg-1", "rg-2"]
}

resource "terraform_data" "group" {
  count            = length(var.names)
  triggers_replace = var.names[count.index]
}
