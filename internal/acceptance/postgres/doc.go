// Package postgres tests the repairs of a shift against a real PostgreSQL, where a tenant
// that gets another's objects can read its data. The tests need the build tag integration.
package postgres
