package policy

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"sigs.k8s.io/json"

	"github.com/loam-operator/loam/api/v1alpha1"
)

const (
	changeType      = "loam.Change"
	workspaceType   = "loam.Workspace"
	environmentType = "loam.Environment"
)

var (
	attributesType = cel.MapType(cel.StringType, cel.DynType)
	labelsType     = cel.MapType(cel.StringType, cel.StringType)

	fields = map[string]map[string]*cel.Type{
		changeType: {
			"address": cel.StringType, "module": cel.StringType, "type": cel.StringType, "name": cel.StringType, "provider": cel.StringType,
			"previousAddress": cel.StringType, "trigger": cel.StringType,
			"actions": cel.ListType(cel.StringType), "before": attributesType, "after": attributesType, "afterUnknown": attributesType,
		},
		workspaceType: {
			"name": cel.StringType, "namespace": cel.StringType, "labels": labelsType, "url": cel.StringType, "path": cel.StringType,
		},
		environmentType: {"name": cel.StringType, "stage": cel.StringType, "labels": labelsType},
	}
)

// object is a CEL value. Only a resource's provider knows the shape of its attributes.
type object = map[string]any

// schema shows objects to the compiler as types with fixed fields, so that it finds a misspelt one.
type schema struct{ types.Provider }

func withSchema(env *cel.Env) (*cel.Env, error) {
	return cel.CustomTypeProvider(schema{env.CELTypeProvider()})(env)
}

func (s schema) FindStructType(name string) (*types.Type, bool) {
	if fields[name] == nil {
		return s.Provider.FindStructType(name)
	}
	return types.NewTypeTypeWithParam(cel.ObjectType(name)), true
}

func (s schema) FindStructFieldNames(name string) ([]string, bool) {
	if fields[name] == nil {
		return s.Provider.FindStructFieldNames(name)
	}
	return slices.Sorted(maps.Keys(fields[name])), true
}

func (s schema) FindStructFieldType(name, field string) (*types.FieldType, bool) {
	if found := fields[name][field]; found != nil {
		return &types.FieldType{Type: found}, true
	}
	return s.Provider.FindStructFieldType(name, field)
}

type resourceChange struct {
	Address         string `json:"address"`
	PreviousAddress string `json:"previous_address"`
	Module          string `json:"module_address"`
	Mode            string `json:"mode"`
	Type            string `json:"type"`
	Name            string `json:"name"`
	Provider        string `json:"provider_name"`
	Change          struct {
		Actions      []string  `json:"actions"`
		Before       object    `json:"before"`
		After        object    `json:"after"`
		AfterUnknown object    `json:"after_unknown"`
		Importing    *struct{} `json:"importing"`
	} `json:"change"`
}

type actionInvocation struct {
	Address  string `json:"address"`
	Type     string `json:"type"`
	Name     string `json:"name"`
	Provider string `json:"provider_name"`
	Values   object `json:"config_values"`
	Unknown  object `json:"config_unknown"`
	Trigger  struct {
		Resource string `json:"triggering_resource_address"`
	} `json:"lifecycle_action_trigger"`
}

// module is what comes before the action's own address: the engine does not report it apart.
func (a *actionInvocation) module() string {
	before, _, _ := strings.CutLast(a.Address, "action."+a.Type+"."+a.Name)
	return strings.TrimSuffix(before, ".")
}

// errUnreadable stands in for the decoder's errors, which quote the plan.
var errUnreadable = errors.New("the plan cannot be read as JSON of format 1; plan again")

func variables(planJSON []byte, ws *v1alpha1.TerraformWorkspace, env *v1alpha1.TerraformEnvironment) (object, error) {
	var plan struct {
		FormatVersion   string             `json:"format_version"`
		ResourceChanges []resourceChange   `json:"resource_changes"`
		Invocations     []actionInvocation `json:"action_invocations"`
	}
	if json.UnmarshalCaseSensitivePreserveInts(planJSON, &plan) != nil || !strings.HasPrefix(plan.FormatVersion, "1.") {
		return nil, errUnreadable
	}
	var changes []object
	for _, r := range plan.ResourceChanges {
		if actions := r.actions(); r.Mode != "data" && r.Mode != "ephemeral" && len(actions) > 0 {
			changes = append(changes, object{
				"address": r.Address, "module": r.Module, "type": r.Type, "name": r.Name, "provider": r.Provider,
				"previousAddress": r.PreviousAddress, "trigger": "",
				"actions": actions, "before": r.Change.Before, "after": r.Change.After, "afterUnknown": r.Change.AfterUnknown,
			})
		}
	}
	for _, a := range plan.Invocations {
		changes = append(changes, object{
			"address": a.Address, "module": a.module(), "type": a.Type, "name": a.Name, "provider": a.Provider,
			"previousAddress": "", "trigger": a.Trigger.Resource,
			"actions": []string{"invoke"}, "before": object{}, "after": a.Values, "afterUnknown": a.Unknown,
		})
	}
	return object{
		"changes": changes,
		"workspace": object{
			"name": ws.Name, "namespace": ws.Namespace, "labels": ws.Labels, "url": ws.Spec.Source.URL, "path": path.Join(".", ws.Spec.Source.Path),
		},
		"environment": object{"name": env.Name, "stage": env.StageName(), "labels": env.Labels},
	}, nil
}

// actions adds imports and moves, which the engine reports apart from its actions.
func (r *resourceChange) actions() []string {
	actions := slices.DeleteFunc(slices.Clone(r.Change.Actions), func(action string) bool { return action == "no-op" || action == "read" })
	if r.Change.Importing != nil {
		actions = append(actions, "import")
	}
	if r.PreviousAddress != "" && r.PreviousAddress != r.Address {
		actions = append(actions, "move")
	}
	return actions
}
