package nodecache

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/runner/fastpath"
)

const (
	// sandboxKey is the only key of sandboxTurns: providers share a user and a folder, so one runs at a time.
	sandboxKey = "sandbox"
	// queueTimeout bounds how long slow providers can hold up a run that needs another.
	queueTimeout = time.Minute
	// retryAfter gives another try to a provider that may only have met a busy node.
	retryAfter = 6 * time.Hour
)

// prepareSchemas readies the sandbox. Without one it removes the schemas made earlier, so that runs make their own.
func (a *Agent) prepareSchemas() error {
	if a.Sandbox != nil {
		return os.Chmod(a.Sandbox.Dir, 0o777|fs.ModeSticky)
	}
	entries, _, err := a.disk.inventory()
	for _, old := range entries {
		err = errors.Join(err, os.RemoveAll(filepath.Join(old.entry, schemaName)), os.RemoveAll(filepath.Join(old.entry, attemptName)))
	}
	return err
}

func (a *Agent) wantsSchema(entry string) bool {
	if a.Sandbox == nil {
		return false
	}
	if _, err := os.Stat(filepath.Join(entry, schemaName)); err == nil {
		return false
	}
	attempt, err := os.Stat(filepath.Join(entry, attemptName))
	return err != nil || time.Since(attempt.ModTime()) > retryAfter
}

// ensureSchema only logs a failure: the package is of use without its schema.
func (a *Agent) ensureSchema(ctx context.Context, req packageRequest, asked time.Time) {
	ctx, cancel := context.WithDeadline(ctx, asked.Add(queueTimeout))
	defer cancel()
	done, err := a.sandboxTurns.Take(ctx, sandboxKey, 1)
	if err != nil {
		slog.Warn("no schema yet: the request ended before its turn", "package", req.Package.Path(), "run", req.Run)
		return
	}
	defer done()
	began := time.Now()
	err = a.describe(req.Package)
	if errors.Is(err, errNotSwept) {
		a.stop(err)
	}
	if err != nil {
		slog.Warn("no schema: runs make their own", "package", req.Package.Path(), "run", req.Run, "cause", err)
		return
	}
	slog.Info("described", "package", req.Package.Path(), "run", req.Run, "took", time.Since(began))
}

// describe outlives its request, or a run could start a provider again and again by hanging up.
func (a *Agent) describe(p protocol.ProviderPackage) error {
	if err := a.life.Err(); err != nil {
		return err
	}
	entry := entryOf(a.Dir, p)
	unpin, pinned := pin(entry)
	if !pinned {
		return errors.New("the package has been evicted")
	}
	defer unpin()
	// The attempt is recorded first, so that it counts even if the provider takes the container down.
	attempt := filepath.Join(entry, attemptName)
	if err := os.WriteFile(attempt, nil, 0o644); err != nil {
		return err
	}
	err := a.writeSchema(p)
	if err == nil || (a.life.Err() != nil && !errors.Is(err, errNotSwept)) {
		return errors.Join(err, os.Remove(attempt))
	}
	return err
}

func (a *Agent) writeSchema(p protocol.ProviderPackage) error {
	entry := entryOf(a.Dir, p)
	program, err := fastpath.Executable(filepath.Join(entry, filesDir), p.Address)
	if err != nil {
		return err
	}
	staged, err := os.CreateTemp(filepath.Join(a.Dir, scratchDir), schemaName)
	if err != nil {
		return err
	}
	defer os.Remove(staged.Name())
	defer staged.Close()
	if err := a.Sandbox.describe(a.life, program, staged); err != nil {
		return err
	}
	return a.disk.addSchema(entry, staged)
}
