package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/internal/protocol"
)

// prepare gets everything ready for init.
func (j *job) prepare() (err error) {
	defer j.journal.step("source")()
	if err := j.gateway.get(j.work, protocol.AssignmentRoute, into(&j.assignment)); err != nil {
		return err
	}
	j.outageGuard.assigned(j.assignment.Task, j.config.PlanPatience)
	j.registerSecrets()
	j.watchDeadline()
	j.background.Go(j.heartbeat)

	if j.checkout, err = newCheckout(j.config.WorkDir, j.assignment.Module); err != nil {
		return err
	}
	j.background.Go(func() {
		<-j.services.Done()
		j.checkout.close()
	})
	if j.env, err = j.engineEnv(); err != nil {
		return err
	}
	if err := j.writeVariables(); err != nil {
		return err
	}

	group, ctx := errgroup.WithContext(j.work)
	group.Go(func() error { return j.sessions.start(ctx) })
	group.Go(func() (err error) {
		if err := j.fetchSource(ctx); err != nil {
			return err
		}
		if j.engine, err = j.openEngine(ctx); err != nil {
			return err
		}
		j.result.EngineVersion = j.engine.Version
		j.engine.IsDead = j.isDead
		if err := j.engine.GiveVariables(j.varFiles); err != nil {
			return err
		}
		j.fastPath, err = j.newFastPath()
		return err
	})
	return group.Wait()
}

func (j *job) registerSecrets() {
	j.journal.sensitiveOutputs = j.assignment.SensitiveOutputs
	for _, secret := range j.assignment.Module.Secrets {
		j.journal.addSecrets(string(secret))
	}
	for _, host := range j.assignment.Hosts {
		j.journal.addSecrets(host.Password, host.BearerToken, host.RegistryToken, host.SSHKey)
	}
}

func (j *job) fetchSource(ctx context.Context) error {
	if err := j.gateway.get(ctx, protocol.SourceRoute, j.checkout.unpackSource); err != nil {
		return err
	}
	if err := j.checkout.render(); err != nil {
		return err
	}
	if !j.assignment.Pinned && j.assignment.Task == runjob.TaskPlan {
		return nil
	}
	return j.gateway.get(ctx, artifactRoute(protocol.Dependencies), j.checkout.restore)
}

func (j *job) writeVariables() error {
	module := j.assignment.Module
	for _, file := range module.VarFiles {
		j.varFiles = append(j.varFiles, filepath.Join(j.checkout.repositoryDir(), file))
	}
	if len(module.Variables) == 0 {
		return nil
	}
	values, err := json.Marshal(module.Variables)
	if err != nil {
		return fmt.Errorf("encoding the variables: %w", err)
	}
	file := j.checkout.private("variables.tfvars.json")
	j.varFiles = append(j.varFiles, file)
	return os.WriteFile(file, values, 0o600)
}
