package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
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
	for address, selection := range selected {
		if !i.sources.mirrored(address) {
			continue
		}
		group.Go(func() error {
			hashes, err := i.link(ctx, packageOf(selection))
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

// packageOf is the build of a selected provider that this pod can run.
func packageOf(selection engine.Selection) protocol.ProviderPackage {
	return protocol.ProviderPackage{Address: selection.Address, Version: selection.Version, Platform: platform}
}

// unpacked is a verified package that the pod can run.
type unpacked struct {
	dir, origin string
	hashes      protocol.ProviderHashes
	// schemaFile is set if the node's cache has one.
	schemaFile string
}

// fetchPinned begins with the providers whose versions init cannot change, so that they are ready when it ends.
func (i *installer) fetchPinned() {
	for address, selection := range i.pinned {
		if i.sources.mirrored(address) {
			i.fetch(packageOf(selection))
		}
	}
}

// fetch begins to get a package and to start it, unless that has begun.
func (i *installer) fetch(p protocol.ProviderPackage) *future[unpacked] {
	return i.packages.start(i.job, p, func() (files unpacked, err error) {
		select {
		case i.fetching <- struct{}{}:
			defer func() { <-i.fetching }()
		case <-i.services.Done():
			return files, i.services.Err()
		}
		var found bool
		if files, found = i.fromNode(i.services, p); found {
			err = i.verify(p, files.hashes)
		} else {
			files.origin = "the manager's mirror"
			files.dir, files.hashes, err = i.fromManager(i.services, p)
		}
		if err == nil {
			i.fastPath.start(p, files)
		}
		return files, err
	})
}

func (i *installer) link(ctx context.Context, p protocol.ProviderPackage) (protocol.ProviderHashes, error) {
	files, err := i.fetch(p).wait(ctx)
	if err != nil {
		return files.hashes, err
	}
	i.journal.Log(fmt.Sprintf("Using %s %s from %s (%s).", p.Address, p.Version, files.origin, files.hashes.Content))
	return files.hashes, i.checkout.linkProvider(p, files.dir)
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
func (i *installer) fromNode(ctx context.Context, p protocol.ProviderPackage) (files unpacked, found bool) {
	cache := i.config.NodeCache
	if cache == "" {
		return files, false
	}
	lookup := func() {
		files.dir, files.hashes, found = nodecache.Lookup(cache, p)
		files.schemaFile, _ = nodecache.Schema(cache, p)
	}
	files.origin = "the node's cache"
	lookup()
	if found && (files.schemaFile != "" || i.fastPath == nil) {
		return files, true
	}
	token, err := os.ReadFile(i.config.TokenFile)
	if err == nil {
		err = nodecache.Request(ctx, cache, p, i.config.Run, strings.TrimSpace(string(token)))
	}
	if err != nil && ctx.Err() == nil {
		i.journal.Log(fmt.Sprintf("Warning: going on without the node's cache for %s: %v", p.Address, err))
	}
	lookup()
	return files, found
}
