package inputs

import (
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/module/fingerprint"
	"github.com/loam-operator/loam/internal/module/render"
	"github.com/loam-operator/loam/internal/protocol"
)

// fingerprint digests what the workspace's result depends on. Any other text for the same inputs would run every
// workspace after an upgrade, so each member is named here, and a new one must be left out while it is unset.
func (r *Resolver) fingerprint(in Inputs, env *v1alpha1.TerraformEnvironment) string {
	var endpoint string
	var roles map[string]string
	if aws := env.Spec.AWS; aws != nil {
		endpoint = aws.Endpoint
		roles = map[string]string{protocol.DefaultProfile: string(aws.RoleARN)}
		for name, profile := range aws.Profiles {
			roles[name] = string(profile.RoleARN)
		}
	}
	return r.Digest(string(object(
		always("URL", text(in.Source.URL)),
		always("Sparse", boolean(in.Source.Sparse)),
		always("Files", list(in.Files, encodeInput)),
		always("Module", encodeModule(in.Module)),
		always("Backend", encodeBackend(in.Backend)),
		always("Engine", encodeEngine(in.Engine)),
		always("Region", text(in.Region)),
		always("Endpoint", text(endpoint)),
		always("Roles", dictionary(roles, text)),
	)))
}

func encodeInput(input fingerprint.Input) encoded {
	return object(
		always("Path", text(input.Path)),
		always("Kind", number(int(input.Kind))),
		always("ID", text(input.ID)),
	)
}

func encodeModule(module protocol.Module) encoded {
	return object(
		always("checkout", text(module.Checkout)),
		always("dir", text(module.Dir)),
		ifSet("workspace", text(module.Workspace)),
		ifSet("remove", list(module.Remove, text)),
		ifSet("files", list(module.Files, encodeFile)),
		ifSet("varFiles", list(module.VarFiles, text)),
		ifSet("variables", dictionary(module.Variables, compactJSON)),
		ifSet("env", dictionary(module.Env, text)),
		ifSet("secrets", list(module.Secrets, binary)),
	)
}

func encodeFile(file protocol.File) encoded {
	return object(
		always("path", text(file.Path)),
		always("content", binary(file.Content)),
		ifSet("executable", boolean(file.Executable)),
	)
}

func encodeBackend(backend render.Backend) encoded {
	return object(
		always("type", text(backend.Type)),
		always("location", text(backend.Location)),
		ifSet("bucket", text(backend.Bucket)),
		ifSet("key", text(backend.Key)),
		ifSet("region", text(backend.Region)),
		ifSet("dynamodbTable", text(backend.DynamoDBTable)),
		ifSet("kmsKeyID", text(backend.KMSKeyID)),
		ifSet("lockFile", boolean(backend.LockFile)),
		ifSet("stateSession", boolean(backend.StateSession)),
	)
}

func encodeEngine(engine v1alpha1.Engine) encoded {
	return object(
		ifSet("name", text(string(engine.Name))),
		ifSet("version", text(engine.Version)),
	)
}
