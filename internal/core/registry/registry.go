// Package registry says where the provider is published. The provider serves under
// that address, and the migrate command writes it into configurations.
package registry

// Source is the provider's address as required_providers gives it, with no host.
const Source = "terraformproviderkeyed/keyed"
