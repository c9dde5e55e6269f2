package workflow

import (
	"context"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// turns keeps apart the plans that would disturb each other. The zero value is ready.
type turns struct {
	// everything is held alone by a plan that runs the engine in other folders too.
	everything sync.RWMutex
	// mutex guards folders, and the user's terminal.
	mutex   sync.Mutex
	folders map[string]*sync.RWMutex
}

// each takes one step in every state, several at a time. The first error stops the others.
func (m *migration) each(ctx context.Context, step func(context.Context, *migratedState) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(1, m.options.Plans))
	for _, s := range m.states {
		group.Go(func() (err error) {
			defer CatchFault(&err)
			// Terragrunt refills a unit's copy whenever it runs there, as it does for a dependency.
			turn := m.turns.everything.RLocker()
			if unit := s.folder.unit; unit != nil && (unit.HasDependencies || m.options.Workspaces) {
				turn = &m.turns.everything
			}
			turn.Lock()
			defer turn.Unlock()
			return named(s.Name, step(ctx, s))
		})
	}
	return group.Wait()
}

// take waits until no other plan has temporary files in the folders that are read, and none
// reads those that are written, which must be among them.
func (t *turns) take(read []string, isWritten func(dir string) bool) (release func()) {
	var held []sync.Locker
	// Taking the locks in one order rules out a deadlock.
	for _, dir := range slices.Sorted(slices.Values(read)) {
		var lock sync.Locker = t.folder(dir)
		if !isWritten(dir) {
			lock = t.folder(dir).RLocker()
		}
		lock.Lock()
		held = append(held, lock)
	}
	return func() {
		for _, lock := range held {
			lock.Unlock()
		}
	}
}

func (t *turns) folder(dir string) *sync.RWMutex {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.folders == nil {
		t.folders = map[string]*sync.RWMutex{}
	}
	if t.folders[dir] == nil {
		t.folders[dir] = &sync.RWMutex{}
	}
	return t.folders[dir]
}

// say tells the user of a step in a root or a state, which may have no name.
func (m *migration) say(name, sentence string) {
	m.turns.mutex.Lock()
	defer m.turns.mutex.Unlock()
	m.root.Say(strings.TrimPrefix(name+": "+sentence, ": "))
}
