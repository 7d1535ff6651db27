package fastpath

import (
	"context"
	"net"
	"os"
	"slices"
	"sync"
	"sync/atomic"
)

// provider is one package: its schema, and its processes that no engine has configured.
type provider struct {
	proxy    *Proxy
	lifetime context.Context
	// usual is how the engine is expected to start it.
	usual  Launch
	schema *schema

	mu   sync.Mutex
	idle []*process
	// phase counts the calls of endIdle. A process serves only the phase that it was started in.
	phase atomic.Int64
}

// loadSchema reads the shared file, or else asks the process that will serve the first command.
func (p *provider) loadSchema(file string) (shared bool, err error) {
	first := p.start(p.usual, false)
	content, _ := os.ReadFile(file) // An absent file does not decode.
	p.schema, err = decodeSchema(content)
	shared = err == nil && !p.schema.mayDependOnEnvironment() && p.schema.callIsOptional()
	if shared {
		p.release(first)
		return true, nil
	}
	p.schema, err = first.describe(p.lifetime)
	if err != nil {
		first.kill()
		return false, err
	}
	p.release(first)
	return false, nil
}

// start returns at once. With describe, the process is ready only once it has been asked for its schema.
func (p *provider) start(launch Launch, describe bool) *process {
	started := newProcess(p.lifetime, launch)
	started.phase = p.phase.Load()
	p.proxy.serving.Go(func() { started.run(describe) })
	return started
}

func (p *provider) startAhead() { p.release(p.start(p.usual, !p.schema.callIsOptional())) }

// take finds an idle process that was started in the same way, or else starts one.
func (p *provider) take(launch Launch) *process {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.IndexFunc(p.idle, func(idle *process) bool { return idle.alive() && idle.launch.equal(launch) })
	if i < 0 {
		return p.start(launch, !p.schema.callIsOptional())
	}
	taken := p.idle[i]
	p.idle = slices.Delete(p.idle, i, i+1)
	return taken
}

func (p *provider) release(unconfigured *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if unconfigured.phase != p.phase.Load() {
		unconfigured.kill()
		return
	}
	p.idle = append(p.idle, unconfigured)
}

func (p *provider) endIdle() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, idle := range p.idle {
		idle.kill()
	}
	p.idle = nil
	p.phase.Add(1)
}

func (p *provider) acceptShims(listener net.Listener) {
	for {
		shim, err := listener.Accept()
		if err != nil {
			return
		}
		p.proxy.serving.Go(func() { p.serveShim(shim) })
	}
}
