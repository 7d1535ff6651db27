package fastpath

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"syscall"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
)

const (
	schemaFormat = 1
	// maxAnswerBytes is the engines' own limit.
	maxAnswerBytes = 64 << 20
)

var schemaMethods = map[string]string{"5": "/tfplugin5.Provider/GetSchema", "6": "/tfplugin6.Provider/GetProviderSchema"}

func identityMethod(protocol string) string {
	return "/tfplugin" + protocol + ".Provider/GetResourceIdentitySchemas"
}

// schema is a provider's answers to the two schema calls, as it encoded them.
type schema struct {
	Format        int
	Protocol      string
	Provider      []byte
	HasIdentities bool
	Identities    []byte
}

// Describe starts a provider only to ask for its schema, and returns the content of a file for Proxy.Add.
func Describe(ctx context.Context, launch Launch) ([]byte, error) {
	asked := newProcess(ctx, launch)
	go asked.run(false)
	described, err := asked.describe(ctx)
	asked.kill()
	<-asked.exited
	if asked.pid != 0 {
		_ = syscall.Kill(-asked.pid, syscall.SIGKILL) // Usually it has left no child.
	}
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err = gob.NewEncoder(&file).Encode(described)
	return file.Bytes(), err
}

func decodeSchema(file []byte) (*schema, error) {
	var decoded schema
	if err := gob.NewDecoder(bytes.NewReader(file)).Decode(&decoded); err != nil {
		return nil, err
	}
	if decoded.Format != schemaFormat {
		return nil, fmt.Errorf("the schema file has the format %d", decoded.Format)
	}
	return &decoded, nil
}

func (p *process) describe(ctx context.Context) (*schema, error) {
	if err := p.await(ctx); err != nil {
		return nil, err
	}
	return p.askSchema(ctx)
}

func (p *process) askSchema(ctx context.Context) (*schema, error) {
	ask := func(method string) ([]byte, error) {
		answer := &emptypb.Empty{}
		err := p.conn.Invoke(ctx, method, &emptypb.Empty{}, answer, grpc.MaxCallRecvMsgSize(maxAnswerBytes))
		return answer.ProtoReflect().GetUnknown(), err
	}
	described := &schema{Format: schemaFormat, Protocol: p.protocol}
	var err error
	if described.Provider, err = ask(schemaMethods[p.protocol]); err != nil {
		return nil, fmt.Errorf("it did not give its schema: %w", err)
	}
	described.Identities, err = ask(identityMethod(p.protocol))
	described.HasIdentities = err == nil
	if err != nil && status.Code(err) != codes.Unimplemented {
		return nil, fmt.Errorf("it did not give its identity schemas: %w", err)
	}
	if described.hasDiagnostics() {
		return nil, errors.New("its schema comes with a warning or an error")
	}
	return described, nil
}
