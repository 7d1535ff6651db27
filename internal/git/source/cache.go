package source

import "github.com/loam-operator/loam/internal/limits/lru"

// itemOverhead is about what the cache itself spends on an item.
const itemOverhead = 400

// cacheKey starts with its owner, so that nobody is served what another credential fetched.
type cacheKey struct{ owner, kind, id string }

// cache holds parsed git objects, and answers about them, up to a number of bytes.
type cache struct {
	entries *lru.Cache[cacheKey, any]
	limit   int64
}

func newCache(limit int64) *cache { return &cache{lru.New[cacheKey, any](limit), limit} }

func (c *cache) get[V any](key cacheKey) (V, bool) {
	entry, _ := c.entries.Get(key)
	value, found := entry.(V)
	return value, found
}

// load returns the value for key, from read if need be. Callers must not change it.
func (c *cache) load[V any](key cacheKey, read func() (value V, bytes int64, err error)) (V, error) {
	if value, ok := c.get[V](key); ok {
		return value, nil
	}
	value, bytes, err := read()
	// One large item must not push out thousands of small ones.
	if err == nil && bytes <= c.limit/4 {
		c.entries.Add(key, value, bytes+itemOverhead)
	}
	return value, err
}
