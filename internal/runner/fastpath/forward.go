package fastpath

import (
	"context"
	"errors"
	"io"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/types/known/emptypb"
)

// message wraps encoded bytes. An Empty keeps the fields that it does not know, and so carries any message unchanged.
func message(encoded []byte) *emptypb.Empty {
	wrapped := &emptypb.Empty{}
	wrapped.ProtoReflect().SetUnknown(encoded)
	return wrapped
}

// forward passes a call of any shape to a provider, with its cancellation, and the answers and the status back.
func forward(call grpc.ServerStream, conn *grpc.ClientConn, method string) error {
	headers, _ := metadata.FromIncomingContext(call.Context())
	ctx, cancel := context.WithCancel(metadata.NewOutgoingContext(call.Context(), headers))
	defer cancel()
	onward, err := conn.NewStream(ctx, &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}, method)
	if err != nil {
		return err
	}
	go func() {
		_ = copyMessages(onward, call) // Reading the answers reports what went wrong.
		_ = onward.CloseSend()
	}()
	if err := copyMessages(call, onward); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

type stream interface {
	SendMsg(message any) error
	RecvMsg(message any) error
}

func copyMessages(to, from stream) error {
	for {
		next := &emptypb.Empty{}
		if err := from.RecvMsg(next); err != nil {
			return err
		}
		if err := to.SendMsg(next); err != nil {
			return err
		}
	}
}
