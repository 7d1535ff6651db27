package forge

import (
	"container/list"
	"net/http"
	"sync"

	"github.com/klauspost/compress/zstd"
)

const (
	cacheBytes = 8 << 20
	// entryOverhead is about what an entry takes beside its body and its address.
	entryOverhead = 1 << 10
)

// cache keeps the answers that were used last, compressed, for conditional requests. Its zero value is ready for use.
type cache struct {
	mu      sync.Mutex
	entries map[cacheKey]*list.Element
	byUse   list.List
	bytes   int

	codecs  sync.Once
	encoder *zstd.Encoder
	decoder *zstd.Decoder
}

type cacheKey struct {
	owner *transport
	url   string
}

// cached never changes once it is stored.
type cached struct {
	key    cacheKey
	etag   string
	paging http.Header
	packed []byte
}

func (e *cached) size() int { return cap(e.packed) + len(e.key.url) + entryOverhead }

func (c *cache) get(key cacheKey) *cached {
	c.mu.Lock()
	defer c.mu.Unlock()
	element := c.entries[key]
	if element == nil {
		return nil
	}
	c.byUse.MoveToFront(element)
	return element.Value.(*cached)
}

func (c *cache) put(key cacheKey, header http.Header, body []byte) {
	entry := &cached{key: key, etag: header.Get("ETag"), paging: http.Header{}}
	if entry.etag == "" {
		return
	}
	fillPaging(entry.paging, header)
	c.codecs.Do(c.makeCodecs)
	// The copy sheds the encoder's spare capacity.
	entry.packed = append([]byte(nil), c.encoder.EncodeAll(body, nil)...)

	c.mu.Lock()
	defer c.mu.Unlock()
	if old := c.entries[key]; old != nil {
		c.remove(old)
	}
	if entry.size() > cacheBytes/4 {
		return
	}
	if c.entries == nil {
		c.entries = map[cacheKey]*list.Element{}
	}
	c.entries[key] = c.byUse.PushFront(entry)
	c.bytes += entry.size()
	for c.bytes > cacheBytes {
		c.remove(c.byUse.Back())
	}
}

func (c *cache) body(entry *cached) ([]byte, error) { return c.decoder.DecodeAll(entry.packed, nil) }

func (c *cache) forget(owner *transport) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key, element := range c.entries {
		if key.owner == owner {
			c.remove(element)
		}
	}
}

func (c *cache) remove(element *list.Element) {
	entry := c.byUse.Remove(element).(*cached)
	delete(c.entries, entry.key)
	c.bytes -= entry.size()
}

// makeCodecs cannot fail, since only invalid options do.
func (c *cache) makeCodecs() {
	c.encoder, _ = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
		zstd.WithWindowSize(1<<17), zstd.WithLowerEncoderMem(true))
	c.decoder, _ = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
}

// fillPaging copies the headers that name the next page, unless to has its own.
func fillPaging(to, from http.Header) {
	for _, name := range []string{"Link", "X-Next-Page"} {
		if to[name] == nil && from[name] != nil {
			to[name] = from[name]
		}
	}
}
