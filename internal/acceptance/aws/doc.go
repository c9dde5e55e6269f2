// Package aws tests the product with the real hashicorp/aws provider, against a
// moto server on loopback. Its tests need the integration build tag.
package aws
