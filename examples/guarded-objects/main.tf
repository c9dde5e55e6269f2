# Databases that no plan can replace or destroy, unless the guard names them.

locals {
  databases = {
    orders = { engine = "postgres", size = 500 }
    users  = { engine = "mysql", size = 100 }
  }
}

# Stands in for a database, which a new engine replaces and a new size doesn't.
resource "terraform_data" "database" {
  for_each         = local.databases
  triggers_replace = each.value.engine
  input            = each.value.size
}

resource "keyed_guard" "databases" {
  ids = { for key, database in terraform_data.database : key => database.id }

  # To replace a database, add the entry that the guard's error prints.
  replaceable = {}
}

# Result: ["orders","users"]
output "guarded" {
  value = keys(keyed_guard.databases.result)
}
