locals {
  machines = {
    web = { image = "ami-1", note = "front end" }
    db  = { image = "ami-2", note = "primary" }
  }
  fingerprints = provider::keyed::fingerprints(local.machines, { ignore = ["note"] })
}

# Result: {"db":"db-6ea5af1c","web":"web-32639e36"}
output "names" {
  value = { for key, fingerprint in local.fingerprints : key => "${key}-${substr(fingerprint, 0, 8)}" }
}
