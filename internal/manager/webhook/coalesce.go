package webhook

import "sync"

// coalescer runs work in the background: for each key one call at a time, and one more if it was asked for meanwhile.
type coalescer struct {
	mutex   sync.Mutex
	pending map[string]bool // has a key while its work runs
}

// schedule returns false, and drops the work, if too many other keys are running.
func (c *coalescer) schedule(key string, work func()) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	_, running := c.pending[key]
	if !running && len(c.pending) == maxBackground {
		return false
	}
	if c.pending == nil {
		c.pending = map[string]bool{}
	}
	c.pending[key] = running
	if !running {
		go func() {
			for again := true; again; again = c.takePending(key) {
				work()
			}
		}()
	}
	return true
}

func (c *coalescer) takePending(key string) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if !c.pending[key] {
		delete(c.pending, key)
		return false
	}
	c.pending[key] = false
	return true
}
