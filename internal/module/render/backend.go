package render

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/problem"
)

const moveState = "`loam render` and then `terraform init -migrate-state` (or tofu) in the working folder move it to an S3 backend"

// addBackend decides where the state is. declared is the code's own backend, or nil.
func (r *rendering) addBackend(declared *tfconfig.Backend) error {
	if err := r.refuseCommittedState(); err != nil {
		return err
	}
	spec := r.Workspace.Spec.State
	if spec.Workspace != "default" {
		r.result.Module.Workspace = spec.Workspace
	}
	if declared == nil && r.Environment.StateBucket() != nil {
		declared = &tfconfig.Backend{Type: S3, Settings: map[string]tfconfig.Setting{}}
	}
	if declared != nil {
		if err := r.addConfig(declared); err != nil {
			return err
		}
	}
	switch {
	case declared != nil && declared.Type == S3:
		return r.addS3Backend(declared)
	case spec.Key != "":
		return problem.New(problem.InvalidBackend, "spec.state.key names an S3 object, but this workspace's state is not in S3; "+
			"remove it, or use an S3 backend")
	case declared == nil:
		return r.addEmbeddedBackend()
	}
	at := place(declared.At)
	switch declared.Type {
	case "local", "inmem":
		return problem.New(problem.InvalidBackend, "%s: the state of backend %q would be lost with the pod; "+
			"remove the block. If there is state already, %s",
			at, declared.Type, moveState)
	case "cloud", "remote":
		return problem.New(problem.InvalidBackend, "%s: with %q, plans and applies would run elsewhere, past Loam's gate; remove the block. "+
			"To keep the state, run `terraform state pull` before that, and `terraform state push` after `loam render`", at, declared.Type)
	}
	location, err := r.otherLocation(declared)
	r.result.Backend = Backend{Type: declared.Type, Location: location}
	if err != nil || len(spec.Config) == 0 {
		return err
	}
	return r.writeBackend(declared)
}

func (r *rendering) addEmbeddedBackend() error {
	switch {
	case r.result.Module.Workspace != "":
		return problem.New(problem.InvalidBackend, "spec.state.workspace names a CLI workspace, and embedded state has none; "+
			"remove it, or use an S3 backend")
	case len(r.Workspace.Spec.State.Config) > 0:
		return problem.New(problem.InvalidBackend, "spec.state.config is for a backend, and this workspace's state is embedded; "+
			"remove it, or declare the backend in the code")
	}
	r.result.Backend = Backend{Type: Embedded, Location: v1alpha1.EmbeddedStateScheme + r.identity()}
	return r.writeBackend(&tfconfig.Backend{Type: "http"})
}

func (r *rendering) identity() string { return r.Workspace.StateOwner().String() }

func (r *rendering) refuseCommittedState() error {
	if r.Offline {
		return nil // On a person's machine, this is the state that init is about to move.
	}
	for _, name := range []string{"terraform.tfstate", "terraform.tfstate.d"} {
		state := path.Join(r.dir(), name)
		target, found, err := r.find(state)
		if err != nil {
			return err
		}
		if found && target.Entry.Kind != tree.Dir {
			content, err := r.files.Read(target.Path)
			if err != nil {
				return err
			}
			found = len(bytes.TrimSpace(content)) > 0 // A migration leaves an empty file.
		}
		if found {
			return problem.New(problem.InvalidBackend, "%s is state in the repository, and changes to it would be lost with the pod. %s; "+
				"then remove it from git",
				state, moveState)
		}
	}
	return nil
}

// writeBackend writes the whole backend as the last override, which takes the place of any other backend block.
func (r *rendering) writeBackend(backend *tfconfig.Backend) error {
	text := fmt.Appendf(nil, "%sterraform {\nbackend %q {\n", generatedHeader, backend.Type)
	for _, name := range slices.Sorted(maps.Keys(backend.Settings)) {
		text = append(text, backend.Settings[name].Source+"\n"...)
	}
	text = append(text, "}\n}\n"...)
	names, err := r.names(r.dir())
	if err != nil {
		return err
	}
	overrides := slices.DeleteFunc(r.configFiles(names), func(name string) bool { return !tfconfig.IsOverride(name) })
	_, err = r.write(LastName(overrides, "_override.tf"), hclwrite.Format(text), false)
	return err
}

// literalSetting gives, as text, a setting that Loam has to know. It is empty when the setting is absent.
func literalSetting(backend *tfconfig.Backend, name string) (string, error) {
	setting, set := backend.Settings[name]
	if !set {
		return "", nil
	}
	if setting.Literal && setting.Value.Type().IsPrimitiveType() {
		if text, err := convert.Convert(setting.Value, cty.String); err == nil {
			return text.AsString(), nil
		}
	}
	return "", problem.New(problem.InvalidBackend, "%s: the backend's %s must be a plain value, "+
		"because Loam has to know where the state is before any code runs; "+
		"write it out, or use a placeholder in a template", place(setting.At), name)
}
