package engine

import (
	"context"
	"encoding/json"
	"errors"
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
	return e.run(ctx, e.tf, "plan", func() error {
		_, err := e.tf.Plan(ctx, args...)
		return err
	})
}

// instanceKey is the end of an instance's address.
type instanceKey string

func (k *instanceKey) UnmarshalJSON(data []byte) error {
	var name string
	if json.Unmarshal(data, &name) == nil {
		*k = instanceKey(address.Key(name))
	} else {
		*k = instanceKey("[" + string(data) + "]")
	}
	return nil
}

// Addresses lists the instances of resources and data sources, in the state's order.
func (s *State) Addresses() ([]string, error) {
	var stored struct {
		Resources []struct {
			Module, Mode, Type, Name string
			Instances                []struct {
				Key instanceKey `json:"index_key"`
			}
		}
	}
	if !s.Empty && json.Unmarshal(s.Document, &stored) != nil {
		return nil, errors.New("the state's resources cannot be read")
	}
	var all []string
	for _, resource := range stored.Resources {
		name := resource.Type + "." + resource.Name
		if resource.Mode == "data" {
			name = "data." + name
		}
		if resource.Module != "" {
			name = resource.Module + "." + name
		}
		for _, instance := range resource.Instances {
			all = append(all, name+string(instance.Key))
		}
	}
	return slices.Compact(all), nil // A deposed object has its successor's address.
}
