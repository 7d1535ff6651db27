package tfconfig

import (
	"slices"
	"sync"
	"time"
)

const (
	// sharedFrom is the estimate of tokens from which a file is worth keeping for the next workspace.
	sharedFrom = 50_000
	// sharedFor is longer than the gaps between the reconciles that one commit triggers.
	sharedFor = 30 * time.Second
)

var shared parseCache

// parseCache keeps the large files that were parsed last, oldest first, until nothing has asked for one for a while.
type parseCache struct {
	mutex sync.Mutex
	items []cachedParse
	idle  *time.Timer
}

type cachedParse struct {
	id identity
	*parsed
}

// find returns a cached file, or nil. On a miss it evicts enough for the file that the caller is about to parse.
func (s *parseCache) find(id identity, estimate int) *parsed {
	if estimate < sharedFrom {
		return nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	index := slices.IndexFunc(s.items, func(item cachedParse) bool { return item.id == id })
	if index < 0 {
		s.shrinkTo(MaxHeldTokens - estimate)
		return nil
	}
	item := s.items[index]
	s.items = append(slices.Delete(s.items, index, index+1), item)
	s.idle.Reset(sharedFor)
	return item.parsed
}

func (s *parseCache) keep(id identity, found *parsed, estimate int) {
	if estimate < sharedFrom {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.items = append(s.items, cachedParse{id, found})
	s.shrinkTo(MaxHeldTokens)
	if s.idle == nil {
		s.idle = time.AfterFunc(sharedFor, s.clear)
	}
	s.idle.Reset(sharedFor)
}

func (s *parseCache) shrinkTo(tokens int) {
	for i, item := range slices.Backward(s.items) {
		// A file of few tokens, or a refused one, still takes up a place.
		tokens -= max(item.tokens, sharedFrom)
		if tokens < 0 {
			s.items = slices.Delete(s.items, 0, i+1)
			return
		}
	}
}

func (s *parseCache) clear() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.items = nil
}
