package runner

import (
	"errors"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/loam-operator/loam/internal/runner/engine"
)

// readByEngine matches what would change the configuration under a plan, such as a generated backend.tf.
var readByEngine = regexp.MustCompile(`\.(tf|tofu|tfvars)(\.json)?$|(^|/)\.terraform(/|\.lock\.hcl$)`)

// usesLocalProvider reports whether the module can have local_file resources. If not, its plan need not wait for the state.
func usesLocalProvider(lock engine.LockFile) bool {
	for address := range lock {
		if path.Base(address) == "local" {
			return true
		}
	}
	return false
}

// restoreLocalFiles gives a drift check the files that the last apply wrote to its own pod.
// Without them the engine would write each again, and so would plan to change all that uses its id or reads it.
func (j *job) restoreLocalFiles(state *engine.State) {
	for _, file := range state.LocalFiles() {
		_ = j.checkout.restoreLocalFile(file) // The plan then creates it, which is no drift either.
	}
}

// restoreLocalFile writes only inside the repository, and never replaces a file.
func (c *checkout) restoreLocalFile(file engine.LocalFile) (err error) {
	name := c.inRepository(file.Name)
	if readByEngine.MatchString(name) {
		return nil
	}
	if file.Source != "" {
		if file.Content, err = c.repository.ReadFile(c.inRepository(file.Source)); err != nil {
			return err
		}
	}
	if err := c.repository.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	out, err := c.repository.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o700)
	if err != nil {
		return err
	}
	_, err = out.Write(file.Content)
	return errors.Join(err, out.Close())
}

// inRepository resolves a path as the engine would, relative to the repository. os.Root refuses one that lies outside.
func (c *checkout) inRepository(name string) string {
	if path.IsAbs(name) {
		return strings.TrimPrefix(path.Clean(name), c.repositoryDir()+"/")
	}
	return path.Join(c.module.Dir, name)
}
