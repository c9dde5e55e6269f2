package testkit_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/testkit"
)

// BenchmarkYardstick fills a map and sorts its keys, which is n log n. It shows
// what that growth comes to on a machine whose caches hold only the smaller input.
func BenchmarkYardstick(b *testing.B) {
	testkit.Growth(b, func(n int) func() error {
		keys := make([]string, n)
		for i := range keys {
			keys[i] = fmt.Sprint("key-", i)
		}
		return func() error {
			positions := map[string]int{}
			for i, key := range keys {
				positions[key] = i
			}
			if sorted := slices.Sorted(maps.Keys(positions)); len(sorted) != n {
				return fmt.Errorf("got %d keys", len(sorted))
			}
			return nil
		}
	})
}
