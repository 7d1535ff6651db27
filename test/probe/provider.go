package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync/atomic"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

var (
	providerSchema = schema(0, &tf.SchemaAttribute{Name: "label", Optional: true})
	// labelSchema is that of the data sources and the ephemeral resource, which give the label of the process that serves them.
	labelSchema = schema(0, &tf.SchemaAttribute{Name: "label", Computed: true})
)

type provider struct {
	// The calls that no test makes are left to this nil interface.
	tf.ProviderServer

	needsSchema    bool
	recordFile     string
	askedForSchema atomic.Bool
	label          atomic.Pointer[string]
}

func (p *provider) record(call, subject string) {
	if p.recordFile == "" {
		return
	}
	file := must(os.OpenFile(p.recordFile, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600))
	must(fmt.Fprintln(file, os.Getpid(), call, subject))
	check(file.Close())
}

// called records a call that depends on the schema.
func (p *provider) called(call, subject string) {
	p.record(call, subject)
	if p.needsSchema && !p.askedForSchema.Load() {
		panic(call + " came before GetProviderSchema")
	}
}

func (p *provider) capabilities() *tf.ServerCapabilities {
	return &tf.ServerCapabilities{GetProviderSchemaOptional: !p.needsSchema, MoveResourceState: true, PlanDestroy: true}
}

func (p *provider) GetProviderSchema(context.Context, *tf.GetProviderSchemaRequest) (*tf.GetProviderSchemaResponse, error) {
	p.record("GetProviderSchema", "")
	p.askedForSchema.Store(true)
	response := &tf.GetProviderSchemaResponse{
		ServerCapabilities:       p.capabilities(),
		Provider:                 providerSchema,
		ProviderMeta:             providerSchema,
		ResourceSchemas:          map[string]*tf.Schema{},
		DataSourceSchemas:        map[string]*tf.Schema{"probe_label": labelSchema, "probe_health": labelSchema},
		EphemeralResourceSchemas: map[string]*tf.Schema{"probe_token": labelSchema},
		ActionSchemas:            map[string]*tf.ActionSchema{"probe_announce": {Schema: actionSchema}},
		Functions:                functions,
	}
	for _, name := range resourceTypes {
		response.ResourceSchemas[name] = resourceSchema
	}
	return response, nil
}

func (p *provider) ValidateProviderConfig(
	_ context.Context, r *tf.ValidateProviderConfigRequest,
) (*tf.ValidateProviderConfigResponse, error) {
	p.called("ValidateProviderConfig", "")
	return &tf.ValidateProviderConfigResponse{PreparedConfig: r.Config}, nil
}

func (p *provider) ConfigureProvider(_ context.Context, r *tf.ConfigureProviderRequest) (*tf.ConfigureProviderResponse, error) {
	label := decode(providerSchema.ValueType(), r.Config).text("label")
	p.called("ConfigureProvider", label)
	p.label.Store(&label)
	return &tf.ConfigureProviderResponse{}, nil
}

// StopProvider only records: the library cancels the contexts of the calls under way.
func (p *provider) StopProvider(context.Context, *tf.StopProviderRequest) (*tf.StopProviderResponse, error) {
	p.record("StopProvider", "")
	return &tf.StopProviderResponse{}, nil
}

func (p *provider) encodedLabel() *tf.DynamicValue {
	return object{"label": text(*p.label.Load())}.encode(labelSchema.ValueType())
}

func (p *provider) ValidateDataResourceConfig(
	_ context.Context, r *tf.ValidateDataResourceConfigRequest,
) (*tf.ValidateDataResourceConfigResponse, error) {
	p.called("ValidateDataResourceConfig", r.TypeName)
	return &tf.ValidateDataResourceConfigResponse{}, nil
}

func (p *provider) ReadDataSource(_ context.Context, r *tf.ReadDataSourceRequest) (*tf.ReadDataSourceResponse, error) {
	p.called("ReadDataSource", r.TypeName)
	return &tf.ReadDataSourceResponse{State: p.encodedLabel()}, nil
}

func (p *provider) ValidateEphemeralResourceConfig(
	_ context.Context, r *tf.ValidateEphemeralResourceConfigRequest,
) (*tf.ValidateEphemeralResourceConfigResponse, error) {
	p.called("ValidateEphemeralResourceConfig", r.TypeName)
	return &tf.ValidateEphemeralResourceConfigResponse{}, nil
}

func (p *provider) OpenEphemeralResource(_ context.Context, r *tf.OpenEphemeralResourceRequest) (*tf.OpenEphemeralResourceResponse, error) {
	p.called("OpenEphemeralResource", r.TypeName)
	return &tf.OpenEphemeralResourceResponse{Result: p.encodedLabel()}, nil
}

func (p *provider) CloseEphemeralResource(
	_ context.Context, r *tf.CloseEphemeralResourceRequest,
) (*tf.CloseEphemeralResourceResponse, error) {
	p.called("CloseEphemeralResource", r.TypeName)
	return &tf.CloseEphemeralResourceResponse{}, nil
}

var functions = map[string]*tf.Function{"shout": {
	Parameters: []*tf.FunctionParameter{{Name: "text", Type: tftypes.String}},
	Return:     &tf.FunctionReturn{Type: tftypes.String},
}}

func (p *provider) GetFunctions(context.Context, *tf.GetFunctionsRequest) (*tf.GetFunctionsResponse, error) {
	p.record("GetFunctions", "")
	return &tf.GetFunctionsResponse{Functions: functions}, nil
}

func (p *provider) CallFunction(_ context.Context, r *tf.CallFunctionRequest) (*tf.CallFunctionResponse, error) {
	p.called("CallFunction", r.Name)
	var argument string
	check(must(r.Arguments[0].Unmarshal(tftypes.String)).As(&argument))
	result, err := tf.NewDynamicValue(tftypes.String, text(strings.ToUpper(argument)))
	return &tf.CallFunctionResponse{Result: &result}, err
}
