package main

import (
	"context"
	"os"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

var _ tf.ActionServer = (*provider)(nil)

// The action reads wait_for to its end between its two messages, so a named pipe holds it there.
var actionSchema = schema(0, &tf.SchemaAttribute{Name: "wait_for", Optional: true})

func (p *provider) ValidateActionConfig(_ context.Context, r *tf.ValidateActionConfigRequest) (*tf.ValidateActionConfigResponse, error) {
	p.called("ValidateActionConfig", r.ActionType)
	return &tf.ValidateActionConfigResponse{}, nil
}

func (p *provider) PlanAction(_ context.Context, r *tf.PlanActionRequest) (*tf.PlanActionResponse, error) {
	p.called("PlanAction", r.ActionType)
	return &tf.PlanActionResponse{}, nil
}

func (p *provider) InvokeAction(_ context.Context, r *tf.InvokeActionRequest) (*tf.InvokeActionServerStream, error) {
	p.called("InvokeAction", r.ActionType)
	waitFor := decode(actionSchema.ValueType(), r.Config).text("wait_for")
	return &tf.InvokeActionServerStream{Events: func(yield func(tf.InvokeActionEvent) bool) {
		if !yield(tf.InvokeActionEvent{Type: tf.ProgressInvokeActionEventType{Message: "the first half is done"}}) {
			return
		}
		if waitFor != "" {
			must(os.ReadFile(waitFor))
		}
		if yield(tf.InvokeActionEvent{Type: tf.ProgressInvokeActionEventType{Message: "the second half is done"}}) {
			yield(tf.InvokeActionEvent{Type: tf.CompletedInvokeActionEventType{}})
		}
	}}, nil
}
