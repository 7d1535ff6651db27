package engine

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/loam-operator/loam/internal/problem"
)

// Programs maps each engine's name to its executable's.
var Programs = map[string]string{"terraform": "terraform", "opentofu": "tofu"}

var supportedVersion = regexp.MustCompile(`^(1\.([5-9]|[1-9]\d+)|([2-9]|[1-9]\d+)\.\d+)\.\d+(-[0-9A-Za-z.]+)?$`)

// CheckVersion refuses what is not an exact version from 1.5 on.
func CheckVersion(name, version string) error {
	if !supportedVersion.MatchString(version) {
		return problem.New(problem.EngineUnavailable,
			"Loam cannot run %s %s; set engine.version to an exact version, 1.5.0 or later", name, version)
	}
	return nil
}

// Find looks for an engine's executable on PATH, and then beside this program.
func Find(name string) (string, error) {
	program, known := Programs[name]
	if !known {
		return "", problem.New(problem.EngineUnavailable, "there is no engine %q; set engine.name to terraform or opentofu", name)
	}
	if found, err := exec.LookPath(program); err == nil {
		return found, nil
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	found, err := exec.LookPath(filepath.Join(filepath.Dir(self), program))
	if err != nil {
		return "", problem.New(problem.EngineUnavailable,
			"the runner's image has no %s on its PATH; choose the other engine, or set the environment's runner.image to an image that has it",
			program)
	}
	return found, nil
}
