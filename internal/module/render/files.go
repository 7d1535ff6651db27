package render

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/problem"
)

// addFiles adds spec.files. They can be configuration or variables, so they are in place before either is read.
func (r *rendering) addFiles() error {
	for _, file := range r.Files {
		name := path.Clean(file.Path)
		reserved := strings.Contains(name, GeneratedMark) || strings.HasPrefix(name, ".terraform/")
		if !fs.ValidPath(name) || name == "." || reserved {
			return problem.New(problem.InvalidPath, "spec.files: %q must be a file inside the working folder, "+
				"not in .terraform and without %s in its name",
				file.Path, GeneratedMark)
		}
		if err := r.checkIsData(name); err != nil {
			return err
		}
		written, err := r.write(name, file.Content, file.Executable)
		if err != nil {
			return err
		}
		r.injected[written] = true
		delete(r.templateOf, written)
		r.fromSecret[written] = slices.ContainsFunc(r.Workspace.Spec.Files, func(source v1alpha1.FileSource) bool {
			return path.Clean(source.Path) == name && source.SecretKeyRef != nil
		})
		if r.fromSecret[written] {
			r.addSecret(file.Content)
		}
	}
	return nil
}

// checkIsData keeps spec.files from bringing in code that the environment's allow rules have not seen.
func (r *rendering) checkIsData(name string) error {
	if base := path.Base(name); len(tfconfig.ConfigFiles([]string{base}, true)) > 0 || base == ".terraform.lock.hcl" {
		return problem.New(problem.InvalidPath, "spec.files: %q is code, and code comes only from git; "+
			"commit it, and pass its values as variables", name)
	}
	_, exists, err := r.find(path.Join(r.dir(), name))
	if err == nil && exists && len(r.Environment.Spec.Allow.Refs) > 0 {
		return problem.New(problem.NotAllowed, "spec.files: %q would replace a reviewed file, which environment %q does not allow; "+
			"choose another path", name, r.Environment.Name)
	}
	return err
}
