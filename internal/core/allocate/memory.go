package allocate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/core/rename"
)

// renamed returns m under its new keys. A retired value follows a rename too,
// so that a key which returns under a new name regains it.
func (m Memory[V]) renamed(renames rename.Table) (Memory[V], error) {
	live, err := rename.Apply(renames, m.Live)
	retired := maps.Clone(m.Retired)
	for _, old := range slices.Sorted(maps.Keys(renames)) {
		v, ok := retired[old]
		_, targetLive := m.Live[renames[old]]
		_, targetRetired := retired[renames[old]]
		if ok && !targetLive && !targetRetired {
			retired[renames[old]] = v
			delete(retired, old)
		}
	}
	return Memory[V]{live, retired}, err
}

// retire returns the values that are retired once result has replaced the live ones.
func (m Memory[V]) retire(result map[string]V) map[string]V {
	retired := make(map[string]V, len(m.Retired))
	for key, v := range m.Retired {
		if !has(result, key, v) {
			retired[key] = v
		}
	}
	for _, key := range slices.Sorted(maps.Keys(m.Live)) {
		if has(result, key, m.Live[key]) {
			continue
		}
		// A key that has moved before frees a second value. It may regain only
		// the latest, but the older must stay retired too.
		if older, ok := retired[key]; ok {
			retired[m.spareName(key, retired, result)] = older
		}
		retired[key] = m.Live[key]
	}
	return retired
}

func (m Memory[V]) spareName(key string, retired, result map[string]V) string {
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s (former %d)", key, n)
		if !slices.ContainsFunc([]map[string]V{m.Live, retired, result}, func(names map[string]V) bool { _, ok := names[name]; return ok }) {
			return name
		}
	}
}

func has[V comparable](values map[string]V, key string, v V) bool {
	held, ok := values[key]
	return ok && held == v
}
