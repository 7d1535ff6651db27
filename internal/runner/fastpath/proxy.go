// Package fastpath stands between an engine and its providers, so that neither loads the schemas of unused types.
//
// The engine starts a shim in place of each provider. The shim calls the Proxy in the runner, which answers the schema calls
// itself and passes all others, unread, to a real provider that it has started ahead of need.
package fastpath

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
)

// Proxy serves one Job's providers.
type Proxy struct {
	// Dir is an existing folder for shims and sockets.
	Dir string
	// Runner is the program that has ShimCommand.
	Runner string
	// EngineDir and EngineEnv are what the engine will start providers with. A process that was started ahead serves no other.
	EngineDir string
	EngineEnv []string

	names   atomic.Int64
	inUse   atomic.Pointer[func() Types]
	serving sync.WaitGroup

	mu        sync.Mutex
	providers []*provider
}

// Add starts to serve the provider in a package's folder, until ctx ends. schemaFile is from Describe, or empty.
// It returns the folder that the engine must find in the package's place, and whether the file was used.
// After an error the engine has to use the package itself.
func (p *Proxy) Add(ctx context.Context, address, packageDir, schemaFile string) (shimDir string, shared bool, err error) {
	program, err := Executable(packageDir, address)
	if err != nil {
		return "", false, err
	}
	engineDir, err := filepath.EvalSymlinks(p.EngineDir)
	if err != nil {
		return "", false, err
	}
	served := &provider{proxy: p, lifetime: ctx, usual: Launch{Program: program, Dir: engineDir, Env: p.EngineEnv}}
	shared, err = served.loadSchema(schemaFile)
	if err != nil {
		return "", false, err
	}
	p.mu.Lock()
	p.providers = append(p.providers, served)
	p.mu.Unlock()

	shimDir = p.newPath()
	socket := shimDir + ".sock"
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return "", false, err
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	p.serving.Go(func() { served.acceptShims(listener) })
	// The shim has the program's name, which the engine quotes when a provider crashes.
	shim := filepath.Join(shimDir, filepath.Base(program))
	script := fmt.Appendf(nil, "#!%s %s\n%s", p.Runner, ShimCommand, socket)
	return shimDir, shared, errors.Join(os.Mkdir(shimDir, 0o700), writeProgram(shim, script))
}

// Trim makes later commands see only the types that inUse returns, or all if that is nil.
// The engine's first schema call waits for inUse.
func (p *Proxy) Trim(inUse func() Types) { p.inUse.Store(&inUse) }

// Trims reports whether a command may see less than the whole schemas.
func (p *Proxy) Trims() bool {
	inUse := p.inUse.Load()
	return inUse != nil && *inUse != nil
}

func (p *Proxy) types() Types {
	if p.Trims() {
		return (*p.inUse.Load())()
	}
	return nil
}

// StartAhead starts a process of each provider, for the next command.
func (p *Proxy) StartAhead() { p.each((*provider).startAhead) }

// EndIdle ends the processes that wait to be used again, so that none that a plan has used can serve its apply.
func (p *Proxy) EndIdle() { p.each((*provider).endIdle) }

// Wait returns once every process has ended, which follows the end of Add's context.
func (p *Proxy) Wait() { p.serving.Wait() }

func (p *Proxy) each(do func(*provider)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, served := range p.providers {
		do(served)
	}
}

// newPath is short, as a socket's must be.
func (p *Proxy) newPath() string {
	return filepath.Join(p.Dir, strconv.FormatInt(p.names.Add(1), 10))
}
