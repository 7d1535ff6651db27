package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/runner/engine"
	"github.com/loam-operator/loam/internal/runner/nodecache"
)

const parallelProviders = 4

var errDeclined = errors.New("the manager does not mirror the provider")

// linkProviders replaces the stubs with links to verified packages. It leaves their hashes out of the lock file on disk,
// or every command would hash the packages again.
func (i *installer) linkProviders() (declined []string, err error) {
	defer i.journal.step("providers")()
	selected, err := i.checkout.readLock()
	if err != nil {
		return nil, err
	}
	i.lock = selected.WithoutHashes(i.sources.mirrored)
	if err := i.checkout.writeLock(i.lock); err != nil {
		return nil, err
	}
	var mu sync.Mutex
	group, ctx := errgroup.WithContext(i.work)
	group.SetLimit(parallelProviders)
	for address, selection := range selected {
		if !i.sources.mirrored(address) {
			continue
		}
		group.Go(func() error {
			hashes, err := i.link(ctx, protocol.ProviderPackage{Address: address, Version: selection.Version, Platform: platform})
			mu.Lock()
			defer mu.Unlock()
			if errors.Is(err, errDeclined) {
				declined = append(declined, address)
			}
			selection.Hashes = slices.Concat(i.pinned[address].Hashes, []string{hashes.Content, hashes.Zip})
			i.lock[address] = selection
			return err
		})
	}
	err = group.Wait()
	return declined, err
}

func (i *installer) link(ctx context.Context, p protocol.ProviderPackage) (protocol.ProviderHashes, error) {
	origin := "the node's cache"
	var err error
	dir, hashes, found := i.fromNode(ctx, p)
	if found {
		err = i.verify(p, hashes)
	} else {
		origin = "the manager's mirror"
		dir, hashes, err = i.fromManager(ctx, p)
	}
	if err != nil {
		return hashes, err
	}
	i.journal.Log(fmt.Sprintf("Using %s %s from %s (%s).", p.Address, p.Version, origin, hashes.Content))
	work, name := i.checkout.work, path.Join(i.checkout.providersName(), p.Path())
	return hashes, errors.Join(work.RemoveAll(name), work.MkdirAll(path.Dir(name), 0o755), work.Symlink(dir, name))
}

func (i *installer) verify(p protocol.ProviderPackage, hashes protocol.ProviderHashes) error {
	if i.pinned[p.Address].Accepts(hashes.Content, hashes.Zip) {
		return nil
	}
	return i.site(problem.InitFailed).ChecksumProblem(fmt.Sprintf(
		"init failed: the %s package of %s %s doesn't match any of the checksums in %s",
		p.Platform, p.Address, p.Version, engine.LockFileName))
}

// fromNode finds nothing when the node has no cache, or cannot fill it. It only logs a refusal, which fromManager then gets too.
func (i *installer) fromNode(ctx context.Context, p protocol.ProviderPackage) (dir string, hashes protocol.ProviderHashes, found bool) {
	cache := i.config.NodeCache
	if cache == "" {
		return "", hashes, false
	}
	dir, hashes, found = nodecache.Lookup(cache, p)
	if found {
		return dir, hashes, true
	}
	token, err := os.ReadFile(i.config.TokenFile)
	if err == nil {
		err = nodecache.Request(ctx, cache, p, i.config.Run, strings.TrimSpace(string(token)))
	}
	if err != nil {
		i.journal.Log(fmt.Sprintf("Warning: going on without the node's cache for %s: %v", p.Address, err))
	}
	return nodecache.Lookup(cache, p)
}
