//go:build cluster

package bench

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	cgroupRoot = "/sys/fs/cgroup"

	usageInterval = 50 * time.Millisecond
	// Walking a pod's volumes costs more than reading its cgroup, so it is done at every fifth reading.
	readingsPerWalk = 5
)

// usage is what one pod took. Its memory is what the kernel cannot drop, so not the page cache.
type usage struct {
	cpu          time.Duration
	memory, disk int64
}

// watchPods follows the pods that start from now on. stop returns the mean of their CPU time, and the highest memory and disk use.
// It samples, because a pod's cgroup and volumes go with the pod. A read that fails for that reason counts as zero.
func watchPods() (stop func() usage) {
	earlier := podCgroups()
	pods := map[string]usage{}
	read := func(walk bool) {
		for _, cgroup := range podCgroups() {
			if slices.Contains(earlier, cgroup) {
				continue
			}
			peak, now := pods[cgroup], readCgroup(cgroup)
			if walk {
				now.disk = volumeBytes(strings.TrimPrefix(filepath.Base(cgroup), "pod"))
			}
			pods[cgroup] = usage{max(peak.cpu, now.cpu), max(peak.memory, now.memory), max(peak.disk, now.disk)}
		}
	}
	done := make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		ticks := time.Tick(usageInterval)
		for reading := 0; ; reading++ {
			select {
			case <-ticks:
				read(reading%readingsPerWalk == 0)
			case <-done:
				read(true)
				return
			}
		}
	})
	return sync.OnceValue(func() (run usage) {
		close(done)
		watcher.Wait()
		for _, pod := range pods {
			run = usage{run.cpu + pod.cpu/time.Duration(len(pods)), max(run.memory, pod.memory), max(run.disk, pod.disk)}
		}
		return run
	})
}

// memoryRoot is the hierarchy of the memory controller, which in version 2 of cgroups is the only one.
var memoryRoot = sync.OnceValue(func() string {
	if _, err := os.Stat(filepath.Join(cgroupRoot, "cgroup.controllers")); err == nil {
		return cgroupRoot
	}
	return filepath.Join(cgroupRoot, "memory")
})

func podCgroups() (cgroups []string) {
	for _, class := range []string{"kubepods", "kubepods/burstable", "kubepods/besteffort"} {
		found, _ := fs.Glob(os.DirFS(memoryRoot()), class+"/pod*")
		cgroups = append(cgroups, found...)
	}
	return cgroups
}

func readCgroup(cgroup string) usage {
	memory := filepath.Join(memoryRoot(), cgroup, "memory.stat")
	if memoryRoot() == cgroupRoot {
		cpu := counter(filepath.Join(cgroupRoot, cgroup, "cpu.stat"), "usage_usec ")
		return usage{cpu: time.Duration(cpu) * time.Microsecond, memory: counter(memory, "anon ")}
	}
	cpu := counter(filepath.Join(cgroupRoot, "cpuacct", cgroup, "cpuacct.usage"), "")
	return usage{cpu: time.Duration(cpu), memory: counter(memory, "total_rss ")}
}

// counter is the number on the file's first line that has the prefix.
func counter(file, prefix string) int64 {
	content, _ := os.ReadFile(file)
	for line := range strings.Lines(string(content)) {
		if text, found := strings.CutPrefix(line, prefix); found {
			number, _ := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
			return number
		}
	}
	return 0
}

// volumeBytes is the disk space in a pod's emptyDir volumes. The kubelet's folder is beside the cluster's kubeconfig.
func volumeBytes(podUID string) (total int64) {
	const blockBytes = 512
	volumes := filepath.Join(filepath.Dir(os.Getenv("KUBECONFIG")), "kubelet/pods", podUID, "volumes/kubernetes.io~empty-dir")
	_ = filepath.Walk(volumes, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			total += info.Sys().(*syscall.Stat_t).Blocks * blockBytes
		}
		return nil
	})
	return total
}
