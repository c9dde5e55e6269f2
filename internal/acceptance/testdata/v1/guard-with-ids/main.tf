# The key orders was renamed to sales, and the object of users has been replaced once.
resource "terraform_data" "database" {
  for_each = toset(["sales", "users", "scratch"])
}

resource "keyed_guard" "databases" {
  ids         = { for key, database in terraform_data.database : key => database.id }
  protect     = ["sales", "users"]
  replaceable = { users = "38616ff2-6d1f-720a-7f48-e42f1802649e" }
  renames     = { orders = "sales" }
}

moved {
  from = terraform_data.database["orders"]
  to   = terraform_data.database["sales"]
}
