package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/module/placeholder"
	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/text/spelling"
)

// variableValue is a variable's value from the source with the highest precedence so far. At most one of json, text and mismatch
// is set. With none, the engine reads the value from a variable file itself.
type variableValue struct {
	origin string
	json   []byte
	text   *Value
	// mismatch says how a literal in a variable file fails to fit. The value itself would be too much to hold.
	mismatch string
}

type declarations = map[string]*tfconfig.Variable

// addVariables lets each source overwrite the ones before it, and then checks the values that won.
func (r *rendering) addVariables(declared declarations) error {
	values := map[string]variableValue{}
	for name, value := range r.Environment.Spec.Variables {
		values[name] = variableValue{origin: "environment " + r.Environment.Name, json: orNull(value.Raw)}
	}
	if err := r.readVarFiles(declared, values); err != nil {
		return err
	}
	for _, value := range r.valuesFrom() {
		if declared[value.Name] == nil && !value.Optional {
			return r.unknownVariable(value.Name, "spec.variablesFrom", declared)
		}
		values[value.Name] = variableValue{origin: value.Origin, text: &value}
		if r.Offline {
			values[value.Name] = variableValue{}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Workspace.Spec.Variables)) {
		if declared[name] == nil {
			return r.unknownVariable(name, "spec.variables", declared)
		}
		values[name] = variableValue{origin: "spec.variables", json: orNull(r.Workspace.Spec.Variables[name].Raw)}
	}
	return r.passVariables(declared, values)
}

// orNull restores a null, which Kubernetes decodes as no bytes.
func orNull(raw []byte) []byte {
	if len(raw) == 0 {
		return []byte("null")
	}
	return raw
}

// valuesFrom gives variablesFrom. Offline, that is only the names which the spec shows.
func (r *rendering) valuesFrom() []Value {
	if !r.Offline {
		return r.Values
	}
	var values []Value
	for _, source := range r.Workspace.Spec.VariablesFrom {
		values = append(values, Value{Name: source.Name, Optional: source.Name == ""})
	}
	return values
}

// mayHaveUnseenValues reports whether the cluster could supply variables whose names the spec does not show.
func (r *rendering) mayHaveUnseenValues() bool {
	spec := r.Workspace.Spec
	return r.Offline && (slices.ContainsFunc(spec.VariablesFrom, func(s v1alpha1.VariableSource) bool { return s.Name == "" }) ||
		slices.ContainsFunc(spec.Files, func(f v1alpha1.FileSource) bool { return strings.Contains(f.Path, ".tfvars") }))
}

func (r *rendering) passVariables(declared declarations, values map[string]variableValue) error {
	var missing []string
	size := 0
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		value, set := values[name]
		if !set && !declared[name].HasDefault && !r.mayHaveUnseenValues() {
			missing = append(missing, fmt.Sprintf("%q (%s)", name, tfconfig.Place(declared[name].At)))
		}
		encoded, err := r.encode(name, declared[name], value)
		if err != nil {
			return err
		}
		if encoded == nil {
			continue
		}
		size += len(encoded)
		if size > MaxVariablesBytes {
			return problem.New(problem.TooLarge, "with %q, the variables pass %d MiB; put large values into spec.files", name, MaxVariablesBytes>>20)
		}
		if r.result.Module.Variables == nil {
			r.result.Module.Variables = map[string]json.RawMessage{}
		}
		r.result.Module.Variables[name] = encoded
	}
	if len(missing) > 0 {
		return problem.New(problem.InvalidVariable, "no value is given for the variable %.1500s; "+
			"set it in spec.variables, variablesFrom or varFiles",
			strings.Join(missing, ", nor for "))
	}
	return nil
}

// encode checks a value, and gives the JSON to pass on, if any.
func (r *rendering) encode(name string, variable *tfconfig.Variable, value variableValue) (json.RawMessage, error) {
	var (
		typed   cty.Value
		encoded json.RawMessage
		err     error
	)
	switch {
	case value.mismatch != "":
		err = problem.New(problem.InvalidVariable, "%.600s", value.mismatch)
	case value.text != nil && value.text.JSON:
		typed, encoded, err = r.fromJSON(value.text.Text)
	case value.text != nil:
		typed, encoded, err = r.fromText(value.text.Text, variable.Type)
	case value.json != nil:
		typed, encoded, err = r.fromJSON(value.json)
	default:
		return nil, nil
	}
	if err == nil {
		if mismatch := variable.Mismatch(typed); mismatch != "" {
			err = problem.New(problem.InvalidVariable, "%.600s", mismatch)
		}
	}
	if err != nil {
		return nil, problem.New(problem.From(err).Reason, "the value from %s does not fit the variable %q (%s): %v; correct the value",
			value.origin, name, tfconfig.Place(variable.At), err)
	}
	if value.text != nil && value.text.Secret {
		if !value.text.JSON {
			r.addSecret(value.text.Text)
		}
		r.addSecretStrings(typed)
		if !typed.IsNull() && typed.Type() == cty.Number {
			r.addSecret(encoded)
		}
	}
	return encoded, nil
}

func (r *rendering) unknownVariable(name, origin string, declared declarations) error {
	advice := "remove it, or declare it"
	if near := spelling.Suggest(name, slices.Sorted(maps.Keys(declared))); near != "" {
		advice = fmt.Sprintf("did you mean %q?", near)
	} else if r.templated {
		advice = "declare it in a template and pass it to the module there, or remove it"
	}
	return problem.New(problem.InvalidVariable, "%s sets %.300q, but %s declares no such variable; %s", origin, name, r.dir(), advice)
}

func (r *rendering) readVarFiles(declared declarations, values map[string]variableValue) error {
	names, err := r.names(r.dir())
	if err != nil {
		return err
	}
	var files []string
	for _, name := range tfconfig.AutoVarFiles(names) {
		files = append(files, path.Join(r.dir(), name))
	}
	for i, pattern := range r.Workspace.Spec.VarFiles {
		file, err := r.findVarFile(fmt.Sprintf("spec.varFiles[%d]", i), pattern)
		if err != nil {
			return err
		}
		if file != "" {
			r.result.Module.VarFiles = append(r.result.Module.VarFiles, file)
		}
	}
	for _, file := range append(files, r.result.Module.VarFiles...) {
		if err := r.readVarFile(file, declared, values); err != nil {
			return err
		}
	}
	return nil
}

// findVarFile gives no name for a file that only the cluster has.
func (r *rendering) findVarFile(place, pattern string) (string, error) {
	name, err := placeholder.ExpandText(place, strings.TrimSpace(pattern), r.placeholders)
	if err != nil {
		return "", err
	}
	if path.IsAbs(name) {
		return "", problem.New(problem.InvalidPath, "%s: %s must be relative to source.path", place, name)
	}
	file := path.Join(r.result.Path, name)
	target, found, err := r.find(file)
	if err != nil || found && target.Entry.Kind != tree.Dir {
		return file, err
	}
	providesFile := func(f v1alpha1.FileSource) bool { return path.Join(r.dir(), f.Path) == file }
	if r.Offline && slices.ContainsFunc(r.Workspace.Spec.Files, providesFile) {
		return "", nil
	}
	return "", problem.New(problem.InvalidPath, "%s: %s is not a file in this commit; give a path relative to source.path%s",
		place, file, r.nearPath(target.Path))
}

func (r *rendering) readVarFile(name string, declared declarations, values map[string]variableValue) error {
	content, err := r.read(name)
	if err != nil {
		return err
	}
	file, err := r.Parser.File(cmp.Or(r.templateOf[name], name), content)
	if err != nil {
		return r.explain(name, err)
	}
	attributes, diags := file.Body.JustAttributes()
	if diags.HasErrors() {
		return r.explain(name, tfconfig.Invalid(diags))
	}
	for _, variable := range slices.Sorted(maps.Keys(attributes)) {
		literal, isLiteral := tfconfig.Literal(attributes[variable].Expr)
		if isLiteral && r.fromSecret[name] {
			r.addSecretStrings(literal)
		}
		if declared[variable] == nil {
			continue
		}
		value := variableValue{origin: tfconfig.Place(attributes[variable].Range)}
		if isLiteral {
			value.mismatch = declared[variable].Mismatch(literal)
		}
		values[variable] = value
	}
	return nil
}

func (r *rendering) addSecret(secret []byte) {
	if len(bytes.TrimSpace(secret)) > 0 && !r.secrets[string(secret)] {
		r.secrets[string(secret)] = true
		r.result.Module.Secrets = append(r.result.Module.Secrets, secret)
	}
}

func (r *rendering) addSecretStrings(value cty.Value) {
	switch {
	case value.IsNull():
	case value.Type() == cty.String:
		r.addSecret([]byte(value.AsString()))
	case value.CanIterateElements():
		for _, element := range value.AsValueSlice() {
			r.addSecretStrings(element)
		}
	}
}
