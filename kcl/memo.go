package kcl

import "sync"

// memo computes each value once, however many goroutines ask for it.
type memo[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]*memoised[V]
}

type memoised[V any] struct {
	once  sync.Once
	value V
}

func (m *memo[K, V]) get(key K, compute func() V) V {
	m.mu.Lock()
	entry, known := m.values[key]
	if !known {
		if m.values == nil {
			m.values = map[K]*memoised[V]{}
		}
		entry = &memoised[V]{}
		m.values[key] = entry
	}
	m.mu.Unlock()
	entry.once.Do(func() { entry.value = compute() })
	return entry.value
}
