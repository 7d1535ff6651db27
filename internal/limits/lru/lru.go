// Package lru is the bounded in-memory cache that all of Loam uses.
package lru

import (
	"time"

	"github.com/jellydator/ttlcache/v3"
)

// Cache evicts the least recently used entries while the sum of their costs exceeds its limit. It is safe for concurrent use.
type Cache[K comparable, V any] struct {
	entries *ttlcache.Cache[K, entry[V]]
}

type entry[V any] struct {
	value V
	cost  int64
}

// New makes an empty cache. The limit is in the unit of the costs given to Add, such as bytes or entries.
func New[K comparable, V any](limit int64) *Cache[K, V] {
	cost := func(item ttlcache.CostItem[K, entry[V]]) uint64 { return uint64(item.Value.cost) }
	return &Cache[K, V]{ttlcache.New(ttlcache.WithMaxCost(uint64(limit), cost), ttlcache.WithDisableTouchOnHit[K, entry[V]]())}
}

// Get marks the entry as used, but does not extend its lifetime.
func (c *Cache[K, V]) Get(key K) (value V, found bool) {
	if item := c.entries.Get(key); item != nil {
		return item.Value().value, true
	}
	return value, false
}

// Add sets or replaces an entry.
func (c *Cache[K, V]) Add(key K, value V, cost int64) { c.AddFor(key, value, cost, ttlcache.NoTTL) }

// AddFor is Add for an entry that expires.
func (c *Cache[K, V]) AddFor(key K, value V, cost int64, lifetime time.Duration) {
	c.entries.Set(key, entry[V]{value, cost}, lifetime)
}

// GetOrCompute adds a missing value at a cost of 1. The cache is locked meanwhile, so that compute runs once for all callers.
func (c *Cache[K, V]) GetOrCompute(key K, compute func() V) V {
	item, _ := c.entries.GetOrSetFunc(key, func() entry[V] { return entry[V]{compute(), 1} })
	return item.Value().value
}

// DeleteFunc removes the entries whose keys match.
func (c *Cache[K, V]) DeleteFunc(match func(K) bool) {
	for _, key := range c.entries.Keys() {
		if match(key) {
			c.entries.Delete(key)
		}
	}
}

// Clear removes every entry. The library's DeleteAll would go on counting their costs.
func (c *Cache[K, V]) Clear() { c.DeleteFunc(func(K) bool { return true }) }
