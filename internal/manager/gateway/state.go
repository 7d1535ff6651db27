package gateway

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/storage/state"
)

// readState waits until this replica has finished any write of the state that an earlier pod began.
func (g *Gateway) readState(ctx context.Context, c *call) error {
	location := c.run.Status.Inputs.State.Location
	done, err := g.atState.Take(ctx, location, 1)
	if err != nil {
		return err
	}
	data, err := g.State.Read(ctx, location)
	done()
	return c.sendResult(data, err)
}

// writeState stores a state that has arrived whole even if its pod is killed while it waits for memory.
// It needs no lock in the store: one workspace claims a location, and one of its runs applies at a time.
func (g *Gateway) writeState(ctx context.Context, c *call) error {
	if !writesState(c.run) {
		return forbidden("the state cannot be written before the gate opens")
	}
	received, err := c.receive("state", protocol.MaxArtifactBytes)
	if err != nil {
		return err
	}
	defer received.close()
	location := c.run.Status.Inputs.State.Location
	arrived := time.Now()
	lasting := context.WithoutCancel(ctx)
	done, err := g.atState.Take(lasting, location, 1)
	if err != nil {
		return err
	}
	defer done()
	data, err := received.load(lasting)
	if err != nil {
		return err
	}
	if ctx.Err() != nil {
		// A pod that only lost its connection may have gone on through another replica.
		versions, err := g.State.Versions(lasting, location)
		if err != nil || slices.ContainsFunc(versions, func(version state.Version) bool { return version.Time.After(arrived) }) {
			return err
		}
	}
	return g.State.Write(lasting, location, data)
}

// rescue stores a state that its own backend refused. Like writeState, it goes on if the pod is killed.
func (g *Gateway) rescue(ctx context.Context, c *call) error {
	received, err := c.receive("state", protocol.MaxArtifactBytes)
	if err != nil {
		return err
	}
	defer received.close()
	ctx = context.WithoutCancel(ctx)
	data, err := received.load(ctx)
	if err != nil {
		return err
	}
	return g.State.Rescue(ctx, cmp.Or(c.run.Status.Inputs.MoveTo, c.run.Status.Inputs.State.Location), data)
}
