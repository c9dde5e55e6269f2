data "keyed_fingerprints" "machines" {
  items = {
    web = { image = "ami-1", note = "front end" }
    db  = { image = "ami-2", note = "primary" }
  }
  ignore = ["note"]
}

# Result: "32639e36"
output "web" {
  value = substr(data.keyed_fingerprints.machines.result["web"], 0, 8)
}
