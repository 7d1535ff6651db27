package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"github.com/loam-operator/loam/config"
)

// schemas judge an object by the CRDs, as the API server does when it is created.
type schemas struct {
	byKind   map[string]*spec.Schema
	language *cel.Env
	programs map[string]cel.Program
}

func loadSchemas() (*schemas, error) {
	language, err := cel.NewEnv(cel.Variable("self", cel.DynType), cel.OptionalTypes())
	if err != nil {
		return nil, err
	}
	s := &schemas{byKind: map[string]*spec.Schema{}, language: language, programs: map[string]cel.Program{}}
	return s, eachChartFile(config.CRDs, func(content []byte) error {
		var crd struct {
			Spec struct {
				Names    struct{ Kind string }
				Versions []struct {
					Schema struct{ OpenAPIV3Schema *spec.Schema }
				}
			}
		}
		if err := yaml.Unmarshal(content, &crd); err != nil {
			return err
		}
		s.byKind[crd.Spec.Names.Kind] = crd.Spec.Versions[0].Schema.OpenAPIV3Schema
		return nil
	})
}

func eachChartFile(pattern string, read func(content []byte) error) error {
	names, err := fs.Glob(config.Chart, pattern)
	for _, name := range names {
		content, unread := config.Chart.ReadFile(name)
		err = errors.Join(err, unread, read(content))
	}
	return err
}

func (s *schemas) check(d document) []error {
	var object map[string]any
	if err := kjson.UnmarshalCaseSensitivePreserveInts(d.json, &object); err != nil {
		return []error{err}
	}
	delete(object, "status")
	schema := s.byKind[d.kind]
	messages := append(checkNames(d), s.walk("", schema, object)...)
	for _, err := range validate.NewSchemaValidator(schema, nil, "", strfmt.Default).Validate(object).Errors {
		messages = append(messages, strings.Replace(err.Error(), " in body", "", 1))
	}
	var errs []error
	for i, message := range messages {
		messages[i] = strings.TrimLeft(message, ".: ")
	}
	for _, message := range slices.Sorted(slices.Values(messages)) {
		errs = append(errs, errors.New(message))
	}
	return errs
}

func checkNames(d document) []string {
	var messages []string
	name := d.object.GetName()
	namespace := d.object.GetNamespace()
	if (name != "" || d.object.GetGenerateName() == "") && len(validation.IsDNS1123Subdomain(name)) > 0 {
		messages = append(messages, "metadata.name: give a name of small letters, digits, - and ., with a letter or digit at each end")
	}
	if namespace != "" && len(validation.IsDNS1123Label(namespace)) > 0 {
		messages = append(messages, "metadata.namespace: give up to 63 small letters, digits and -, with a letter or digit at each end")
	}
	return messages
}

// walk does what Kubernetes adds to OpenAPI: it drops nulls, and checks CEL rules and the keys of lists.
func (s *schemas) walk(path string, schema *spec.Schema, value any) []string {
	var messages []string
	switch value := value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			switch field := fieldOf(schema, name); {
			case field == nil:
			case value[name] == nil:
				delete(value, name)
			default:
				messages = append(messages, s.walk(path+"."+name, field, value[name])...)
			}
		}
	case []any:
		if schema.Items == nil {
			break
		}
		for i, item := range value {
			messages = append(messages, s.walk(fmt.Sprintf("%s[%d]", path, i), schema.Items.Schema, item)...)
		}
		messages = append(messages, repeatedKeys(path, schema, value)...)
	}
	var rules apiextensionsv1.ValidationRules
	if err := schema.Extensions.GetObject("x-kubernetes-validations", &rules); err != nil {
		return append(messages, err.Error())
	}
	for _, rule := range rules {
		if s.breaks(rule.Rule, value) {
			messages = append(messages, path+": "+rule.Message)
		}
	}
	return messages
}

func fieldOf(schema *spec.Schema, name string) *spec.Schema {
	if field, known := schema.Properties[name]; known {
		return &field
	}
	if schema.AdditionalProperties != nil {
		return schema.AdditionalProperties.Schema
	}
	return nil
}

func repeatedKeys(path string, schema *spec.Schema, items []any) []string {
	names, _ := schema.Extensions.GetStringSlice("x-kubernetes-list-map-keys")
	if len(names) != 1 {
		return nil
	}
	var messages []string
	seen := map[string]bool{}
	for i, item := range items {
		fields, _ := item.(map[string]any)
		key, _ := fields[names[0]].(string)
		if key != "" && seen[key] {
			messages = append(messages, fmt.Sprintf("%s[%d]: the %s %q is used twice; give each its own", path, i, names[0], key))
		}
		seen[key] = true
	}
	return messages
}

// breaks is false for a rule that compares with the stored object, and for a value of the wrong shape, which OpenAPI reports.
func (s *schemas) breaks(rule string, value any) bool {
	program, known := s.programs[rule]
	if !known {
		if ast, issues := s.language.Compile(rule); issues.Err() == nil {
			program, _ = s.language.Program(ast)
		}
		s.programs[rule] = program
	}
	if program == nil {
		return false
	}
	verdict, _, _ := program.Eval(map[string]any{"self": value})
	return verdict == types.False
}
