package runner

import (
	"errors"
	"os"

	"github.com/loam-operator/loam/internal/protocol/archive"
	"github.com/loam-operator/loam/internal/runner/engine"
)

// Install copies the runner and both engines into dir, for a pod whose image has none of them.
func Install(dir string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	sources := map[string]string{"loam-runner": self}
	for name, program := range engine.Programs {
		if sources[program], err = engine.Find(name); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, source := range sources {
		file, err := os.Open(source)
		if err != nil {
			return err
		}
		if err := errors.Join(archive.WriteFile(root, name, 0o755, file), file.Close()); err != nil {
			return err
		}
	}
	return nil
}
