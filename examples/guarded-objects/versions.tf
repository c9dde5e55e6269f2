terraform {
  required_providers {
    keyed = { source = "terraformproviderkeyed/keyed" }
  }
}
