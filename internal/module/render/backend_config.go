package render

import (
	"maps"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/problem"
)

// inConfig is the place of a setting that comes from the spec, and so has no line.
var inConfig = hcl.Range{Filename: "spec.state.config"}

var (
	settingName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,63}$`)
	// credentialName fits the settings of every known backend that hold a credential, or can.
	credentialName = regexp.MustCompile(`(^|_)(access_key|secret_key|secret_id|secret|password|token|credentials|` +
		`private_key|private_key_pem|client_key|client_certificate|customer_key|headers|http_auth|conn_str)$|^encryption_key$`)
	addressWithLogin = regexp.MustCompile(`^([a-z]+://)?[^/@]*:[^/@]*@|^[a-z]+://[^/]*@`)
)

// addConfig lays spec.state.config over the code's settings, as -backend-config does.
func (r *rendering) addConfig(backend *tfconfig.Backend) error {
	config := r.Workspace.Spec.State.Config
	for _, name := range slices.Sorted(maps.Keys(config)) {
		value, err := r.configValue(name, config[name].Raw)
		if err != nil {
			return err
		}
		if value.IsNull() {
			continue
		}
		if name == "key" {
			inCode, err := literalSetting(backend, name)
			if err != nil {
				return err
			}
			if inCode != "" && !value.RawEquals(cty.StringVal(inCode)) {
				return problem.New(problem.InvalidBackend, "%s: the code's state key is %q, but spec.state.config has %.300s; "+
					"remove the one that is wrong",
					place(backend.Settings[name].At), inCode, config[name].Raw)
			}
		}
		backend.Settings[name] = tfconfig.NewSetting(name, value, inConfig)
	}
	return nil
}

func (r *rendering) configValue(name string, raw []byte) (cty.Value, error) {
	if !settingName.MatchString(name) {
		return cty.NilVal, problem.New(problem.InvalidBackend, "spec.state.config: %.80q is not a backend setting; remove it", name)
	}
	if len(raw) == 0 {
		return cty.NullVal(cty.DynamicPseudoType), nil
	}
	value, _, err := r.fromJSON(raw)
	if err != nil {
		return cty.NilVal, problem.New(problem.InvalidBackend, "spec.state.config: cannot read %s, because %s; correct it",
			name, problem.From(err).Message)
	}
	if holdsCredential(name, value) {
		return cty.NilVal, problem.New(problem.InvalidBackend, "spec.state.config: %s carries a credential, "+
			"which everybody who sees the workspace could read; "+
			"remove it, and pass the backend's environment variable from a Secret through envFrom", name)
	}
	return value, nil
}

func holdsCredential(name string, value cty.Value) bool {
	switch {
	case value.IsNull():
		return false
	case credentialName.MatchString(name):
		return true
	case value.Type() == cty.String:
		return name != "key" && addressWithLogin.MatchString(value.AsString())
	case value.Type().IsObjectType():
		for inner, element := range value.AsValueMap() {
			if holdsCredential(inner, element) {
				return true
			}
		}
	}
	return false
}

func place(at hcl.Range) string {
	if at == inConfig {
		return at.Filename
	}
	return tfconfig.Place(at)
}
