package memory

import (
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"strings"
)

const (
	// heapShare, in percent of the container's limit, leaves the rest to git.
	heapShare = 80
	// garbageBytes is how far the heap may grow between two collections, or a quarter of it if that is more.
	garbageBytes = 64 << 20
)

// ContainerLimit reads the container's memory limit from cgroup v2 or v1. It is 0 when there is none.
func ContainerLimit(root fs.FS) int64 {
	// Version 2 writes "max" for no limit, and version 1 a number near the largest.
	const unlimited = 1 << 60
	for _, name := range []string{"sys/fs/cgroup/memory.max", "sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		content, _ := fs.ReadFile(root, name) // At most one of them is there.
		if limit, err := strconv.ParseInt(strings.TrimSpace(string(content)), 10, 64); err == nil && limit < unlimited {
			return limit
		}
	}
	return 0
}

// TuneCollector tells this process's collector the container's limit unless GOMEMLIMIT gives one, and returns that.
// Unless GOGC is set, it also keeps a large heap from doubling with garbage.
func TuneCollector(root fs.FS) (ceiling int64) {
	if limit := ContainerLimit(root); limit > 0 && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(limit / 100 * heapShare)
	}
	ceiling = debug.SetMemoryLimit(-1)
	if os.Getenv("GOGC") == "" {
		pace(limits{ceiling: ceiling, current: ceiling})
	}
	return ceiling
}

type limits struct{ ceiling, current int64 }

// pace keeps the memory limit a little above what is in use. Unlike GOGC, a limit also makes the runtime release the holes that
// a growing slice leaves. pace runs again after each collection, as the cleanup of an object that nothing refers to.
func pace(l limits) {
	samples := []metrics.Sample{
		{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/free:bytes"}, {Name: "/memory/classes/heap/released:bytes"},
	}
	metrics.Read(samples)
	value := func(i int) int64 { return int64(samples[i].Value.Uint64()) }
	live := value(0)
	overhead := value(1) - value(2) - value(3) - value(4)

	next := l.ceiling
	if live > garbageBytes {
		next = min(next, overhead+live+max(garbageBytes, live/4))
	}
	if next != l.current { // Each change stops the world.
		debug.SetMemoryLimit(next)
	}
	runtime.AddCleanup(new([64]byte), pace, limits{ceiling: l.ceiling, current: next})
}
