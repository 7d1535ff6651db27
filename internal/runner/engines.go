package runner

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"runtime"
	"strings"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/protocol/archive"
	"github.com/loam-operator/loam/internal/runner/engine"
)

const platform = runtime.GOOS + "_" + runtime.GOARCH

// openEngine takes the image's engine, unless the workspace names another version.
func (j *job) openEngine(ctx context.Context) (*engine.Engine, error) {
	name, version := j.assignment.Engine.Name, strings.TrimPrefix(j.assignment.Engine.Version, "v")
	open := func(program string, err error) (*engine.Engine, error) {
		if err != nil {
			return nil, err
		}
		return engine.Open(ctx, program, j.checkout.workingDir(), j.env, j.journal)
	}
	own, err := open(engine.Find(name))
	if err == nil && (version == "" || version == own.Version) {
		return own, engine.CheckVersion(name, own.Version)
	}
	if version == "" || engine.Programs[name] == "" {
		return nil, err
	}
	fetched, err := open(j.fetchEngine(ctx, name, version))
	if err == nil && fetched.Version != version {
		return nil, problem.New(problem.EngineUnavailable,
			"the download of %s %s holds version %s; check the manager's engine mirror", name, version, fetched.Version)
	}
	return fetched, err
}

// fetchEngine unpacks an engine in the pod. The manager has checked its signature.
func (j *job) fetchEngine(ctx context.Context, name, version string) (program string, err error) {
	if err := engine.CheckVersion(name, version); err != nil {
		return "", err
	}
	j.journal.Log(fmt.Sprintf("Fetching %s %s from the manager.", name, version))
	zipFile := j.checkout.private("engine.zip")
	defer os.Remove(zipFile)
	found, err := j.gateway.download(ctx, protocol.EngineRoute+path.Join(name, version, platform), zipFile)
	if err != nil {
		return "", err
	}
	if !found {
		return "", problem.New(problem.EngineUnavailable, "neither the runner's image nor the manager's mirror has %s %s; "+
			"change or remove engine.version, or set the environment's runner.image to an image that has it", name, version)
	}
	program = path.Join(privateDir, engine.Programs[name])
	if err := extractProgram(zipFile, j.checkout.work, program); err != nil {
		return "", problem.Retry(problem.EngineUnavailable,
			"the download of %s %s cannot be unpacked: %v; check the manager's engine mirror", name, version, err)
	}
	return j.checkout.absolute(program), nil
}

func extractProgram(zipFile string, root *os.Root, name string) error {
	packed, err := zip.OpenReader(zipFile)
	if err != nil {
		return err
	}
	defer packed.Close()
	program, err := packed.Open(path.Base(name))
	if err != nil {
		return err
	}
	return errors.Join(archive.WriteFile(root, name, 0o755, program), program.Close())
}
