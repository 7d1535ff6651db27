package client

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/chunked"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/redact"
)

// Excerpt is as much of a plan's text as one ConfigMap holds.
type Excerpt struct {
	// Text is not yet cleaned. It is empty while there is no plan.
	Text string
	// Cut says what the text lacks, and how to read that. It is empty for a whole plan.
	Cut string
}

// PlanExcerpt is the run's plan, which may lack its middle.
func (c *Caller) PlanExcerpt(ctx context.Context, run *v1alpha1.TerraformRun) (Excerpt, error) {
	text, err := c.text(ctx, run, run.Status.PlanConfigMap, "plan")
	excerpt := Excerpt{Text: text}
	if cut := run.Status.PlanCut; cut != nil {
		excerpt.Cut = cut.Advice(run)
	} else if redact.WasClipped(text, protocol.MaxTextBytes) {
		excerpt.Cut = "its middle is cut, and was not kept; a new plan can be read whole"
	}
	return excerpt, err
}

// PlanText is the run's whole plan, not yet cleaned. It is empty while there is none. If the whole was not kept, its last line says so.
func (c *Caller) PlanText(ctx context.Context, run *v1alpha1.TerraformRun) (string, error) {
	if cut := run.Status.PlanCut; cut != nil && cut.Whole != nil {
		return c.wholePlan(ctx, run, cut.Whole)
	}
	excerpt, err := c.PlanExcerpt(ctx, run)
	if err != nil || excerpt.Cut == "" {
		return excerpt.Text, err
	}
	return fmt.Sprintf("%s\nWarning: This is not the whole plan: %s.\n", excerpt.Text, excerpt.Cut), nil
}

func (c *Caller) wholePlan(ctx context.Context, run *v1alpha1.TerraformRun, parts *v1alpha1.ChunkedData) (string, error) {
	packed, err := chunked.Join(parts, func(name string) ([]byte, error) {
		configMap, err := c.configMap(ctx, run, name, "plan")
		return configMap.BinaryData[chunked.Key], err
	})
	if problem.Is(err, problem.InvalidRequest) {
		return "", fmt.Errorf("the plan of run %s was changed in its ConfigMaps, so it is not shown; `loam reconcile %s` makes a new run",
			run.Name, run.Spec.Workspace)
	}
	if err != nil {
		return "", err
	}
	text, err := chunked.Unpack(packed)
	return string(text), err
}

// LogText is the run's log, not yet cleaned. It is empty while there is none.
func (c *Caller) LogText(ctx context.Context, run *v1alpha1.TerraformRun) (string, error) {
	return c.text(ctx, run, run.Status.LogConfigMap, "log")
}

func (c *Caller) text(ctx context.Context, run *v1alpha1.TerraformRun, name, key string) (string, error) {
	if name == "" {
		return "", nil
	}
	configMap, err := c.configMap(ctx, run, name, key)
	return configMap.Data[key], err
}

// configMap is one of the run's own. With an error, it is empty.
func (c *Caller) configMap(ctx context.Context, run *v1alpha1.TerraformRun, name, what string) (corev1.ConfigMap, error) {
	var configMap corev1.ConfigMap
	err := c.Get(ctx, client.ObjectKey{Namespace: run.Namespace, Name: name}, &configMap)
	if apierrors.IsNotFound(err) || err == nil && !metav1.IsControlledBy(&configMap, run) {
		return corev1.ConfigMap{}, fmt.Errorf("the %s of run %s is gone, with its ConfigMap %s; `loam reconcile %s` makes a new run",
			what, run.Name, name, run.Spec.Workspace)
	}
	return configMap, err
}
