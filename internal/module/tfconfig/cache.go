package tfconfig

import (
	"time"

	"github.com/loam-operator/loam/internal/limits/lru"
)

const (
	// sharedFrom is the estimate of tokens from which a file is worth keeping for the next workspace.
	sharedFrom = 50_000
	// sharedFor is longer than the gaps between the reconciles that one commit triggers.
	sharedFor = 30 * time.Second
)

// shared keeps the large files that were parsed last, until nothing has asked for one for a while.
var (
	shared      = lru.New[identity, *parsed](MaxHeldTokens)
	clearShared = time.AfterFunc(sharedFor, shared.Clear)
)

// findShared returns a cached file, or nil. On a miss it evicts enough for the file that the caller is about to parse.
func findShared(id identity, estimate int) *parsed {
	if estimate < sharedFrom {
		return nil
	}
	clearShared.Reset(sharedFor)
	found, _ := shared.Get(id)
	if found == nil {
		shared.Add(id, nil, int64(estimate))
	}
	return found
}

func share(id identity, file *parsed, estimate int) {
	if estimate >= sharedFrom {
		// The minimum cost bounds the number of files that have few tokens, or that failed to parse.
		shared.Add(id, file, int64(max(file.tokens, sharedFrom)))
		clearShared.Reset(sharedFor)
	}
}
