// Probe is a provider for tests, which tells what was asked of it and misbehaves on request. Its environment sets it up:
//
//	PROBE_PROTOCOL=5      speak protocol 5, not 6
//	PROBE_NEEDS_SCHEMA=1  lack GetProviderSchemaOptional, and fail in a process that was not asked for its schema
//	PROBE_RECORD=FILE     append a line for the start and for each call: the process's id, the call and its subject
package main

import (
	"context"
	"log"
	"os"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-mux/tf6to5server"
)

const address = "loam.test/test/probe"

func main() {
	if err := serve(); err != nil {
		log.Fatal(err)
	}
}

func serve() error {
	p := &provider{needsSchema: os.Getenv("PROBE_NEEDS_SCHEMA") != ""}
	server := func() tfprotov6.ProviderServer { return p }
	// The downgrade asks for the schema, which must count neither as a call nor as the engine's question.
	downgraded, err := tf6to5server.DowngradeServer(context.Background(), server)
	if err != nil {
		return err
	}
	p.askedForSchema.Store(false)
	p.recordFile = os.Getenv("PROBE_RECORD")
	p.record("Start", "")
	if os.Getenv("PROBE_PROTOCOL") == "5" {
		older := version5{downgraded, downgraded.(tfprotov5.ActionServer), tfprotov5.ServerCapabilities(*p.capabilities())}
		return tf5server.Serve(address, func() tfprotov5.ProviderServer { return older })
	}
	return tf6server.Serve(address, server)
}

// version5 puts back the capabilities, which the downgrade drops.
type version5 struct {
	tfprotov5.ProviderServer
	tfprotov5.ActionServer
	capabilities tfprotov5.ServerCapabilities
}

func (v version5) GetProviderSchema(
	ctx context.Context, r *tfprotov5.GetProviderSchemaRequest,
) (*tfprotov5.GetProviderSchemaResponse, error) {
	response := must(v.ProviderServer.GetProviderSchema(ctx, r))
	response.ServerCapabilities = &v.capabilities
	return response, nil
}
