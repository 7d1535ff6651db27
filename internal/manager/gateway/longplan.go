package gateway

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/chunked"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/names"
	"github.com/loam-operator/loam/internal/text/redact"
)

// fitPlan gives what one ConfigMap can hold of a plan's text. Where that is not all, it says so, and the whole is kept beside it.
func (g *Gateway) fitPlan(ctx context.Context, run *v1alpha1.TerraformRun, text []byte) (string, *v1alpha1.PlanCut, error) {
	const limit = protocol.MaxTextBytes
	if len(text) <= limit {
		return string(text), nil, nil
	}
	whole, err := g.keepWhole(ctx, run, text)
	if err != nil && !problem.Is(err, problem.TooLarge) {
		return "", nil, err
	}
	cut := &v1alpha1.PlanCut{Bytes: int64(len(text)), Whole: whole}
	heading := fmt.Sprintf("Warning: This is not the whole plan: %s.\n\n", cut.Advice(run))
	return redact.Clip(heading+string(text[:limit])+string(text[len(text)-limit:]), limit), cut, nil
}

func (g *Gateway) keepWhole(ctx context.Context, run *v1alpha1.TerraformRun, text []byte) (*v1alpha1.ChunkedData, error) {
	packed, err := chunked.Pack(text)
	if err != nil {
		return nil, err
	}
	// A part's name stands for this run and this content, so one that exists is from an earlier attempt.
	prefix := names.Derive(names.Object, run.Name, planKey, names.Digest(string(run.UID))[:8])
	return chunked.Split(prefix, packed, func(name string, part []byte) error {
		configMap := &corev1.ConfigMap{ObjectMeta: textMetadata(run, name), BinaryData: map[string][]byte{chunked.Key: part}}
		return refused(client.IgnoreAlreadyExists(g.Live.Create(ctx, configMap)), name)
	})
}
