package tfconfig

import (
	"slices"
	"sync"
	"time"
)

const (
	// sharedFrom is the estimate of tokens from which a file is worth keeping for the next workspace.
	sharedFrom = 50_000
	// sharedFor outlasts the gaps between the workspaces that one commit wakes.
	sharedFor = 30 * time.Second
)

var shared shelf

// shelf keeps the large files that were parsed last, oldest first, until nothing has asked for one for a while.
type shelf struct {
	mutex sync.Mutex
	items []shelved
	idle  *time.Timer
}

type shelved struct {
	id identity
	*parsed
}

// find makes room for a large file that it lacks, since its caller is about to parse that.
func (s *shelf) find(id identity, estimate int) *parsed {
	if estimate < sharedFrom {
		return nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	index := slices.IndexFunc(s.items, func(item shelved) bool { return item.id == id })
	if index < 0 {
		s.shrinkTo(MaxHeldTokens - estimate)
		return nil
	}
	item := s.items[index]
	s.items = append(slices.Delete(s.items, index, index+1), item)
	s.idle.Reset(sharedFor)
	return item.parsed
}

func (s *shelf) keep(id identity, found *parsed, estimate int) {
	if estimate < sharedFrom {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.items = append(s.items, shelved{id, found})
	s.shrinkTo(MaxHeldTokens)
	if s.idle == nil {
		s.idle = time.AfterFunc(sharedFor, s.clear)
	}
	s.idle.Reset(sharedFor)
}

func (s *shelf) shrinkTo(tokens int) {
	for i, item := range slices.Backward(s.items) {
		// A file of few tokens, or a refused one, still takes up a place.
		if tokens -= max(item.tokens, sharedFrom); tokens < 0 {
			s.items = slices.Delete(s.items, 0, i+1)
			return
		}
	}
}

func (s *shelf) clear() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.items = nil
}
