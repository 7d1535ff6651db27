package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strconv"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// resourceTypes differ only in name, so that a module can use some and leave others out.
var resourceTypes = []string{"probe_thing", "probe_other", "probe_legacy", "probe_unused"}

var (
	// Version 0 called the name "title".
	resourceSchema = schema(1,
		&tf.SchemaAttribute{Name: "name", Required: true},
		// The id is LABEL/NAME, and so tells which configuration of the provider made the resource.
		&tf.SchemaAttribute{Name: "id", Computed: true},
		&tf.SchemaAttribute{Name: "secret", Optional: true, WriteOnly: true},
		&tf.SchemaAttribute{Name: "secret_length", Computed: true},
		// on_create is "block", "panic", "exit" or "print".
		&tf.SchemaAttribute{Name: "on_create", Optional: true},
	)
	resourceType   = resourceSchema.ValueType()
	identitySchema = &tf.ResourceIdentitySchema{IdentityAttributes: []*tf.ResourceIdentitySchemaAttribute{
		{Name: "id", Type: unknown.Type(), RequiredForImport: true},
	}}
)

func identityOf(resource object) *tf.ResourceIdentityData {
	return &tf.ResourceIdentityData{IdentityData: resource.encode(identitySchema.ValueType())}
}

func (p *provider) GetResourceIdentitySchemas(
	context.Context, *tf.GetResourceIdentitySchemasRequest,
) (*tf.GetResourceIdentitySchemasResponse, error) {
	p.record("GetResourceIdentitySchemas", "")
	schemas := map[string]*tf.ResourceIdentitySchema{}
	for _, name := range resourceTypes {
		schemas[name] = identitySchema
	}
	return &tf.GetResourceIdentitySchemasResponse{IdentitySchemas: schemas}, nil
}

func (p *provider) ValidateResourceConfig(
	_ context.Context, r *tf.ValidateResourceConfigRequest,
) (*tf.ValidateResourceConfigResponse, error) {
	p.called("ValidateResourceConfig", r.TypeName)
	return &tf.ValidateResourceConfigResponse{}, nil
}

// stored reads a state or an identity of any version.
func stored(raw *tf.RawState) object {
	var attributes map[string]*string
	check(json.Unmarshal(raw.JSON, &attributes))
	resource := object{}
	for name, value := range attributes {
		if value != nil {
			resource[name] = text(*value)
		}
	}
	return resource
}

func (p *provider) UpgradeResourceState(_ context.Context, r *tf.UpgradeResourceStateRequest) (*tf.UpgradeResourceStateResponse, error) {
	p.called("UpgradeResourceState", r.TypeName)
	resource := stored(r.RawState)
	if r.Version == 0 {
		resource["name"] = resource["title"]
	}
	return &tf.UpgradeResourceStateResponse{UpgradedState: resource.encode(resourceType)}, nil
}

func (p *provider) UpgradeResourceIdentity(
	_ context.Context, r *tf.UpgradeResourceIdentityRequest,
) (*tf.UpgradeResourceIdentityResponse, error) {
	p.called("UpgradeResourceIdentity", r.TypeName)
	return &tf.UpgradeResourceIdentityResponse{UpgradedIdentity: identityOf(stored(r.RawIdentity))}, nil
}

func (p *provider) MoveResourceState(_ context.Context, r *tf.MoveResourceStateRequest) (*tf.MoveResourceStateResponse, error) {
	p.called("MoveResourceState", r.SourceTypeName)
	resource := stored(r.SourceState)
	return &tf.MoveResourceStateResponse{TargetState: resource.encode(resourceType), TargetIdentity: identityOf(resource)}, nil
}

func (p *provider) ImportResourceState(_ context.Context, r *tf.ImportResourceStateRequest) (*tf.ImportResourceStateResponse, error) {
	p.called("ImportResourceState", r.TypeName)
	id := r.ID
	if r.Identity != nil {
		id = cmp.Or(id, decode(identitySchema.ValueType(), r.Identity.IdentityData).text("id"))
	}
	resource := object{"id": text(id), "name": text("imported")}
	imported := &tf.ImportedResource{TypeName: r.TypeName, State: resource.encode(resourceType), Identity: identityOf(resource)}
	return &tf.ImportResourceStateResponse{ImportedResources: []*tf.ImportedResource{imported}}, nil
}

func (p *provider) ReadResource(_ context.Context, r *tf.ReadResourceRequest) (*tf.ReadResourceResponse, error) {
	p.called("ReadResource", r.TypeName)
	identity := identityOf(decode(resourceType, r.CurrentState))
	return &tf.ReadResourceResponse{NewState: r.CurrentState, NewIdentity: identity, Private: r.Private}, nil
}

func (p *provider) PlanResourceChange(_ context.Context, r *tf.PlanResourceChangeRequest) (*tf.PlanResourceChangeResponse, error) {
	planned := decode(resourceType, r.ProposedNewState)
	p.called("PlanResourceChange", planned.text("name"))
	response := &tf.PlanResourceChangeResponse{PlannedState: r.ProposedNewState, PlannedIdentity: r.PriorIdentity}
	if len(planned) == 0 {
		return response, nil
	}
	delete(planned, "secret")
	if planned.text("id") == "" {
		planned["id"], planned["secret_length"] = unknown, unknown
	}
	response.PlannedState = planned.encode(resourceType)
	return response, nil
}

func (p *provider) ApplyResourceChange(ctx context.Context, r *tf.ApplyResourceChangeRequest) (*tf.ApplyResourceChangeResponse, error) {
	resource := decode(resourceType, r.PlannedState)
	p.called("ApplyResourceChange", resource.text("name"))
	if len(resource) == 0 {
		return &tf.ApplyResourceChangeResponse{NewState: r.PlannedState}, nil
	}
	var diagnostics []*tf.Diagnostic
	if !resource["id"].IsKnown() {
		resource["id"] = text(*p.label.Load() + "/" + resource.text("name"))
		resource["secret_length"] = text(strconv.Itoa(len(decode(resourceType, r.Config).text("secret"))))
		diagnostics = misbehave(ctx, resource.text("on_create"))
	}
	return &tf.ApplyResourceChangeResponse{
		NewState: resource.encode(resourceType), NewIdentity: identityOf(resource), Diagnostics: diagnostics,
	}, nil
}

func misbehave(ctx context.Context, how string) []*tf.Diagnostic {
	switch how {
	case "block":
		<-ctx.Done()
		return []*tf.Diagnostic{{Severity: tf.DiagnosticSeverityError, Summary: "the probe was stopped with its resource half made"}}
	case "panic":
		panic("the probe was told to panic")
	case "exit":
		os.Exit(3)
	case "print":
		// The logger has the process's own stderr. The plugin library has replaced os.Stderr with a gRPC stream.
		log.Print("the probe wrote to its log")
		fmt.Fprintln(os.Stderr, "the probe wrote to its stream")
	}
	return nil
}
