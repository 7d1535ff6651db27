package inputs

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/module/render"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

const (
	maxValuesBytes = 8 << 20
	// Linux refuses to start a program with a longer environment variable.
	maxEnvVarBytes = 120 << 10
)

// values is what a workspace takes from Secrets and ConfigMaps.
type values struct {
	variables []render.Value
	files     []protocol.File
	env       map[string]string
	// secrets come from files and env. Rendering adds those of the variables that are used.
	secrets [][]byte
}

func (r *Resolver) values(ctx context.Context, ws *v1alpha1.TerraformWorkspace) (values, error) {
	v := values{env: map[string]string{}}
	size := 0
	count := func(value []byte) error {
		size += len(value)
		if size > maxValuesBytes {
			return problem.New(problem.TooLarge, "variablesFrom, envFrom and files hold over %d MiB together; name single keys, not whole objects",
				maxValuesBytes>>20)
		}
		return memory.Use(ctx, len(value))
	}
	each := func(ref Reference, field string, use func(key string, value []byte) error) error {
		data, err := r.read(ctx, ws.Namespace, ref, field)
		if err != nil {
			return err
		}
		for _, key := range slices.Sorted(maps.Keys(data)) {
			if err := count(data[key]); err != nil {
				return err
			}
			if err := use(key, data[key]); err != nil {
				return err
			}
		}
		return nil
	}

	for _, from := range ws.Spec.VariablesFrom {
		if from.WorkspaceOutput != nil {
			value, err := r.output(ctx, ws, from.Name, from.WorkspaceOutput)
			if err != nil {
				return v, err
			}
			if value != nil {
				if err := count(value.Text); err != nil {
					return v, err
				}
				v.variables = append(v.variables, *value)
			}
			continue
		}
		ref := variableReference(from)
		if err := each(ref, "variablesFrom", func(key string, value []byte) error {
			v.variables = append(v.variables, render.Value{
				Name: cmp.Or(from.Name, key), Text: value, Secret: ref.Kind == Secret, Optional: from.Name == "", Origin: ref.describe(key),
			})
			return nil
		}); err != nil {
			return v, err
		}
	}
	for _, from := range ws.Spec.EnvFrom {
		ref := whole(from.SecretRef, from.ConfigMapRef)
		if err := each(ref, "envFrom", func(key string, value []byte) error {
			v.env[key] = string(value)
			v.hide(ref, value)
			return checkEnvVar(ref, key, value)
		}); err != nil {
			return v, err
		}
	}
	for _, file := range ws.Spec.Files {
		ref := keyed(file.SecretKeyRef, file.ConfigMapKeyRef)
		if err := each(ref, "files", func(_ string, value []byte) error {
			v.files = append(v.files, protocol.File{Path: file.Path, Content: value})
			v.hide(ref, value)
			return nil
		}); err != nil {
			return v, err
		}
	}
	return v, nil
}

func (v *values) hide(ref Reference, value []byte) {
	if ref.Kind == Secret {
		v.secrets = append(v.secrets, value)
	}
}

func checkEnvVar(ref Reference, name string, value []byte) error {
	var fault string
	switch {
	case strings.HasPrefix(name, "TF_VAR_"):
		fault = "sets a variable; pass it through variablesFrom"
	case protocol.ReservedEnv(name):
		fault = "would change how the engine runs, or as whom; remove it"
	case len(value) > maxEnvVarBytes || !utf8.Valid(value) || bytes.IndexByte(value, 0) >= 0:
		fault = "is binary or over 120 KiB; pass it through files"
	default:
		return nil
	}
	return problem.New(problem.InvalidEnvVar, "envFrom: %s %s", ref.describe(name), fault)
}
