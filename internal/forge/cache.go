package forge

import (
	"net/http"

	"github.com/klauspost/compress/zstd"

	"github.com/loam-operator/loam/internal/limits/lru"
)

const (
	cacheBytes = 8 << 20
	// entryOverhead is about what an entry takes beside its body and its address.
	entryOverhead = 1 << 10
)

// cache keeps the responses that were used last, compressed, for conditional requests.
type cache struct {
	entries *lru.Cache[cacheKey, *cached]
	encoder *zstd.Encoder
	decoder *zstd.Decoder
}

type cacheKey struct {
	owner *transport
	url   string
}

// cached never changes once it is stored.
type cached struct {
	etag   string
	paging http.Header
	packed []byte
}

func newCache() *cache {
	// The codecs fail only on invalid options.
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
		zstd.WithWindowSize(1<<17), zstd.WithLowerEncoderMem(true))
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	return &cache{entries: lru.New[cacheKey, *cached](cacheBytes), encoder: encoder, decoder: decoder}
}

func (c *cache) put(key cacheKey, header http.Header, body []byte) {
	entry := &cached{etag: header.Get("ETag"), paging: http.Header{}}
	if entry.etag == "" {
		return
	}
	fillPaging(entry.paging, header)
	// The copy sheds the encoder's spare capacity.
	entry.packed = append([]byte(nil), c.encoder.EncodeAll(body, nil)...)
	size := cap(entry.packed) + len(key.url) + entryOverhead
	if size > cacheBytes/4 {
		// The response is too large to cache. An empty entry replaces the older response, which is out of date.
		entry = nil
		size = len(key.url) + entryOverhead
	}
	c.entries.Add(key, entry, int64(size))
}

func (c *cache) body(entry *cached) ([]byte, error) { return c.decoder.DecodeAll(entry.packed, nil) }

// fillPaging copies the headers that name the next page, unless to has its own.
func fillPaging(to, from http.Header) {
	for _, name := range []string{"Link", "X-Next-Page"} {
		if to[name] == nil && from[name] != nil {
			to[name] = from[name]
		}
	}
}
