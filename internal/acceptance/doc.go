// Package acceptance tests the product as users meet it: through a real
// Terraform or OpenTofu, with the provider built from the checkout.
//
// Here terraform_data stands in for a cloud's resources. Package aws has the
// cases that run on the real AWS provider.
package acceptance
