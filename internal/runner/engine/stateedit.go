package engine

import (
	"context"
	"encoding/json"
	"io"
	"slices"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/loam-operator/loam/internal/module/address"
)

// RemoveFromState forgets what is at an address, under the lock.
func (e *Engine) RemoveFromState(ctx context.Context, at string) error {
	return e.withLockRecovery(ctx, func(wait *tfexec.LockTimeoutOption) error {
		return e.run(ctx, e.tf, "state rm", func() error { return e.tf.StateRm(ctx, at, tfexec.Lock(true), wait) })
	})
}

// MoveInState gives what is at one address another, under the lock.
func (e *Engine) MoveInState(ctx context.Context, from, to string) error {
	return e.withLockRecovery(ctx, func(wait *tfexec.LockTimeoutOption) error {
		return e.run(ctx, e.tf, "state mv", func() error { return e.tf.StateMv(ctx, from, to, tfexec.Lock(true), wait) })
	})
}

// GenerateConfig plans without the lock, and writes to file the resources that are imported and not declared.
// The file can be there even after a failure.
func (e *Engine) GenerateConfig(ctx context.Context, file string, varFiles []string) error {
	args := []tfexec.PlanOption{tfexec.Lock(false), tfexec.GenerateConfigOut(file)}
	for _, varFile := range varFiles {
		args = append(args, tfexec.VarFile(varFile))
	}
	return e.stream(ctx, "plan", func(event) {}, func(events io.Writer) error {
		_, err := e.tf.PlanJSON(ctx, events, args...)
		return err
	})
}

// instanceKey is the end of an instance's address.
func instanceKey(key json.RawMessage) string {
	var name string
	switch {
	case len(key) == 0:
		return ""
	case json.Unmarshal(key, &name) == nil:
		return address.Key(name)
	}
	return "[" + string(key) + "]"
}

// Addresses lists the instances of resources and data sources, in the state's order.
func (s *State) Addresses() []string {
	var all []string
	for _, resource := range s.stored.Resources {
		name := resource.Type + "." + resource.Name
		if resource.Mode == "data" {
			name = "data." + name
		}
		if resource.Module != "" {
			name = resource.Module + "." + name
		}
		for _, instance := range resource.Instances {
			all = append(all, name+instanceKey(instance.Key))
		}
	}
	return slices.Compact(all) // A deposed object has its successor's address.
}
