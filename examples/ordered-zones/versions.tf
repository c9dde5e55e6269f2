terraform {
  required_providers {
    aws   = { source = "hashicorp/aws" }
    keyed = { source = "terraformproviderkeyed/keyed" }
  }
}
