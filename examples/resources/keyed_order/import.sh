# The id is jsonencode(keyed_order.zones) from where the resource was before,
# or any JSON object with its result: the keys, at the indexes that are in use.
terraform import keyed_order.zones '{"result": ["eu-west-1b", "eu-west-1c"]}'
