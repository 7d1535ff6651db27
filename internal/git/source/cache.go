package source

import (
	"container/list"
	"sync"
)

// itemOverhead is about what the cache itself spends on an item.
const itemOverhead = 320

// cacheKey starts with its owner, so that nobody is served what another credential fetched.
type cacheKey struct{ owner, kind, id string }

// cache holds parsed git objects up to a number of bytes, and drops the least recently used.
type cache struct {
	mu           sync.Mutex
	limit, bytes int64
	order        list.List
	items        map[cacheKey]*list.Element
}

type cacheItem struct {
	key   cacheKey
	value any
	bytes int64
}

func newCache(limit int64) *cache {
	return &cache{limit: limit, items: map[cacheKey]*list.Element{}}
}

// cached returns the value for key, from load if need be. Callers must not change it.
func cached[V any](c *cache, key cacheKey, load func() (value V, bytes int64, err error)) (V, error) {
	if value, ok := c.get(key).(V); ok {
		return value, nil
	}
	value, bytes, err := load()
	// One large item must not push out thousands of small ones.
	if err == nil && bytes <= c.limit/4 {
		c.put(&cacheItem{key: key, value: value, bytes: bytes + itemOverhead})
	}
	return value, err
}

func (c *cache) get(key cacheKey) any {
	c.mu.Lock()
	defer c.mu.Unlock()
	element := c.items[key]
	if element == nil {
		return nil
	}
	c.order.MoveToFront(element)
	return element.Value.(*cacheItem).value
}

func (c *cache) put(item *cacheItem) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.items[item.key] != nil {
		return
	}
	c.items[item.key] = c.order.PushFront(item)
	c.bytes += item.bytes
	for c.bytes > c.limit {
		oldest := c.order.Remove(c.order.Back()).(*cacheItem)
		delete(c.items, oldest.key)
		c.bytes -= oldest.bytes
	}
}
