// Package release builds and signs a release for this platform, and has real
// CLIs install it. Its tests need gpg and the integration build tag.
package release
