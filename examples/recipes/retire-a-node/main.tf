locals {
  retired = [2]
  nodes   = toset([for number in range(5) : tostring(number) if !contains(local.retired, number)])
}

# This block had count = 5, and count.index where it has each.key.
resource "terraform_data" "node" {
  for_each         = local.nodes
  triggers_replace = "node-${each.key}"
}

# Result: ["0","1","3","4"]
output "nodes" {
  value = keys(terraform_data.node)
}
