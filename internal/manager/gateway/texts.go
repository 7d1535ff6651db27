package gateway

import (
	"context"
	"errors"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/names"
	"github.com/loam-operator/loam/internal/text/redact"
)

// +kubebuilder:rbac:groups="",resources=configmaps,verbs=get;create;update

const (
	planKey = "plan"
	logKey  = "log"
	// applyHeading separates the logs of a run's two Jobs.
	applyHeading = "\n--- applying the stored plan ---\n"
)

// showPlan puts the plan where people read it. Nobody can approve a plan that cannot be shown, but one that
// needs no approval goes on without.
func (g *Gateway) showPlan(ctx context.Context, c *call, text []byte) error {
	if c.run.Status.PlanConfigMap != "" {
		return nil // Somebody may be reading it already.
	}
	var name string
	excerpt, cut, err := g.fitPlan(ctx, c.run, text)
	if err == nil {
		name, err = g.show(ctx, c.run, planKey, func(string) string { return excerpt })
	}
	if err != nil && c.run.Status.Plan.Verdict != runjob.VerdictStore {
		log.FromContext(ctx).Error(err, "showing a plan")
		return nil
	}
	if err != nil {
		return err
	}
	return g.record(ctx, c, func(status *v1alpha1.RunStatus) { status.PlanConfigMap, status.PlanCut = name, cut })
}

// showLog returns the name of the log's ConfigMap. A log that cannot be written, say in a terminating namespace, stops no run.
func (g *Gateway) showLog(ctx context.Context, c *call, text string) string {
	if text == "" {
		return c.run.Status.LogConfigMap
	}
	name, err := g.show(ctx, c.run, logKey, func(shown string) string {
		if c.run.Status.Job.Task != runjob.TaskApply {
			return text
		}
		planning, _, _ := strings.Cut(shown, applyHeading)
		return redact.Clip(planning, protocol.MaxTextBytes/4) + applyHeading + text
	})
	if err != nil {
		log.FromContext(ctx).Error(err, "showing a log")
		return c.run.Status.LogConfigMap
	}
	return name
}

// show writes one text into a ConfigMap beside the run: RUN-KEY or, where that name is taken, one that nobody could foresee.
func (g *Gateway) show(ctx context.Context, run *v1alpha1.TerraformRun, key string, edit func(shown string) string) (string, error) {
	for _, name := range []string{names.Derive(names.Object, run.Name, key), names.Derive(names.Object, run.Name, key, string(run.UID))} {
		configMap := &corev1.ConfigMap{}
		err := g.Live.Get(ctx, client.ObjectKey{Namespace: run.Namespace, Name: name}, configMap)
		missing := apierrors.IsNotFound(err)
		switch {
		case missing:
			configMap.ObjectMeta = textMetadata(run, name)
		case err != nil:
			return "", err
		case !metav1.IsControlledBy(configMap, run) || configMap.Labels[v1alpha1.RunLabel] == "":
			continue
		}
		configMap.Data = map[string]string{key: redact.Clip(strings.ToValidUTF8(edit(configMap.Data[key]), "?"), protocol.MaxTextBytes)}
		if missing {
			return name, refused(g.Live.Create(ctx, configMap), name)
		}
		return name, refused(g.Live.Update(ctx, configMap), name)
	}
	return "", refused(apierrors.NewForbidden(corev1.Resource("configmaps"), key, errors.New("its name is taken")), key)
}

// refused turns a forbidden write, as with a full quota, into an error that the runner does not retry.
func refused(err error, name string) error {
	if apierrors.IsForbidden(err) {
		return problem.New(problem.InternalError, "ConfigMap %q cannot be written: %v", name, err)
	}
	return err
}

func textMetadata(run *v1alpha1.TerraformRun, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: run.Namespace, Name: name,
		Labels:          map[string]string{v1alpha1.WorkspaceLabel: run.Spec.Workspace, v1alpha1.RunLabel: names.Derive(names.Label, run.Name)},
		OwnerReferences: []metav1.OwnerReference{kube.OwnerReference(run, "TerraformRun")},
	}
}
