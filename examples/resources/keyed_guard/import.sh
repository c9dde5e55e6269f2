# The id is jsonencode(keyed_guard.databases) from where the guard was before.
# With only a result, as here, every key is protected until the next apply.
# Add "ids" to protect the objects from the first plan on.
terraform import keyed_guard.databases '{"result": {"orders": "orders", "scratch": "scratch"}}'
